import pandas as pd
import pytest

import lexloom as lx
from lexloom.report.timeline import find_timeline

MONTHS = pd.date_range("2024-01-01", "2024-05-31").astype(str).tolist()


@pytest.mark.parametrize(
    ("values", "unit", "first", "last"),
    [
        ([1991, 1992, None, 1993], "year", "1991", "1993"),
        ([1947, 1990, 2021], "5 years", "1947–1949", "2020–2021"),
        (["2020-01-05", "2020-01-06", "2020-01-07"], "day", "2020-01-05", "2020-01-07"),
        (["2020-01-01", "2020-02-01", "2020-04-01"], "month", "2020-01", "2020-04"),
        (pd.to_datetime(["2020-02-01", "2024-01-01"]), "quarter", "2020 Q1", "2024 Q1"),
        (
            pd.date_range("2024-03-01 10:00", periods=60, freq="min"),
            "5 minutes",
            "2024-03-01 10:00–10:04",
            "2024-03-01 10:55–10:59",
        ),
        (["1970-01-01", *MONTHS], "week", "2024-01-01 to 2024-01-07", "2024-05-27 to 2024-06-02"),
        (["1970-01-01", *MONTHS[:1] * 30, MONTHS[1]], "day", "2024-01-01", "2024-01-02"),
        ([*MONTHS[:2], "9999-12-31"], "day", "2024-01-01", "2024-01-02"),
        ([*MONTHS, "2099-12-31"], "week", "2024-01-01 to 2024-01-07", "2024-05-27 to 2024-06-02"),
    ],
)
def test_the_unit_fits_the_span_and_the_code_gives_the_periods(values, unit, first, last):
    corpus = lx.Corpus(["text"] * len(values), meta={"date": values})
    found, names = find_timeline(corpus.meta), {"pd": pd, "corpus": corpus}
    assert (found.unit, found.names[0], found.names[-1]) == (unit, first, last)
    exec(found.code, names)
    assert names["periods"].fillna(-1).tolist() == found.periods.tolist()


def test_a_birth_year_is_taken_only_when_it_is_asked_for():
    meta = pd.DataFrame({"birth_year": [1950, 1960, 1970], "date": MONTHS[:3]})
    assert find_timeline(meta).dates.column == "date"
    assert find_timeline(meta, "birth_year").span == "1950 to 1970"
    assert "--date chooses" in find_timeline(meta[["birth_year"]])


def test_a_chosen_period():
    found = find_timeline(pd.DataFrame({"date": MONTHS}), period="month")
    assert (len(found.names), found.turn, found.date(1)) == (5, "2024-04", "2024-01-02")


@pytest.mark.parametrize(
    ("values", "reason"),
    [([1990, 1990], "are the same"), (["01/02/2020"], "day from the month"), (["a"], "No column")],
)
def test_no_timeline_has_a_reason(values, reason):
    assert reason in find_timeline(pd.DataFrame({"date": values}))


@pytest.mark.parametrize(
    ("column", "period", "message"),
    [
        ("yaer", None, 'Did you mean "year"'),
        ("who", None, "holds no dates"),
        ("year", "week", "no weeks"),
        ("day", "hour", "longer --period"),
        (None, "fortnight", "quarter"),
    ],
)
def test_an_impossible_choice_is_an_error(column, period, message):
    meta = pd.DataFrame({"year": [1990, 1999], "who": ["a", "b"], "day": MONTHS[::150]})
    with pytest.raises(lx.LexloomError, match=message):
        find_timeline(meta, column, period)
