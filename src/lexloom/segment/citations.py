"""Telling a citation, such as `Fed. R. Civ. P. 12`, whose abbreviations no list can hold."""

from lexloom.core.compute.arrays import Array
from lexloom.core.compute.compiled import helper
from lexloom.core.text.strings import decode
from lexloom.segment import sentence_rules as rules
from lexloom.segment.surroundings import byte_at, look, look_back, read_word, word_before

_DOT, _AMPERSAND = b".&"
_SECTION = ord("§")
_MOST_WORDS = _WIDEST_GAP = 8
_LONGEST_OPENING = 4  # A longer first word, such as Motion, rather ends the sentence before.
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
    count = initials = known = size = dots = 0
    start = end
    while count < 2 * _MOST_WORDS and byte_at(text, end) == _DOT:
        role, flags, first = word_before(text, end, classes, folds, words)
        if look(text, first, classes)[0] != rules.UPPER or not _may_be_cited(role, flags):
            break
        dots = read_word(text, first, classes, folds, words)[2] if role == rules.NAME else 0
        earlier = _past_gap(text, first, -1, classes) - 1
        is_label = role == rules.BEFORE_NUMBER and not flags & rules.IS_STARTER
        if count == 0 and earlier == at and is_label:
            return False  # Fig. 3 starts a sentence.
        count, initials = count + 1 + dots, initials + (role == rules.INITIAL)
        known, size = known + (role != rules.NAME or dots > 1), end - first
        start, end = first, earlier
    is_word = size > _LONGEST_OPENING and not dots
    if start > at or (is_word and start + size == at) or count - initials < 2:
        return False
    has_volume = look_back(text, _past_gap(text, start, -1, classes), classes)[0] == rules.DIGIT
    return ending == _SECTION_SIGN or (has_volume and not is_word) or (count > 2 and known > 0)


@helper
def _row_end(text: Array, end: int, classes: Array, folds: Array, words: Array) -> tuple[int, int]:
    """Give the last full stop of the row that has one at `end`, and what follows the row."""
    for _ in range(_MOST_WORDS):
        following = _past_gap(text, end + 1, 1, classes)
        kind = look(text, following, classes)[0]
        if kind == rules.UPPER:
            following = read_word(text, following, classes, folds, words)[3]
            if byte_at(text, following) == _DOT:
                end = following
                continue
            following = _past_gap(text, following, 1, classes)  # As in Cal. Civ. Code § 1542.
        if following < len(text) and decode(text, following)[0] == _SECTION:
            return end, _SECTION_SIGN
        return end, _NUMBER if kind == rules.DIGIT else _NOTHING
    return end, _NOTHING


@helper
def _past_gap(text: Array, position: int, step: int, classes: Array) -> int:
    """Go over white space, and any `&` in it, in one direction."""
    for _ in range(_WIDEST_GAP):
        kind, past = (
            look(text, position, classes) if step > 0 else look_back(text, position, classes)
        )
        is_ampersand = past != position and byte_at(text, min(past, position)) == _AMPERSAND
        if not (kind == rules.SPACE or kind == rules.NEWLINE or is_ampersand):
            break
        position = past
    return position


@helper
def _may_be_cited(role: int, flags: int) -> bool:
    """Tell whether a capitalized word can be part of one. A title or a first word cannot."""
    is_short = role == rules.INITIAL or role == rules.BEFORE_NUMBER
    return is_short or not (role == rules.LEADING or flags & rules.IS_STARTER)
