"""What the texts are about."""

from typing import Any

import pandas as pd

from lexloom.core.messages.wording import shorten
from lexloom.objects.theme_quotes import CANDIDATES, most_telling
from lexloom.report.charts import line
from lexloom.report.contrasts import leaders, shifts
from lexloom.report.study import Study, opening
from lexloom.report.subjects import FEWEST_PASSAGES
from lexloom.report.views import (
    Absent,
    Chart,
    Column,
    Excerpts,
    Finding,
    Section,
    Table,
    listed,
    percent,
)

TYPICAL = 5
LONGEST_QUOTE = 240
MOST_NAMED_DOCUMENTS = 40


def themes(study: Study) -> Section | Absent:
    subjects, timeline = study.subjects, study.timeline
    found, passages = subjects.themes, subjects.passages
    if found is None:
        return Absent(
            "Themes", f"They need {FEWEST_PASSAGES} different texts that share some terms."
        )
    scores = found.scores.reset_index(drop=True)
    scores = scores[scores.any(axis=1)]
    owners, shares = passages.owners[scores.index], found.shares()
    shares = shares[shares > 0].sort_values(ascending=False, kind="stable")
    terms, titles, typical = study.theme_terms, study.theme_titles, _typical(study, scores)
    examples = {
        theme: Excerpts(
            titles[theme],
            f"{percent(share)} of the {passages.noun}s. These are typical.",
            tuple(study.quote(passages, row) for row in typical[theme][0]),
            theme,
        )
        for theme, share in shares.items()
    }
    strongest, changes = _strongest(study, scores), shifts(study, scores[shares.index], owners)
    table = Table.of(
        "themes",
        ("Theme", "link", examples.values()),
        ("Share", "share", shares),
        ("Terms", "links", [terms[theme] for theme in shares.index]),
        ("Strongest in", "text", [strongest.get(it) for it in shares.index] if strongest else None),
        ("Change", "text", [changes.get(it) for it in shares.index] if changes else None),
        ("Quote", "text", [typical[theme][1] for theme in shares.index]),
        chart=Chart("bar", ["Share"]),
    )
    tables, lines = [table], None
    if timeline:
        means = timeline.means(scores, owners)
        lines = [line(100 * means[theme], "%") for theme in shares.index]
        series: list[Column] = [(titles[theme], "share", means[theme]) for theme in shares.index]
        title, chart = f"Shares by {timeline.unit}", Chart("line", [it[0] for it in series[:5]])
        period: Column = ("Period", "name", means.index)
        tables.append(Table.of("themes-by-period", period, *series, title=title, chart=chart))
    findings = [
        Finding("Main themes", listed([*examples.values()][:3], map(percent, shares), "; "))
    ]
    if changes and timeline:
        told = [*changes][:2]
        parts = listed([examples[it] for it in told], [changes[it] for it in told], "; ")
        findings.append(Finding(f"Themes since {timeline.turn}", parts))
    notes = [
        f"What the {passages.noun}s are about, largest first. Each theme is named by its top terms, "
        f"and a {passages.noun} may count toward several.",
        passages.note,
        f"A change compares the time before {timeline.turn} with the time since."
        if timeline and changes
        else "",
    ]
    code = f"{subjects.code}\n{subjects.themes_code}\ntheme_shares = themes.shares()"
    return Section("Themes", notes, tables, findings, code, "themes.html", {"lines": lines})


def _typical(study: Study, scores: pd.DataFrame) -> dict[Any, tuple[list[int], str]]:
    """Give the rows of each theme's typical passages, and a quote."""
    assert study.subjects.themes is not None
    corpus, found = study.subjects.passages.corpus, {}
    for theme, own in study.subjects.themes.typical(TYPICAL).groupby("topic"):
        found[theme] = list(map(corpus._documents.position, own["document"])), own["quote"].iloc[0]
    for theme in scores.columns.difference(pd.Index(found)):  # It never leads a text.
        best = scores[theme].nlargest(CANDIDATES)
        rows = best.index[: max((best > 0).sum(), 1)]
        quotes = [opening(corpus._texts[row], LONGEST_QUOTE) for row in rows]
        picks = most_telling(quotes, best[rows].to_numpy(), TYPICAL)
        found[theme] = rows[picks].tolist(), quotes[picks[0]]
    return found


def _strongest(study: Study, scores: pd.DataFrame) -> dict[int, str]:
    """Name each theme's group, or its document if those are a few long ones."""
    owners = study.subjects.passages.owners[scores.index]
    found = leaders(study, scores, owners)
    if not found and study.passages.is_cut and 1 < len(study.corpus) <= MOST_NAMED_DOCUMENTS:
        means = scores.groupby(owners).mean()
        found = {
            theme: (shorten(study.name(row), 40), means[theme].max())
            for theme, row in means.idxmax().items()
        }
    return {theme: f"{name} ({percent(share)})" for theme, (name, share) in found.items()}
