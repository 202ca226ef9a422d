from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import lexloom as lx

TEXTS = ["red fox", None, "hé"]


@pytest.mark.parametrize(
    "holder",
    [
        list,
        tuple,
        iter,
        pd.Series,
        lambda texts: pd.Series(texts, dtype=object, index=[5, 3, 9]),
        lambda texts: pd.Series(texts, dtype="string[python]"),
        lambda texts: pd.Series(texts, dtype="category"),
        pd.Index,
        pl.Series,
        lambda texts: pl.Series(texts, dtype=pl.Categorical),
        pa.array,
        lambda texts: pa.chunked_array([texts[:1], texts[1:]]),
        lambda texts: np.array(texts, object),
        lambda texts: [np.nan if text is None else text for text in texts],
        lambda texts: [pd.NA if text is None else text for text in texts],
    ],
)
def test_every_holder_gives_the_same_texts(holder):
    assert lx.Corpus(holder(TEXTS)).to_list() == ["red fox", "", "hé"]


def test_a_lone_str_is_one_document():
    assert lx.Corpus("red fox").to_list() == ["red fox"]


@pytest.mark.parametrize(
    ("value", "message"),
    [
        (pd.DataFrame({"review": ["a"]}), "whole DataFrame.*review"),
        (pl.DataFrame({"review": ["a"]}), "whole DataFrame.*review"),
        (pa.table({"review": ["a"]}), "whole Table.*review"),
        (Path("a.txt"), r"lx\.read"),
        (b"abc", "bytes"),
        ({"a": "text"}, "names="),
        (None, "NoneType"),
        (["a", 7], "Text 1 is int"),
        (["a"] * 50 + [b"b"], "Text 50 is bytes"),
        ([["a", "b"]] * 50, "from_lists"),
    ],
)
def test_what_is_not_text_is_named(value, message):
    with pytest.raises(TypeError, match=message) as caught:
        lx.Corpus(value)
    assert isinstance(caught.value, lx.LexloomError)


def test_invalid_utf8_never_reaches_a_kernel():
    with pytest.raises(ValueError, match="valid text"):
        lx.Corpus(pa.array([b"\xf0"]).view(pa.string()))


def test_a_bare_matrix_is_called_one():
    counts = lx.Corpus(["red fox", "red hen"]).count()
    for matrix in (counts.matrix, counts.matrix.toarray()):
        with pytest.raises(lx.LexloomError, match="not its matrix"):
            lx.train(matrix, ["a", "b"])
