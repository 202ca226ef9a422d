import runpy
from functools import cache
from pathlib import Path

import pyarrow.parquet as pq
import pytest

import lexloom as lx
from lexloom.core.compute import threads
from lexloom.core.messages.errors import FileError
from lexloom.core.text import vocabulary
from lexloom.features import ngrams
from lexloom.segment import scanner


@pytest.fixture
def tiny_blocks(monkeypatch):
    """Send even a few words through the paths for several threads and many blocks."""
    monkeypatch.setattr(threads, "SMALLEST_PART", 4)
    monkeypatch.setattr(threads, "_limit", 3)
    monkeypatch.setattr(scanner, "BLOCK", 16)
    monkeypatch.setattr(scanner, "_SEAM_WINDOW", 14)
    monkeypatch.setattr(ngrams, "_BLOCK", 3)
    monkeypatch.setattr(vocabulary, "_BATCH", 5)


@pytest.fixture(scope="session")
def posts(data):
    """The 20 Newsgroups training posts."""
    return pq.read_table(data / "20newsgroups" / "train.parquet").to_pandas()


@pytest.fixture
def shop():
    texts = ["The battery died in a week.", "Great battery, great screen!", None, "Café was shut"]
    return lx.Corpus(texts, names=list("abcd"), meta={"stars": [1, 5, 3, 1], "town": list("xxyy")})


@pytest.fixture(scope="session")
def first_kept():
    """Give a function from a table of which documents are duplicates to each one's group."""

    def leaders(is_close):
        found = []
        for row, close in enumerate(is_close):
            found.append(next((n for n in range(row) if found[n] == n and close[n]), row))
        return found

    return leaders


@pytest.fixture(scope="session")
def published():
    """Give a function that loads a model from Hugging Face, or skips where there is no network."""
    pytest.importorskip("onnxruntime")

    @cache
    def load(name=None, **options):
        try:
            return lx.Encoder.load(name, **options)
        except FileError as error:
            pytest.skip(str(error))

    return load


@pytest.fixture
def tiny_bert(tmp_path):
    """The folder of a transformer with random weights, eight dimensions and a window of 12 tokens."""
    pytest.importorskip("onnxruntime")
    script = runpy.run_path(str(Path(__file__).parent / "saved" / "write.py"))
    return script["transformer"](tmp_path / "tiny-bert")
