import numpy as np
import pytest

from lexloom.report.sections.trends import BRIEF, LATER, trends


def _titles(section):
    return {way: [term.title for term, _ in own] for way, own in section.values["lines"].items()}


def test_rates_by_period_leave_out_undated_documents_and_empty_periods(study):
    texts = ["the horse", "horse", "horse car", "the car", "car"] * 30
    section = trends(study(texts, year=[1990, 1991, None, 1993, 1994] * 30))
    assert section.tables[1].column("car") == [0, 0, None, 500, 1000]
    assert "30 documents without a date" in section.note
    assert str(section.findings[0]) == "Since 1993, more about car; less about horse"


@pytest.mark.parametrize(
    ("planted", "found"),
    [([], {}), (range(2006, 2012), {LATER: ["zebra"]}), ([2005, 2006], {BRIEF: ["zebra"]})],
)
def test_among_random_dates_only_a_planted_word_is_a_trend(study, planted, found):
    rng = np.random.default_rng(0)
    years = rng.permutation(np.arange(1200) % 12 + 2000).tolist()
    texts = [
        " ".join(f"w{number}" for number in rng.zipf(1.3, 20) % 3000) + " zebra" * (year in planted)
        for year in years
    ]
    assert _titles(trends(study(texts, year=years))) == found


def test_without_dates_there_is_a_reason(study):
    assert "No column has dates" in trends(study(["fox", "hen"], price=[1990, 2000])).reason
