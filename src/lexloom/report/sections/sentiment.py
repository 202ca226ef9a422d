"""How many texts are negative and positive: in all, by group and by period."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from lexloom.annotate.opinions.sentiment import CLASSES
from lexloom.core.compute.arrays import Array
from lexloom.explore.sampling import evenly_spaced
from lexloom.objects.theme_quotes import first_copies
from lexloom.report.charts import line
from lexloom.report.contrasts import leaders, shifts
from lexloom.report.passages import Passages
from lexloom.report.study import Study
from lexloom.report.views import (
    Absent,
    Chart,
    Column,
    Evidence,
    Excerpts,
    Finding,
    Section,
    Table,
    listed,
    percent,
)

EXAMPLES = 6
EXAMPLES_OF_A_GROUP = 4
HEADINGS = [name.title() for name in CLASSES]
_SIDES = ("positive", "negative")


def sentiment(study: Study) -> Section | Absent:
    if reason := study.lacks_english:
        return Absent("Sentiment", reason)
    passages, judged = study.sentiment
    judged = judged.reset_index(drop=True)[passages.corpus._texts.sizes > 0]
    classes = pd.DataFrame({name: judged["sentiment"] == name for name in CLASSES}).astype(float)
    owners, shares, nouns = passages.owners[judged.index], classes.mean(), f"{passages.noun}s"
    distinct = judged[first_copies(passages.corpus._texts)[judged.index]]
    examples = {}
    for name in CLASSES:
        own = distinct["sentiment_score"][distinct["sentiment"] == name].abs()
        rows = own.sort_values(ascending=name == "neutral", kind="stable").index
        rows = rows[evenly_spaced(len(rows), EXAMPLES)]
        caption = f"{percent(shares[name])} of the {nouns}. Here are some, the clearest first."
        examples[name] = Excerpts(name, caption, tuple(study.quote(passages, it) for it in rows))
    tables = [
        Table.of(
            "sentiment",
            ("Sentiment", "link", examples.values()),
            (nouns.title(), "count", classes.sum().astype(int)),
            ("Share", "share", shares),
            chart=Chart("bar", ["Share"]),
        )
    ]
    if len(study.group_sizes):
        tables.append(_by_group(study, passages, classes, distinct["sentiment_score"]))
    lines = {}
    if timeline := study.timeline:
        means = timeline.means(classes, owners)
        sizes = np.bincount(timeline.periods[owners] + 1, minlength=len(means) + 1)[1:]
        tables.append(_shares("period", ("Period", "name", means.index), nouns, sizes, means))
        lines = {name: line(100 * means[name], "%") for name in _SIDES if shares[name]}
    notes = [
        f"A model calls each {passages.noun} negative, neutral or positive. It errs on some, so "
        "trust a difference between groups or times more than any one share.",
        ""
        if study.holds_opinions
        else "These texts hold few opinions, so this shows mostly how pleasant their subjects are.",
        passages.note,
        study.describe_groups(),
    ]
    findings = [_finding(study, classes, owners, examples)] if study.holds_opinions else []
    code = f"sentiment = {passages.code}.sentiment()"
    return Section("Sentiment", notes, tables, findings, code, "sentiment.html", {"lines": lines})


def _finding(
    study: Study, classes: pd.DataFrame, owners: Array, examples: dict[str, Excerpts]
) -> Finding:
    first, second = classes[list(_SIDES)].mean().sort_values(ascending=False).items()
    parts: list[str | Evidence] = [
        *listed(
            [examples[str(name)] for name, _ in (first, second)],
            [percent(first[1]), percent(second[1])],
        )
    ]
    if worst := leaders(study, classes[["negative"]], owners).get("negative"):
        parts.append(f". Most negative: {worst[0]} ({percent(worst[1])})")
    if study.timeline and (change := shifts(study, classes[["negative"]], owners)):
        parts.append(f". Since {study.timeline.turn}, negative texts {change['negative']}")
    return Finding("Sentiment", parts)


def _by_group(study: Study, passages: Passages, classes: pd.DataFrame, scores: pd.Series) -> Table:
    assert study.groups is not None
    groups = classes.groupby(np.asarray(study.groups[passages.owners[classes.index]]))
    names = study.group_sizes.index
    ranked = scores.sort_values(kind="stable")
    members = dict(iter(ranked.groupby(np.asarray(study.groups[passages.owners[ranked.index]]))))
    examples = []
    for name in names:
        own = members.get(name, ranked[:0])
        is_positive = own.mean() > 0  # The first quote must speak for the group.
        rows = own.index[evenly_spaced(len(own), EXAMPLES_OF_A_GROUP)][:: -1 if is_positive else 1]
        first, last = _SIDES if is_positive else _SIDES[::-1]
        caption = f"From the most {first} to the most {last}."
        examples.append(Excerpts(name, caption, tuple(study.quote(passages, it) for it in rows)))
    sizes, nouns = groups.size().reindex(names, fill_value=0), f"{passages.noun}s"
    return _shares("group", ("Group", "link", examples), nouns, sizes, groups.mean().reindex(names))


def _shares(by: str, first: Column, nouns: str, sizes: Iterable[int], means: pd.DataFrame) -> Table:
    return Table.of(
        f"sentiment-by-{by}",
        first,
        (nouns.title(), "count", sizes),
        ("Negative", "negative", means["negative"]),
        ("Neutral", "share", means["neutral"]),
        ("Positive", "positive", means["positive"]),
        title=f"By {by}",
        chart=Chart("stacked", HEADINGS) if by == "group" else Chart("line", HEADINGS[::2]),
    )
