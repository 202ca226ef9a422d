import pandas as pd
import pytest

import lexloom as lx
from lexloom.report.timeline import find_timeline


@pytest.mark.parametrize(
    ("values", "unit", "first"),
    [
        ([1991, 1992, None, 1993], "year", "1991"),
        (["1789", "1900", "2021"], "decade", "1780"),
        (["2020-01-05", "2020-01-06T23:30-05:00", "2020-01-07"], "day", "2020-01-05"),
        (pd.to_datetime(["2020-02-01", "2022-01-01", "2024-01-01"]), "quarter", "2020Q1"),
        (["1981-01-01", "2000-01-01", "2020-01-01"], "2 years", "1980"),
    ],
)
def test_the_unit_fits_the_span_and_the_code_gives_the_periods(values, unit, first):
    corpus = lx.Corpus(["text"] * len(values), meta={"date": values})
    found = find_timeline(corpus.meta)
    assert (found.column, found.unit, str(found.periods[0])) == ("date", unit, first)
    assert eval(found.code, {"pd": pd, "corpus": corpus}).equals(found.periods)


@pytest.mark.parametrize(
    "values", [[1990, 1990, 1991], [1.5, 2.5, 3.5], [1990, 1991, 1992, *[None] * 4], list("abc")]
)
def test_what_is_no_timeline(values):
    assert find_timeline(pd.DataFrame({"year": values})) is None
