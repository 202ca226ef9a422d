import pandas as pd
import pytest

import lexloom as lx
from lexloom.report.dates import date_columns, read_dates


@pytest.mark.parametrize(
    ("values", "first"),
    [
        ([1991, None, 1993], "1991-01-01"),
        (["1789", "2021"], "1789-01-01"),
        (["2020-01-06T23:30:10-05:00", "2020-01-07", "soon"], "2020-01-06 23:30"),
        (pd.to_datetime(["2020-02-01 10:00", None]).tz_localize("Asia/Tokyo"), "2020-02-01 10:00"),
        (["03/04/2020", "25/04/2020 10:00"], "2020-04-03"),
        (["03/04/2020", "4/25/2020", None], "2020-03-04"),
        (["31-Jul-18", "1-Aug-18", "n/a"], "2018-07-31"),
        (["03.04.2020", "04.05.2020", "?"], "2020-04-03"),
        (["May 3, 2020", "June 4, 2020", "unknown"], "2020-05-03"),
    ],
)
def test_dates_are_read_and_the_code_reads_them_too(values, first):
    corpus = lx.Corpus(["text"] * len(values), meta={"date": values})
    found = read_dates("date", corpus.meta["date"])
    assert found.values[0] == pd.Timestamp(first)
    assert eval(found.code, {"pd": pd, "corpus": corpus}).tolist() == found.values.tolist()


@pytest.mark.parametrize(
    "values",
    [
        [1.5, 2.5],
        [3, 12],
        [1990, 1991, *[None] * 3],
        ["a", "b"],
        ["03/04/2020", "04/05/2020"],
        ["25/04/2020", "04/25/2020", "26/04/2020"],
        [[1], [2]],
    ],
)
def test_what_dates_nothing(values):
    assert date_columns(pd.DataFrame({"year": values})) == []


def test_the_time_of_writing_comes_first():
    day = ["2020-01-01"]
    columns = {
        "date_of_birth": day,
        "year": [2020],
        "shipped": day,
        "created_at": day,
        "price": [1999],
    }
    found = [dates.column for dates in date_columns(pd.DataFrame(columns))]
    assert found == ["created_at", "shipped", "year", "date_of_birth"]
