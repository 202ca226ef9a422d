import pytest

from lexloom.report.page import render
from lexloom.report.sections.trends import trends


@pytest.mark.parametrize(
    ("year", "unit"),
    [
        ([1990, 1991, None, 1992, 1993], "year"),
        (["2020-01-05", "2020-06-01T10:00+02:00", None, "2020-11-01", "2021-01-01"], "month"),
        (["2020-01-05", "2020-01-20", None, "2020-02-11", "2020-03-01"], "week"),
    ],
)
def test_rates_by_period_leave_out_undated_documents(study, year, unit):
    found = study(["the horse", "horse", "horse car", "the car", "car"], year=year)
    values = trends(found).values
    assert (values["timeline"].unit, values["undated"]) == (unit, 1)
    assert values["table"].column("car") == [0, 0, 500, 1000]
    assert "Used more later" in render(found)


def test_other_numbers_and_ambiguous_dates_are_no_timeline(study):
    dates = ["01/02/2020", "01/03/2020", "01/04/2020"]
    assert trends(study(["fox", "hen", "owl"], price=[1990, 1995, 2000], date=dates)) is None


def test_a_change_that_may_be_chance_is_called_so(study):
    texts = ["horse cart"] * 30 + ["car road"] * 30
    years = [1990, 1991] * 15 + [1992, 1993] * 15
    assert "may be chance" not in render(study(texts, year=years))
    assert "may be chance" in render(study(texts, year=years[13:] + years[:13]))
