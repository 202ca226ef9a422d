"""What to call in place of a verb that an object does not have."""

from importlib import import_module

from lexloom.core.messages.errors import UnknownVerbError

_ELSEWHERE = {
    "Corpus": {"Tokens": "Use tokenize().{}().", "TermMatrix": "Use count().{}()."},
    "Tokens": {"TermMatrix": "Use count().{}().", "Corpus": "Call it on the corpus instead."},
    "TermMatrix": {
        "Tokens": "Call it on the tokens, before count().",
        "Corpus": "Call it on the corpus instead.",
    },
}
"""For each class, the others of its chain, and how to reach a verb of theirs."""

_TO_PANDAS = "Use to_pandas().{}()."
_INSTEAD = {
    ("Corpus Tokens TermMatrix", "search"): "Use lx.Index(corpus).search().",
    ("Corpus Tokens TermMatrix DocumentVectors", "fit train predict"): (
        "lx.train(data, labels) gives a model that predicts."
    ),
    ("Corpus Tokens", "embed"): "Use lx.Vectors.pretrained().embed(corpus).",
    ("Corpus Tokens TermMatrix DocumentVectors Themes", "tail"): _TO_PANDAS,
    ("Corpus Tokens TermMatrix DocumentVectors Index Themes", "query where"): "Use filter().",
    ("Corpus Tokens", "to_csv to_excel to_parquet"): "Use export(path).",
    ("Corpus", "remove_stopwords"): "Use tokenize().drop_stopwords().",
    ("Tokens", "remove_stopwords"): "Use drop_stopwords().",
    ("Tokens", "most_common"): "Use frequencies().",
    ("Tokens", "concordance"): "Use kwic().",
    ("Corpus Tokens", "ents"): "Use entities().",
    ("Corpus Tokens", "noun_chunks"): "Use noun_phrases().",
    ("TermMatrix DocumentVectors Themes", "export to_csv"): "Use to_pandas().to_csv().",
    ("TermMatrix", "toarray todense"): "Use matrix.{}(), or to_pandas().",
    ("TermMatrix", "get_feature_names_out"): "Use terms.",
    ("TermMatrix", "fit_transform"): "It is fitted already. For new texts, use transform().",
    ("Index", "nearest"): "Use search().",
    ("Vectors", "most_similar"): "Use nearest(), or analogy().",
    ("Classifier", "predict_proba"): "Use probabilities().",
    ("Classifier", "classes_"): "Use classes.",
    ("Classifier Regressor", "score"): "Use evaluate().",
    ("Classifier Regressor", "fit"): "It is fitted already. For other data, use retrain().",
}
"""Classes, the names that other libraries lead users to try on them, and our own call."""

_DIRECTIONS = {
    (kind, name): direction
    for (kinds, names), direction in _INSTEAD.items()
    for kind in kinds.split()
    for name in names.split()
}


def misplaced(kind: str, name: str) -> UnknownVerbError | None:
    """Build the error for a name that a class lacks, if it is known what the user is after."""
    direction = _DIRECTIONS.get((kind, name))
    if direction is None and not name.startswith("_"):
        others = _ELSEWHERE.get(kind, {}).items()
        direction = next((way for other, way in others if _is_verb(other, name)), None)
    if direction is None:
        return None
    return UnknownVerbError(f"{kind} has no {name}. {direction.format(name)}")


def _is_verb(kind: str, name: str) -> bool:
    return callable(getattr(getattr(import_module("lexloom"), kind), name, None))
