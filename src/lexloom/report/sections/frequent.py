"""The most frequent words and word pairs."""

from lexloom.report.sections import Section
from lexloom.report.study import Study


def frequent_terms(study: Study) -> Section:
    shown = set(study.top_words["term"])
    values = {
        "words": study.top_words.to_dict("records"),
        "pairs": study.top_pairs.to_dict("records"),
        "shows_negation": "not" in shown and "the" not in shown,  # So stop words were dropped.
        "by_document": len(study.corpus) > 1,
    }
    return Section("Top words and pairs", "frequent.html", values)
