"""Telling a citation, such as `Fed. R. Civ. P. 12`, whose abbreviations no list can hold."""

from lexloom.core.compute.arrays import Array
from lexloom.core.compute.compiled import helper
from lexloom.core.text.strings import decode
from lexloom.segment import sentence_rules as rules
from lexloom.segment.surroundings import byte_at, look, look_back, read_word, word_before

_DOT, _SPACE, _AMPERSAND = b". &"
_SECTION = ord("§")
_MOST_WORDS = 8
_LONGEST_OPENING = 7  # A longer first word, such as Defendant, rather ends the sentence before.
_NOTHING, _NUMBER, _SECTION_SIGN = range(3)


@helper
def is_in_citation(text: Array, at: int, classes: Array, folds: Array, words: Array) -> bool:
    """Tell whether the full stop `at` lies in a row of capitalized, dotted words before a number.

    `Wow. Great. 10/10` is such a row too, so it takes two words that are no initials, and one more
    sign: a third that is an initial or a known abbreviation, a volume's number before, or a `§`.
    """
    end, ending = _row_end(text, at, classes, folds, words)
    if ending == _NOTHING:
        return False
    count = initials = known = size = 0
    start = end
    while count < 2 * _MOST_WORDS and byte_at(text, end) == _DOT:
        role, flags, first = word_before(text, end, classes, folds, words)
        if look(text, first, classes)[0] != rules.UPPER or not _may_be_cited(role, flags):
            break
        if count == 0 and first == at + 2 and role == rules.BEFORE_NUMBER:
            return False  # Fig. 3 starts a sentence.
        count, initials = count + 1, initials + (role == rules.INITIAL)
        known, size = known + (role != rules.NAME), end - first
        start, end = first, first - 1 - _gap(text, first - 1, -1)
    if start > at or (start + size == at and size > _LONGEST_OPENING) or count - initials < 2:
        return False
    has_volume = look_back(text, start - _gap(text, start - 1, -1), classes)[0] == rules.DIGIT
    return ending == _SECTION_SIGN or has_volume or (count > 2 and known > 0)


@helper
def _row_end(text: Array, end: int, classes: Array, folds: Array, words: Array) -> tuple[int, int]:
    """Give the last full stop of the row that has one at `end`, and what follows the row."""
    for _ in range(_MOST_WORDS):
        following = end + 1 + _gap(text, end + 1, 1)
        kind = look(text, following, classes)[0]
        if kind == rules.UPPER:
            following = read_word(text, following, classes, folds, words)[3]
            if byte_at(text, following) == _DOT:
                end = following
                continue
            following += _gap(text, following, 1)  # As in Cal. Civ. Code § 1542.
        if following < len(text) and decode(text, following)[0] == _SECTION:
            return end, _SECTION_SIGN
        return end, _NUMBER if kind == rules.DIGIT else _NOTHING
    return end, _NOTHING


@helper
def _gap(text: Array, position: int, step: int) -> int:
    """Measure the space, or the `&` between two, that goes from `position` in one direction."""
    if byte_at(text, position) != _SPACE:
        return 0
    has_ampersand = byte_at(text, position + step) == _AMPERSAND
    return 3 if has_ampersand and byte_at(text, position + 2 * step) == _SPACE else 1


@helper
def _may_be_cited(role: int, flags: int) -> bool:
    """Tell whether a capitalized word can be part of one. A title or a first word cannot."""
    return role == rules.INITIAL or not (role == rules.LEADING or flags & rules.IS_STARTER)
