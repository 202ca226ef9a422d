"""Lower-casing."""

import numpy as np

from lexloom.core.text.characters import MAY_COMPOSE, map_having
from lexloom.core.text.normalizing import normalized
from lexloom.core.text.strings import Strings

_MAY_CHANGE = rf"[[\p{{Changes_When_Lowercased}}--[A-Z]]’{MAY_COMPOSE}]"
_DOTLESS = frozenset({"tr", "az"})


def lower_word(word: str, language: str) -> str:
    """Do as `str.lower`, with the Turkish rule for I, and straighten the apostrophe."""
    if language in _DOTLESS:
        word = word.replace("İ", "i").replace("I", "ı")
    if word.isascii():
        return word.lower()
    return normalized(word.lower().replace("’", "'"))


def lower(words: Strings, language: str) -> Strings:
    """Lower-case many words."""
    if language in _DOTLESS:
        return Strings.from_list([lower_word(word, language) for word in words.to_list()])
    return lower_ascii(map_having(words, _MAY_CHANGE, lambda word: lower_word(word, language)))


def lower_ascii(words: Strings) -> Strings:
    """Lower-case A to Z, and nothing else."""
    return Strings(np.frombuffer(words.data.tobytes().lower(), np.uint8), words.offsets)
