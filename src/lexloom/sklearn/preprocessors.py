"""Quicker equals of scikit-learn's own preprocessors and tokenizer."""

import re
import unicodedata
from collections.abc import Callable
from functools import cache, partial
from typing import Any

from sklearn.feature_extraction import text as original

from lexloom.core.text.normalizing import normalized

Preprocessor = Callable[[str], str]

_LAST_MARK = 0x20000  # Only the first two planes have combining characters.
_USUAL_TOKENS = re.compile(r"(?u)\b\w\w+\b")
_ONLY_WORDS = re.sub(rb"\W", b" ", bytes(range(256)))


def quick_preprocessor(preprocessor: Any) -> Preprocessor | None:
    """Give a function with the same results that any thread may call, or `None` for a user's own."""
    if getattr(preprocessor, "func", None) is not original._preprocess:
        return None
    strip = preprocessor.keywords["accent_function"]
    lower: Preprocessor = str.lower if preprocessor.keywords["lower"] else str
    if strip is None:
        return lower
    if strip is original.strip_accents_unicode:
        strip = _without_marks
    elif strip is not original.strip_accents_ascii:
        return None
    return lambda text: lower(text) if text.isascii() else strip(lower(text))


def with_quick_tokenizer(analyzer: Any) -> Any:
    """Give an analyzer with the same results, which is quicker if it has the default pattern."""
    if getattr(analyzer, "func", None) is original._analyze:
        tokenize = analyzer.keywords.get("tokenizer")
        pattern = getattr(tokenize, "__self__", None)
        if type(pattern) is re.Pattern and pattern == _USUAL_TOKENS and tokenize == pattern.findall:
            return partial(analyzer, tokenizer=_usual_tokens)
    return analyzer


def _usual_tokens(text: str) -> list[str]:
    if type(text) is not str or not text.isascii():
        return _USUAL_TOKENS.findall(text)
    return [word for word in text.encode().translate(_ONLY_WORDS).decode().split() if len(word) > 1]


def _without_marks(text: str) -> str:
    return _marks().sub("", normalized(text, "NFKD"))


@cache
def _marks() -> re.Pattern[str]:
    marks = "".join(filter(unicodedata.combining, map(chr, range(_LAST_MARK))))
    # Looking first for any non-ASCII character is far quicker than trying the whole set on each.
    return re.compile(f"[^\\0-\\u02ff](?<=[{marks}])")
