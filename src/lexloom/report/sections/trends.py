"""The terms whose use changed over time."""

from itertools import chain, zip_longest

import numpy as np
import pandas as pd

from lexloom.core.compute.arrays import Array
from lexloom.core.messages.wording import counted
from lexloom.report.charts import line
from lexloom.report.code import python_chain
from lexloom.report.contrasts import key_terms
from lexloom.report.study import Study
from lexloom.report.timeline import Timeline
from lexloom.report.views import (
    Absent,
    Chart,
    Column,
    Evidence,
    Finding,
    Section,
    Table,
    Term,
    listed,
)

TERMS_EACH_WAY = 8
LATER, EARLIER, BRIEF = "Used more later", "Used more earlier", "Stood out in one period"


def trends(study: Study) -> Section | Absent:
    timeline = study.timeline_or_reason
    if isinstance(timeline, str):
        return Absent("Trends", timeline)
    changed, everyone = _changed(study, timeline), np.arange(len(study.corpus))
    texts = [term.text for terms in changed.values() for term in terms]
    columns = pd.Index(study.counts.terms).get_indexer(pd.Index(texts, dtype=str))
    uses = pd.DataFrame(study.counts.matrix[:, columns].toarray(), columns=texts)
    words = timeline.means(pd.DataFrame({"words": study.words.lengths.to_numpy()}), everyone)[
        "words"
    ]
    rates = 1000 * timeline.means(uses, everyone).div(words, axis=0)
    sizes = pd.Series(np.bincount(timeline.periods + 1)[1:], timeline.names)
    period: Column = ("Period", "name", timeline.names)
    tables = [
        Table.of(
            "documents-by-period",
            period,
            ("Documents", "count", sizes),
            title=f"Documents by {timeline.unit}",
            chart=Chart("line", ["Documents"]),
        ),
        *(
            Table.of(
                heading.lower().replace(" ", "-"),
                period,
                *((term.title, "decimal", rates[term.text]) for term in terms),
                title=heading,
                chart=Chart("line", [term.title for term in terms[:5]]),
            )
            for heading, terms in changed.items()
        ),
    ]
    undated = int((timeline.periods < 0).sum())
    strays = timeline.dates.values.count() - sizes.sum()
    notes = [
        f"By {timeline.unit}, from the column “{timeline.dates.column}”.",
        f"--date chooses another, such as “{timeline.others[0]}”." if timeline.others else "",
        f"A term’s value is its uses in 1,000 words. “Later” is since {timeline.turn}. "
        "Only changes beyond chance are shown."
        if changed
        else "No term changed more than chance would have it.",
        "A gap is a time without documents." * bool((sizes == 0).any()),
        f"Left out: {counted(undated - strays, 'document')} without a date."
        * bool(undated - strays),
        f"Left out: {counted(strays, 'document')} dated far from all the rest." * bool(strays),
    ]
    lines = {
        heading: [(term, line(rates[term.text])) for term in terms]
        for heading, terms in changed.items()
    }
    code = timeline.code + bool(texts) * (
        f"\nchanged = kept{python_chain(study.kept, study.stages.terms)}.count(vocabulary={texts!r})\n"
        "uses = changed.to_pandas().groupby(periods.to_numpy()).sum()\n"
        "trends = 1000 * uses.div(words.lengths.groupby(periods.to_numpy()).sum(), axis=0)"
    )
    values = {"lines": lines, "documents": line(sizes.where(sizes > 0))}
    findings = [_finding(changed, rates, timeline)]
    return Section("Trends", notes, tables, findings, code, "trends.html", values)


def _changed(study: Study, timeline: Timeline) -> dict[str, list[Term]]:
    """Set the two halves of the time against each other, and then each period against the rest."""
    dated = timeline.periods >= 0
    counts, periods = study.counts.filter(dated), timeline.periods[dated]
    is_late = (periods >= timeline.middle).astype(int)
    halves = _of_several(key_terms(counts, is_late).terms, is_late)
    later, earlier = halves.get(1, []), halves.get(0, [])
    peaks = _of_several(key_terms(counts, periods, TERMS_EACH_WAY).terms, periods)
    in_turn = chain.from_iterable(zip_longest(*peaks.values()))
    brief = dict.fromkeys(term for term in in_turn if term and term not in later + earlier)
    found = {LATER: later, EARLIER: earlier, BRIEF: list(brief)}
    return {
        heading: list(map(study.term, texts[:TERMS_EACH_WAY]))
        for heading, texts in found.items()
        if texts
    }


def _of_several(terms: dict[int, list[str]], periods: Array) -> dict[int, list[str]]:
    """The words of a lone document say nothing of its time."""
    sizes = np.bincount(periods)
    return {period: own for period, own in terms.items() if sizes[period] > 1}


def _finding(changed: dict[str, list[Term]], rates: pd.DataFrame, timeline: Timeline) -> Finding:
    parts: list[str | Evidence] = []
    for heading, lead in ((LATER, "more"), (EARLIER, "less")):
        if heading in changed:
            since = "; " if parts else f"Since {timeline.turn}, "
            parts += [f"{since}{lead} about ", *listed(changed[heading][:3])]
    if not parts and BRIEF in changed:
        terms = changed[BRIEF][:2]
        parts = ["A peak of ", *listed(terms, (str(rates[it.text].idxmax()) for it in terms))]
    return Finding("What changed", parts or ["No term changed more than chance would have it"])
