import warnings

import numpy as np
import pandas as pd
import pytest

import lexloom as lx


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def table():
    """The sample, with metadata whose types only the whole column settles."""
    frame = lx.sample().to_pandas().reset_index(drop=True)
    size = len(frame)
    frame.loc[3, "text"], frame.loc[5, "text"] = None, 'She said "no",\n\nand left.\n'
    return frame.assign(
        code=[*map(str, range(size - 1)), "007"],
        stars=[None if row == size - 2 else str(row % 5) for row in range(size)],
        price=["1.5" if row == 40 else str(row) for row in range(size)],
        day=[
            f"{13 if row == size - 1 else 1 + row % 12}/{1 + row % 3:02}/2024"
            for row in range(size)
        ],
    )


@pytest.fixture
def notes(table, folder):
    table.to_csv("notes.csv", index=False)
    return str(folder / "notes.csv")


@pytest.fixture(scope="session")
def same():
    """Assert that a streamed result equals the one from memory."""

    def check(streamed, whole):
        collected = streamed.collect()
        assert collected.names == whole.names == streamed.names
        pd.testing.assert_frame_equal(collected.meta, whole.meta, check_index_type=False)
        if isinstance(whole, lx.Corpus):
            assert collected.to_list() == whole.to_list()
        elif isinstance(whole, lx.Tokens):
            assert collected.to_lists() == whole.to_lists()
        elif isinstance(whole, lx.TermMatrix):
            assert (streamed.terms, streamed.dropped_terms) == (whole.terms, whole.dropped_terms)
            assert streamed.shape == whole.shape
            assert (collected.matrix != whole.matrix).nnz == 0
            assert collected.lengths.tolist() == whole.lengths.tolist()
            assert streamed.document_frequency.equals(whole.document_frequency)
            assert streamed.idf.equals(whole.idf)
        else:
            np.testing.assert_allclose(collected.matrix, whole.matrix, atol=1e-5)
            assert collected.coverage.tolist() == whole.coverage.tolist()
        assert repr(collected.recipe) == repr(whole.recipe)

    return check


@pytest.fixture(scope="session")
def read_alike(same):
    """Assert that a scan reads what `lx.read` does, and give that."""

    def check(source, sizes=(1, 37, 900), **options):
        with warnings.catch_warnings(action="ignore"):
            whole = lx.read(source, **options)
            for size in sizes:
                same(lx.scan(source, batch_bytes=size, **options), whole)
        return whole

    return check
