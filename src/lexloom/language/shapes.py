"""Telling words from punctuation, and choosing words by their shape."""

import re

import numpy as np
import regex

from lexloom.core.compute.arrays import Array
from lexloom.core.text.characters import character_table, count_characters
from lexloom.core.text.strings import Strings

# Below U+2600, pictographs such as © and ™ are emoji only when a variation selector says so.
_WORD_CHARACTER = (
    r"[\p{L}\p{N}\p{WB=ALetter}\p{Emoji_Presentation}\ufe0f[\p{Emoji}--[\x00-\u25ff]]]"
)
_has_word_character = regex.compile(_WORD_CHARACTER, regex.V1).search


def word_characters() -> Array:
    """Give 1 for each code point that makes a token a word."""
    return character_table(_WORD_CHARACTER)


def is_word(tokens: Strings) -> Array:
    """Mark the tokens that hold a letter, a number or an emoji."""
    return count_characters(tokens, _WORD_CHARACTER) > 0


def is_one_word(token: str) -> bool:
    """Do as `is_word` for one token."""
    return token.isalnum() or _has_word_character(token) is not None


def is_alphabetic(tokens: Strings) -> Array:
    """Mark the tokens that are all letters, with the marks and joiners that letters carry."""
    others = count_characters(tokens, r"[^\p{L}\p{M}\u200c\u200d]")
    return (others == 0) & (count_characters(tokens, r"\p{L}") > 0)  # type: ignore[no-any-return]


def matches(tokens: Strings, pattern: str) -> Array:
    """Mark the tokens that match as a whole, or at one end if the pattern is anchored there."""
    anchored = re.search(r"^(\(\?\w+\))*\^|(?<!\\)\$$", pattern)
    test = re.compile(pattern).search if anchored else re.compile(pattern).fullmatch
    return np.fromiter(map(bool, map(test, tokens.to_list())), bool, len(tokens))
