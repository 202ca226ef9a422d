import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import lexloom as lx

IDS = [2**60 + 1, 2**60 + 2, None]


@pytest.mark.parametrize(
    "meta",
    [
        {"id": IDS},
        {"id": [*IDS[:2], float("nan")]},
        pa.table({"id": IDS}),
        pl.DataFrame({"id": IDS}),
        [{"id": IDS[0]}, {"id": IDS[1]}, {}],
    ],
)
def test_long_integers_survive_a_missing_value(meta):
    corpus = lx.Corpus(["a", "b", "c"], meta=meta)
    assert corpus.meta["id"].tolist()[:2] == IDS[:2]
    assert corpus.group("id").names == [str(IDS[0]), str(IDS[1]), "(missing)"]


def test_numbers_that_meet_text_become_text():
    parts = [lx.Corpus("a", meta={"zip": [value]}) for value in (1234, "01234", float("nan"))]
    assert lx.concat(parts).meta["zip"].tolist()[:2] == ["1234", "01234"]


def test_names_from_a_multi_index():
    assert lx.Corpus("a", names=pd.MultiIndex.from_tuples([("x", 1)])).names == ["('x', 1)"]


@pytest.mark.parametrize(
    ("values", "typed"),
    [
        ([True, False], "true"),
        ([1.0, 2.5], "1"),
        ([2.5, 1], "2.50"),
        (["5", "6"], 5),
        (pd.to_datetime(["2020-01-01 00:00", "2020-01-01 10:00"]), "2020-01-01"),
    ],
)
def test_a_typed_value_is_read_as_the_columns_type(values, typed):
    assert lx.Corpus(["a", "b"], meta={"x": values}).filter({"x": typed}).to_list() == ["a"]
