"""Telling which words keep their full stop as tokens."""

import re
from functools import cache

from lexloom.segment.sentence_rules import ABBREVIATION, LEADING, listed_words

_DOTTED = re.compile(r"(?:[^\W\d_]{1,2}\.)+[^\W\d_]")


def is_abbreviation(word: str, language: str) -> bool:
    """Tell a listed abbreviation, an initial or a word like U.S, given without its last dot."""
    if len(word) == 1:
        return word.isupper() and word != "I"
    listed = abbreviations(language)
    # One that is listed with a capital, such as Sat, is an ordinary word without it.
    if word in listed or word.lower() in listed:
        return True
    return "." in word and _DOTTED.fullmatch(word) is not None


@cache
def abbreviations(language: str) -> frozenset[str]:
    """Give the listed abbreviations that are never ordinary words, without their last dot."""
    return frozenset(
        word for word, role in listed_words(language) if role in (LEADING, ABBREVIATION)
    )
