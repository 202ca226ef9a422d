"""Turn raw text into data: tokens, term matrices, similarities and reports.

>>> import lexloom as lx
>>> lx.Corpus(["Red fox.", "Red hen."]).count().tfidf().terms
['fox', 'hen', 'red']
"""

import sys
from importlib import import_module
from typing import TYPE_CHECKING

from lexloom.core.messages.errors import LexloomError, LexloomWarning
from lexloom.core.moved import MovedModules
from lexloom.core.release import __version__ as __version__

if TYPE_CHECKING:
    from lexloom import plot
    from lexloom.core.compute.threads import set_threads
    from lexloom.language.stoplists import stopwords
    from lexloom.language.tagset import explain_tag
    from lexloom.objects.corpus import Corpus, concat
    from lexloom.objects.distances import hamming, jaccard, levenshtein, match
    from lexloom.objects.document_vectors import DocumentVectors
    from lexloom.objects.index import Index
    from lexloom.objects.matrix import TermMatrix
    from lexloom.objects.one_text import (
        lemmatize,
        pos_tag,
        sent_tokenize,
        sentiment,
        stem,
        word_tokenize,
    )
    from lexloom.objects.sources import read, sample
    from lexloom.objects.text_encoder import Encoder
    from lexloom.objects.themes import Themes
    from lexloom.objects.tokens import Tokens
    from lexloom.objects.vectors import Vectors
    from lexloom.saving import load
    from lexloom.scale.results import ShardedMatrix, ShardedVectors
    from lexloom.scale.scans import Scan, scan
    from lexloom.scale.token_scans import TokenScan
    from lexloom.supervised.classifier import Classifier
    from lexloom.supervised.multilabel import MultiLabelClassifier
    from lexloom.supervised.regressor import Regressor
    from lexloom.supervised.training import cross_validate, train

__all__ = [
    "Classifier",
    "Corpus",
    "DocumentVectors",
    "Encoder",
    "Index",
    "LexloomError",
    "LexloomWarning",
    "MultiLabelClassifier",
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
    "sentiment",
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
        "core.compute.threads": "set_threads",
        "language.stoplists": "stopwords",
        "language.tagset": "explain_tag",
        "objects.corpus": "Corpus concat",
        "objects.distances": "hamming jaccard levenshtein match",
        "objects.document_vectors": "DocumentVectors",
        "objects.index": "Index",
        "objects.matrix": "TermMatrix",
        "objects.one_text": "lemmatize pos_tag sent_tokenize sentiment stem word_tokenize",
        "objects.sources": "read sample",
        "objects.text_encoder": "Encoder",
        "objects.themes": "Themes",
        "objects.tokens": "Tokens",
        "objects.vectors": "Vectors",
        "saving": "load",
        "scale.results": "ShardedMatrix ShardedVectors",
        "scale.scans": "Scan scan",
        "scale.token_scans": "TokenScan",
        "supervised.classifier": "Classifier",
        "supervised.multilabel": "MultiLabelClassifier",
        "supervised.regressor": "Regressor",
        "supervised.training": "cross_validate train",
    }.items()
    for name in names.split()
}

# Names that the commands and other libraries lead users to try.
_INSTEAD = {
    **dict.fromkeys(
        ("analyze", "report"),
        "The report is made by a command: lexloom analyze PATH, after a ! in a notebook.",
    ),
    "tokenize": "Use lx.Corpus(texts).tokenize(), or lx.word_tokenize(text).",
    "search": "Use lx.Index(texts).search(query).",
    "predict": "Use lx.load(path).predict(texts).",
    **dict.fromkeys(("read_csv", "read_excel"), "Use lx.read(path)."),
    **dict.fromkeys(("CountVectorizer", "TfidfVectorizer"), "Import it from lexloom.sklearn."),
}

sys.meta_path.append(MovedModules())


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
