"""The vector readers: a file is refused, or gives finite vectors that can be used."""

import gzip

import numpy as np

import lexloom as lx


def seeds(folder):
    vectors = lx.Vectors(["fox", "café", "hen"], [[1, 0.5], [-2e-3, 4], [0, 1]])
    for name in ("seed.txt", "seed.bin"):
        vectors.export(folder / name)
    text, binary = (folder / "seed.txt").read_bytes(), (folder / "seed.bin").read_bytes()
    glove = text.partition(b"\n")[2]
    return [text, binary, glove, gzip.compress(binary), glove.decode().encode("utf-16")]


def check(content, folder):
    (path := folder / "vectors").write_bytes(content)
    vectors = lx.Vectors.load(path, limit=2 if len(content) % 5 == 0 else None)
    assert len(vectors.words) == len(vectors.matrix)
    assert np.isfinite(vectors.matrix).all()
    vectors.nearest(vectors.words[0])
