"""What is praised and what is blamed."""

import re
from bisect import bisect_right
from collections.abc import Callable
from itertools import accumulate

import pandas as pd

from lexloom.report.passages import Passages
from lexloom.report.study import Study
from lexloom.report.views import (
    Absent,
    Chart,
    Excerpts,
    Finding,
    Quote,
    Section,
    Table,
    listed,
)

HEADING = "Praise and blame"
MOST_WORDS = 200_000
ASPECTS = 40
SHOWN = 8
_FEWEST_OPINIONS = 2
_VERBS = {"positive": "Praised", "negative": "Blamed"}


def aspects(study: Study) -> Section | Absent:
    if not study.holds_opinions:
        return Absent(HEADING, study.lacks_english or "These texts hold few opinions.")
    passages = study.passages.sample_words(MOST_WORDS)
    found = passages.corpus.aspects(top=ASPECTS)
    negative, opinions = found["negative"], found["negative"] + found["positive"]
    # Otherwise whatever most texts mention would head both lists.
    is_blamed = (2 * negative >= opinions) | (
        negative * opinions.sum() > 1.25 * negative.sum() * opinions
    )
    tables, findings, source = [], [], _source_finder(study, passages)
    for side, rows in (("positive", found[~is_blamed]), ("negative", found[is_blamed])):
        rows = rows[rows[side] >= _FEWEST_OPINIONS].nlargest(SHOWN, side)
        if len(rows):
            links = [_evidence(row, side, source) for _, row in rows.iterrows()]
            tables.append(_table(rows, links, side))
            words = rows[f"{side}_words"].str.split(", ").str[:2].str.join(", ")
            findings.append(Finding(_VERBS[side], listed(links[:3], words)))
    if not tables:
        return Absent(HEADING, "Nothing is praised or blamed in more than one text.")
    notes = [
        f"Things that the writers judge, and the number of {passages.noun}s that praise and blame "
        "each. One is listed as blamed if it gets more blame than praise, or clearly more than the rest do.",
        passages.note,
    ]
    return Section(
        HEADING, notes, tables, findings, f"aspects = {passages.code}.aspects(top={ASPECTS})"
    )


def _table(rows: pd.DataFrame, links: list[Excerpts], side: str) -> Table:
    (other,) = _VERBS.keys() - {side}
    return Table.of(
        _VERBS[side].lower(),
        ("What", "link", links),
        (_VERBS[side], "bar", rows[side]),
        (_VERBS[other], "count", rows[other]),
        ("As", "text", rows[f"{side}_words"]),
        ("Quote", "text", [next(iter(quotes), None) for quotes in rows[f"{side}_quotes"]]),
        title=_VERBS[side],
        chart=Chart("stacked", [_VERBS[side], _VERBS[other]]),
    )


def _evidence(row: pd.Series, side: str, source: Callable[[str], str]) -> Excerpts:
    aspect, quotes = re.compile(rf"(?i)\b({re.escape(row['aspect'])}\w*)"), []
    for own in sorted(_VERBS, key=side.__ne__):
        for text in row[f"{own}_quotes"]:
            quotes.append(Quote(f"{_VERBS[own]} · {source(text)}", *aspect.split(text, 1)))
    sides = f"Praised in {row['positive']:,} and blamed in {row['negative']:,}"
    caption = f"{sides} of {row['documents']:,} that mention it."
    return Excerpts(row["aspect"], caption, tuple(quotes))


def _source_finder(study: Study, passages: Passages) -> Callable[[str], str]:
    """Give the function that describes the first document with a sentence."""
    texts = ["".join(text.split()) + "\n" for text in passages.corpus]
    joined, ends = "".join(texts), list(accumulate(map(len, texts)))

    def source(sentence: str) -> str:
        row = bisect_right(ends, joined.index("".join(sentence.split())))
        return study.source(passages.owners[row])

    return source
