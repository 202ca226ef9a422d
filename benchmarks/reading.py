"""From files on disk to a corpus."""

from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd

import lexloom as lx
from benchmarks.harness import column, race

WITHIN_HALF_AGAIN = 1 / 1.5


def plain_loop(folder):
    return [path.read_text(encoding="utf-8") for path in folder.iterdir()]


def large_csv(folder):
    texts, path = column("IMDB train") * 3, folder / "reviews.csv"
    pd.DataFrame({"id": range(len(texts)), "text": texts}).to_csv(path, index=False)
    assert lx.read(path, text="text").to_list() == pd.read_csv(path)["text"].tolist()
    name, peer = f"Read a {path.stat().st_size / 1e6:.0f} MB CSV", partial(pd.read_csv, path)
    ours = partial(lx.read, path, text="text")
    race(name, ours, "pandas", peer, WITHIN_HALF_AGAIN)
    race(f"{name}, encoding given", partial(ours, encoding="utf-8"), "pandas", peer)


def small_files(folder):
    texts = column("IMDB")
    for number, text in enumerate(texts):
        (folder / f"{number}.txt").write_text(text, encoding="utf-8")
    assert sorted(lx.read(folder).to_list()) == sorted(plain_loop(folder))
    ours, peer = partial(lx.read, folder), partial(plain_loop, folder)
    race(f"Read {len(texts):,} small files", ours, "read_text loop", peer, WITHIN_HALF_AGAIN)


def run():
    for work in (large_csv, small_files):
        with TemporaryDirectory() as folder:
            work(Path(folder))
