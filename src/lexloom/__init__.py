"""Turn raw text into data: tokens, term matrices, similarities and reports.

>>> import lexloom as lx
>>> lx.Corpus(["Red fox.", "Red hen."]).count().tfidf().terms
['fox', 'hen', 'red']
"""

from importlib import import_module
from typing import TYPE_CHECKING

from lexloom.core.errors import LexloomError, LexloomWarning
from lexloom.core.release import __version__ as __version__

if TYPE_CHECKING:
    from lexloom import plot
    from lexloom.classifier import Classifier
    from lexloom.core.threads import set_threads
    from lexloom.corpus import Corpus, concat
    from lexloom.distances import hamming, jaccard, levenshtein, match
    from lexloom.document_vectors import DocumentVectors
    from lexloom.index import Index
    from lexloom.language.stoplists import stopwords
    from lexloom.language.tagset import explain_tag
    from lexloom.matrix import TermMatrix
    from lexloom.one_text import lemmatize, pos_tag, sent_tokenize, stem, word_tokenize
    from lexloom.regressor import Regressor
    from lexloom.saving import load
    from lexloom.scale.results import ShardedMatrix, ShardedVectors
    from lexloom.scale.scans import Scan, TokenScan, scan
    from lexloom.sources import read, sample
    from lexloom.themes import Themes
    from lexloom.tokens import Tokens
    from lexloom.training import cross_validate, train
    from lexloom.vectors import Vectors

__all__ = [
    "Classifier",
    "Corpus",
    "DocumentVectors",
    "Index",
    "LexloomError",
    "LexloomWarning",
    "Regressor",
    "Scan",
    "ShardedMatrix",
    "ShardedVectors",
    "TermMatrix",
    "Themes",
    "TokenScan",
    "Tokens",
    "Vectors",
    "concat",
    "cross_validate",
    "explain_tag",
    "hamming",
    "jaccard",
    "lemmatize",
    "levenshtein",
    "load",
    "match",
    "plot",
    "pos_tag",
    "read",
    "sample",
    "scan",
    "sent_tokenize",
    "set_threads",
    "stem",
    "stopwords",
    "train",
    "word_tokenize",
]

# NumPy, Numba and pandas take a second to import, so each name loads its module on first use.
_HOMES = {
    name: module
    for module, names in {
        "classifier": "Classifier",
        "core.threads": "set_threads",
        "corpus": "Corpus concat",
        "distances": "hamming jaccard levenshtein match",
        "document_vectors": "DocumentVectors",
        "index": "Index",
        "language.stoplists": "stopwords",
        "language.tagset": "explain_tag",
        "matrix": "TermMatrix",
        "one_text": "lemmatize pos_tag sent_tokenize stem word_tokenize",
        "regressor": "Regressor",
        "saving": "load",
        "scale.results": "ShardedMatrix ShardedVectors",
        "scale.scans": "Scan TokenScan scan",
        "sources": "read sample",
        "themes": "Themes",
        "tokens": "Tokens",
        "training": "cross_validate train",
        "vectors": "Vectors",
    }.items()
    for name in names.split()
}

# Names that the commands and other libraries lead users to try.
_INSTEAD = {
    "analyze": "The report is made by a command: lexloom analyze PATH, after a ! in a notebook.",
    "tokenize": "Use lx.Corpus(texts).tokenize(), or lx.word_tokenize(text).",
    "search": "Use lx.Index(texts).search(query).",
    "predict": "Use lx.load(path).predict(texts).",
    **dict.fromkeys(("read_csv", "read_excel"), "Use lx.read(path)."),
    **dict.fromkeys(("CountVectorizer", "TfidfVectorizer"), "Import it from lexloom.sklearn."),
}


def __getattr__(name: str) -> object:
    if name == "plot":
        return import_module("lexloom.plot")
    if name not in _HOMES:
        direction = f". {_INSTEAD[name]}" if name in _INSTEAD else ""
        raise AttributeError(f"module 'lexloom' has no attribute {name!r}{direction}")
    value = globals()[name] = getattr(import_module(f"lexloom.{_HOMES[name]}"), name)
    return value


def _restore(version: int, fields: dict[str, object]) -> object:
    """Every pickle of lexloom's objects calls this, so it keeps its name and its place."""
    return import_module("lexloom.saving").unpickled(version, fields)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
