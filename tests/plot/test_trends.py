import numpy as np
import pandas as pd
import pytest

import lexloom as lx

DAYS = pd.to_datetime(["2020-03-09", "2020-01-05", None])
TOKENS = lx.Corpus(["tea tea", "tea or milk now", "milk"], meta={"day": DAYS}).tokenize()


def test_tokens_and_their_tables_give_the_same_line():
    options = {"by": "day", "period": "month"}
    for ax in (
        lx.plot.trend(TOKENS, "tea", **options),
        lx.plot.trend(TOKENS.frequencies(**options), "tea"),
        lx.plot.trend(TOKENS.lookup({"tea": ["tea"]}, share=True, **options)),
    ):
        months, shares = ax.lines[0].get_data()
        assert np.datetime_as_string(months, "M").tolist() == ["2020-01", "2020-03", "2020-03"]
        np.testing.assert_equal(shares, [0.25, np.nan, 1])
        assert "left out" in ax.get_xlabel()


def test_topics_over_groups_are_dots(texts):
    topics = lx.sample().count().topics(3)
    ax = lx.plot.trend(topics, [2], by="subject")
    assert ax.lines[0].get_xdata().tolist() == topics.shares("subject")[2].tolist()
    assert ax.lines[0].get_linestyle() == "None"
    assert texts(ax.get_legend().get_texts()) == [f"2: {topics.labels[2]}"]


def test_an_absent_term_is_named():
    with pytest.warns(lx.LexloomWarning, match="cocoa"):
        lx.plot.trend(TOKENS, ["tea", "cocoa"], by="day")


@pytest.mark.parametrize(
    ("times", "breaks"),
    [
        ([2001, 2002, 2003, 2009, 2010], [3]),
        ([1789, 1793, 1797], []),
        ([1.0, 1.1, 2.5, 7.0], []),
        (pd.to_datetime(["2020-01-01", "2020-02-01", "2020-03-01", "2020-08-01"]), [3]),
    ],
)
def test_a_line_and_its_band_break_where_periods_are_empty(times, breaks):
    ax = lx.plot.trend(lx.Corpus(["tea or milk"] * len(times), meta={"t": times}), "tea", by="t")
    assert np.flatnonzero(np.isnan(ax.lines[0].get_ydata())).tolist() == breaks
    assert len(ax.collections[0].get_paths()) == len(breaks) + 1
