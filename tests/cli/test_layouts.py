import json

import numpy as np
import pytest
import scipy.sparse

import lexloom as lx
from lexloom.cli import layouts


@pytest.fixture
def counts():
    corpus = lx.Corpus(["zebra document 茶", "", "zebra zebra"], names=["a", "b", "c"])
    return corpus.with_meta(term=["x", "y", "z"]).count()


def test_npz_opens_in_scipy_and_numpy_without_pickle(counts, folder):
    layouts.write_npz(counts, folder / "m.npz")
    assert scipy.sparse.load_npz("m.npz").toarray().tolist() == [[1, 1, 1], [0, 0, 0], [0, 2, 0]]
    with np.load("m.npz", allow_pickle=False) as arrays:
        assert arrays["terms"].tolist() == ["document", "zebra", "茶"]
        assert arrays["names"].tolist() == ["a", "b", "c"]


def test_terms_too_long_to_pad_are_stored_as_json(counts, folder, monkeypatch):
    monkeypatch.setattr(layouts, "MOST_PADDED_BYTES", 50)
    with pytest.warns(lx.LexloomWarning, match="terms_json"):
        layouts.write_npz(counts, folder / "m.npz")
    with np.load("m.npz") as arrays:
        assert json.loads(arrays["terms_json"].item()) == ["document", "zebra", "茶"]


def test_leading_columns_never_clash_with_terms(counts):
    table = layouts.wide_table(counts, "term")
    assert list(table.columns) == ["_document", "_term", "document", "zebra", "茶"]
    assert table.iloc[2].tolist() == ["c", "z", 0, 2, 0]


def test_the_long_table_lists_the_stored_cells_with_their_label(counts):
    table = layouts.with_label(layouts.long_table(counts), counts.meta, "term")
    assert list(table.columns) == ["document", "_term", "term", "value"]
    assert table.to_numpy().tolist()[2:] == [["a", "x", "茶", 1], ["c", "z", "zebra", 2]]


def test_a_huge_wide_table_is_refused_with_flags(counts, monkeypatch):
    monkeypatch.setattr(layouts, "MOST_WIDE_CELLS", 8)
    with pytest.raises(lx.LexloomError, match="--long"):
        layouts.check_wide(*counts.shape)
