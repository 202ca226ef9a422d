import numpy as np
import pytest

from lexloom.embeddings.formats.read import read_vectors


@pytest.fixture
def read(tmp_path):
    """Read these bytes as a file whose name says nothing of its format."""

    def read(content, limit=None):
        path = tmp_path / "vectors"
        path.write_bytes(content)
        return read_vectors(path, limit)

    return read


@pytest.fixture(scope="session")
def many():
    """Enough words and vectors for several blocks."""
    words = [f"wörd{number}" for number in range(4000)]
    return words, np.random.default_rng(0).standard_normal((len(words), 30), np.float32)


@pytest.fixture(scope="session")
def lines(many):
    return [f"{word} {' '.join(map(str, row))}\n".encode() for word, row in zip(*many, strict=True)]
