"""Loading and exporting files of word vectors, against gensim."""

from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from gensim.models import KeyedVectors

import lexloom as lx
from benchmarks.harness import column, race

WORDS, DIMENSIONS = 100_000, 100


def compare(theirs, path, binary, targets):
    kind = "binary" if binary else "text"
    theirs.save_word2vec_format(path, binary=binary)
    ours = lx.Vectors.load(path)
    assert np.array_equal(ours.matrix, theirs.vectors)
    race(
        f"Loading {WORDS:,} vectors of {DIMENSIONS} values, {kind}",
        lambda: lx.Vectors.load(path),
        "gensim",
        lambda: KeyedVectors.load_word2vec_format(path, binary=binary),
        *targets,
    )
    race(
        f"Exporting them, {kind}",
        lambda: ours.export(f"{path}.out", format=kind),
        "gensim",
        lambda: theirs.save_word2vec_format(f"{path}.out", binary=binary),
    )


def run():
    counts = Counter(word for text in column("IMDB train") for word in text.split())
    theirs = KeyedVectors(DIMENSIONS)
    values = np.random.default_rng(0).normal(0, 0.4, (WORDS, DIMENSIONS)).astype(np.float32)
    theirs.add_vectors([word for word, _ in counts.most_common(WORDS)], values)
    with TemporaryDirectory() as folder:
        compare(theirs, str(Path(folder, "vectors.txt")), False, (3, 10))
        compare(theirs, str(Path(folder, "vectors.bin")), True, ())
