"""The most frequent words, their cloud, and phrases."""

from lexloom.report.study import TOP_TERMS, Study
from lexloom.report.views import Chart, Finding, Section, Table, Term, listed

CLOUD_WORDS = 90
FEWEST_FOR_A_CLOUD = 15


def frequent_terms(study: Study) -> Section:
    words, phrases = study.top_words, study.kept.collocations(top=TOP_TERMS)
    terms = list(map(study.term, words["term"]))
    tables = [
        Table.of(
            "words",
            ("Word", "link", terms),
            ("Count", "bar", words["count"]),
            ("Documents", "count", words["documents"] if len(study.corpus) > 1 else None),
            title="Words",
            chart=Chart("bar", ["Count"]),
        ),
        Table.of(
            "phrases",
            ("Phrase", "link", [study.term(it, is_phrase=True) for it in phrases["term"]]),
            ("Count", "count", phrases["count"]),
            ("Strength", "bar", phrases["log_likelihood"].round().astype(int)),
            title="Phrases",
            chart=Chart("bar", ["Count"]),
        ),
    ]
    notes = [
        "The most frequent words, and the word pairs that occur more than by chance."
        if len(phrases)
        else "No word pair occurs twice and more than by chance.",
        "The forms of a word count as one, under the commonest." * bool(study.kept._stream.stemmer),
    ]
    has_more_to_tell = study.subjects.themes and not study.lacks_english
    findings = [] if has_more_to_tell else [Finding("Most used", listed(terms[:8]))]
    code = (
        f"top_words = kept.frequencies(top={TOP_TERMS})\n"
        f"phrases = kept.collocations(top={TOP_TERMS})"
    )
    values = {"cloud": _cloud(study, terms)}
    filled = [table for table in tables if table.rows]
    return Section("Words and phrases", notes, filled, findings, code, "frequent.html", values)


def _cloud(study: Study, terms: list[Term]) -> list[tuple[Term, float]]:
    """Give each word a size from 0 to 1 by the root of its count, so that area follows count."""
    roots = study.top_words["count"].head(CLOUD_WORDS) ** 0.5
    if len(roots) < FEWEST_FOR_A_CLOUD:
        return []
    # One runaway word would leave all others tiny.
    roots = roots.clip(upper=1.3 * roots.iloc[2])
    sizes = (roots - roots.min()) / (roots.max() - roots.min() or 1)
    return list(zip(terms, sizes.round(2), strict=False))
