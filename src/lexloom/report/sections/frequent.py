"""The most frequent words, their cloud, and phrases."""

from lexloom.report.sections import Section
from lexloom.report.study import TOP_TERMS, Study
from lexloom.report.views import Table, Term

CLOUD_WORDS = 90
FEWEST_FOR_A_CLOUD = 15


def frequent_terms(study: Study) -> Section:
    words, phrases = study.top_words, study.phrases
    shown = set(words["term"].head(20))
    values = {
        "words": Table.of(
            "words",
            ("Word", "term", map(Term, words["term"])),
            ("Count", "bar", words["count"]),
            ("Documents", "count", words["documents"] if len(study.corpus) > 1 else None),
        ),
        "phrases": Table.of(
            "phrases",
            ("Phrase", "term", map(Term, phrases["term"])),
            ("Strength", "bar", phrases["log_likelihood"].round().astype(int)),
            ("Count", "count", phrases["count"]),
        ),
        "cloud": _cloud(study),
        "shows_negation": "not" in shown and "the" not in shown,  # So stop words were dropped.
    }
    code = (
        f"top_words = kept.frequencies(top={TOP_TERMS})\n"
        f"phrases = kept.collocations(top={TOP_TERMS})"
    )
    return Section("Words and phrases", "frequent.html", values, code)


def _cloud(study: Study) -> list[tuple[Term, float]]:
    """Give each word a size from 0 to 1 by the root of its count, so that area follows count."""
    words = study.top_words
    words = words[~words["term"].str.fullmatch("[A-Za-z]|[0-9.,]+")].head(CLOUD_WORDS)
    if len(words) < FEWEST_FOR_A_CLOUD:
        return []
    roots = words["count"] ** 0.5
    # One runaway word would leave all others tiny.
    roots = roots.clip(upper=1.3 * roots.iloc[2])
    sizes = (roots - roots.min()) / (roots.max() - roots.min() or 1)
    return list(zip(map(Term, words["term"]), sizes.round(2), strict=True))
