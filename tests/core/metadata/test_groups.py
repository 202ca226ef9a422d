import pandas as pd
import pytest

import lexloom as lx


def test_columns_sequences_and_several_columns(shop):
    assert shop.group("stars").names == [1, 3, 5]
    assert shop.group(["p", "q", "p", "q"]).names == ["p", "q"]
    assert shop.group(["town", "stars"]).names == ["x / 1", "x / 5", "y / 1", "y / 3"]


def test_a_series_is_matched_by_position(shop):
    labels = pd.Series(["p", "q", "q", "q"], index=[3, 2, 1, 0])
    assert shop.group(labels)["p"] == shop["a"]


def test_documents_without_a_label_form_a_group():
    grouped = lx.Corpus(["a", "b", "c"]).group(["x", None, "x"])
    assert dict(zip(grouped.names, grouped, strict=True)) == {"x": "a\n\nc", "(missing)": "b"}


def test_periods():
    dates = pd.to_datetime(["2024-01-05", "2024-02-01", "2024-01-31"])
    corpus = lx.Corpus(["a", "b", "c"], meta={"day": dates})
    assert corpus.group("day", period="month").names == ["2024-01", "2024-02"]
    assert corpus.with_meta(day=dates.date).group("day", period="year").names == ["2024"]


def test_only_constant_columns_survive(shop):
    assert list(shop.with_meta(chain="z").group("town").meta) == ["town", "chain"]


@pytest.mark.parametrize(
    ("by", "period", "message"),
    [
        ("strs", None, 'no column "strs". Did you mean "stars"'),
        (["town", "strs"], None, 'no column "strs"'),
        ([1, 2], None, "has 2 values, but there are 4 documents"),
        ("stars", "month", "needs dates"),
        ("stars", "moon", "period cannot be"),
    ],
)
def test_bad_groups(shop, by, period, message):
    with pytest.raises(ValueError, match=message):
        shop.group(by, period=period)
