"""The terms whose use changed most over time."""

from math import erfc, sqrt

import pandas as pd

from lexloom.core.messages.errors import gathering_warnings
from lexloom.explore.association import signed_g2
from lexloom.report.charts import Line, line
from lexloom.report.code import python_chain
from lexloom.report.sections import Section
from lexloom.report.study import Study
from lexloom.report.views import Table, Term, terms_by

TERMS_EACH_WAY = 8
_LEVEL = 0.05


def trends(study: Study) -> Section | None:
    timeline = study.timeline
    if timeline is None:
        return None
    dated = timeline.periods.notna().to_numpy()
    periods, counts = timeline.periods[dated], study.counts.filter(dated)
    words = study.words.lengths[dated].groupby(periods).sum()
    if periods[counts.lengths > 0].nunique() < 2:
        return None
    filled = periods[counts.lengths > 0].drop_duplicates().sort_values()
    middle = filled.iloc[len(filled) // 2]
    halves = (periods >= middle).astype(bool).rename("is_late")
    with gathering_warnings() as notes:
        changed = terms_by(counts.keyness(halves, top=TERMS_EACH_WAY), "is_late")
    terms = [*changed.get(True, ()), *changed.get(False, ())]
    if not terms:
        return None
    uses = study.stages.terms.filter(dated).count(vocabulary=terms).to_pandas()
    rates = (1000 * uses.groupby(periods).sum().div(words, axis=0)).dropna()

    def charts(is_late: bool) -> list[tuple[Term, Line]]:
        return [(Term(term), line(rates[term])) for term in changed.get(is_late, ())]

    values = {
        "timeline": timeline,
        "middle": middle,
        "may_be_chance": _may_be_chance(uses > 0, halves, counts.shape[1]),
        "has_lone_half": bool(notes),
        "undated": int((~dated).sum()),
        "rising": charts(is_late=True),
        "falling": charts(is_late=False),
        "table": _table(rates, periods, words),
    }
    literal = str(middle) if isinstance(middle, pd.Period) else int(middle)
    code = (
        f"periods = {timeline.code}\n"
        "dated = periods.notna()\n"
        f"is_late = (periods[dated] >= {literal!r}).astype(bool)\n"
        f"changed = counts.filter(dated).keyness(is_late, top={TERMS_EACH_WAY})\n"
        f"uses = kept{python_chain(study.kept, study.stages.terms)}"
        ".count(vocabulary=changed['term']).to_pandas().groupby(periods).sum()\n"
        "trends = 1000 * uses.div(words.lengths.groupby(periods).sum(), axis=0)"
    )
    return Section("Trends", "trends.html", values, code)


def _may_be_chance(has_term: pd.DataFrame, is_late: pd.Series, candidates: int) -> bool:
    """Tell whether the best of so many terms often differs as much with the dates shuffled.

    This counts documents, since the uses of a word inside one are far from independent.
    """
    late, overall = has_term[is_late].sum().to_numpy(), has_term.sum().to_numpy()
    g2 = signed_g2(late, overall, int(is_late.sum()), len(is_late))
    return erfc(sqrt(abs(g2).max() / 2)) * candidates > _LEVEL


def _table(rates: pd.DataFrame, periods: pd.Series, words: pd.Series) -> Table:
    return Table.of(
        "trends",
        ("Period", "name", map(str, rates.index)),
        ("Documents", "count", periods.value_counts()[rates.index]),
        ("Words", "count", words[rates.index]),
        *((str(term), "decimal", column) for term, column in rates.items()),
    )
