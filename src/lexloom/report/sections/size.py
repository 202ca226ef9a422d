"""How much was read."""

from lexloom.report.sections import Section
from lexloom.report.study import Study


def corpus_size(study: Study) -> Section:
    lengths = study.words.lengths
    values = {
        "documents": len(study.corpus),
        "words": study.word_count,
        "counted_words": int(study.kept.lengths.sum()),
        "terms": study.counts.shape[1],
        "median": round(lengths.median()),
        "shortest": int(lengths.min()),
        "longest": int(lengths.max()),
        "empty": len(study.corpus) - len(study.filled),
        "files": len(study.corpus.files),
        "column": (study.corpus._text_column or (None,))[0],
        "language": study.corpus.language,
        "label": study.label,
        "groups": 0 if study.groups is None else study.groups.nunique(),
    }
    return Section("Overview", "size.html", values)
