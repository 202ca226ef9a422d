"""Lemmas of the languages that have no tagger, from simplemma's dictionaries."""

from collections.abc import Callable
from functools import cache
from importlib.metadata import version

from lexloom.core.messages.errors import InputError
from lexloom.language.codes import language_name

_SIMPLEMMA_CODES = {"no": "nb", "hr": "hbs", "sr": "hbs", "bs": "hbs"}
_LONGEST_WORD = 100


@cache
def lemmatizer(language: str) -> Callable[[str], str]:
    """Give the function from a word to its lemma."""
    import simplemma

    code, look_up = _SIMPLEMMA_CODES.get(language, language), simplemma.Lemmatizer(0).lemmatize
    try:
        look_up("a", code)
    except ValueError:
        raise InputError(
            f"There are no lemmas for {language_name(language)}. Leave that step out."
        ) from None
    return lambda word: look_up(word, code) if 0 < len(word) <= _LONGEST_WORD else word


def fingerprint() -> str:
    """Give a value that changes with the dictionaries."""
    return ".".join(version("simplemma").split(".")[:2])
