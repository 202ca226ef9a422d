"""Turn raw text into data: tokens, term matrices, similarities and reports.

>>> import lexloom as lx
>>> lx.Corpus(["Red fox.", "Red hen."]).count().tfidf().terms
['fox', 'hen', 'red']
"""

from importlib import import_module
from typing import TYPE_CHECKING

from lexloom.core.errors import LexloomError, LexloomWarning

if TYPE_CHECKING:
    from lexloom.core.threads import set_threads
    from lexloom.corpus import Corpus, concat
    from lexloom.language.stoplists import stopwords
    from lexloom.matrix import TermMatrix
    from lexloom.saving import load
    from lexloom.sources import read, sample
    from lexloom.tokens import Tokens

__version__ = "0.1.0"
__all__ = [
    "Corpus",
    "LexloomError",
    "LexloomWarning",
    "TermMatrix",
    "Tokens",
    "concat",
    "load",
    "read",
    "sample",
    "set_threads",
    "stopwords",
]

# NumPy, Numba and pandas take a second to import, so each name loads its module on first use.
_HOMES = {
    "Corpus": "corpus",
    "TermMatrix": "matrix",
    "Tokens": "tokens",
    "concat": "corpus",
    "load": "saving",
    "read": "sources",
    "sample": "sources",
    "set_threads": "core.threads",
    "stopwords": "language.stoplists",
}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'lexloom' has no attribute {name!r}")
    value = globals()[name] = getattr(import_module(f"lexloom.{_HOMES[name]}"), name)
    return value


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
