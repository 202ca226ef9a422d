"""The most frequent words and word pairs."""

from lexloom.report.sections import Section
from lexloom.report.study import Study


def frequent_terms(study: Study) -> Section:
    values = {
        "words": study.top_words.to_dict("records"),
        "pairs": study.top_pairs.to_dict("records"),
        "by_document": len(study.corpus) > 1,
    }
    return Section("Top words and pairs", "frequent.html", values)
