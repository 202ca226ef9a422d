"""What is known about the ends of sentences: kinds of characters and words, and the rules.

`boundaries.py` describes each place where a sentence might end by a few small numbers. The rules
here are plain functions of those numbers, and it reads their answers from a table.
"""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from importlib.resources import files
from itertools import product, starmap
from unicodedata import normalize

import numpy as np

from lexloom.core.compute.arrays import Array, frozen
from lexloom.core.messages.errors import InputError
from lexloom.core.text.characters import CODE_POINTS, unicode_ranges
from lexloom.language.codes import language_code

# Classes of characters. The order matters: those up to DIGIT make words, those from DASH to OPEN
# may open a sentence, and those from OPEN on may end one or change how it ends.
LOWER, UPPER, CASELESS, DIGIT, SYMBOL, SPACE, COMMA = range(7)
DASH, QUOTE, OPEN_QUOTE, CLOSE_QUOTE, OPEN, CLOSE, COLON, ANGLE, BULLET, EMOJI = range(7, 17)
AT_SIGN, DOT, DOTS, BANG, STOP, NEWLINE, END = range(17, 24)

# The mark that might end a sentence.
MARKS = range(8)
FULL_STOP, EXCLAMATION, ELLIPSIS, SPACED_ELLIPSIS, FOUR_DOTS, FOREIGN_STOP, SMILEY, PAUSE = MARKS
# The word before it, such as: rain, Mr, etc, no, 3 in German, regards, J, p, tbd, Yahoo, Civ.
BEFORES = range(11)
PLAIN, LEADING, ABBREVIATION, BEFORE_NUMBER, ORDINAL, SIGN_OFF = BEFORES[:6]
INITIAL, LETTER, SHORT, NAME, CITED = BEFORES[6:]
# What comes after it, such as: The, Paris, I, we, rain, 12, $, "(Smith", a comma.
AFTERS = range(9)
STARTER, CAPITAL, PRONOUN_I, SUBJECT, SMALL, NUMBER, OTHER, ASIDE, SEQUEL = AFTERS
# How a line ends, and how long it is: a full line had no room for the next word.
BARE_END, LINKED_END, COMMA_END, COLON_END = LINE_ENDS = range(4)
TINY_LINE, SHORT_LINE, FULL_LINE, LONG_LINE = FILLS = range(4)
# A paragraph has no stops, or begins in lower case, or has stops, or also a line in lower case.
ITEMS, CASUAL, PUNCTUATED, WRAPPED = LAYOUTS = range(4)

# A listed word has one of the first six `BEFORES` in its low bits, and these flags.
ROLE, IS_STARTER, IS_SUBJECT, IS_LINK, IS_SPEECH, NEEDS_CAPITAL = 7, 8, 16, 32, 64, 128
LONGEST_WORD = 32
FOLDED = 0x600
"""Words are compared without case up to this code point: Latin, Greek, Cyrillic and Armenian."""
MULTIPLIER, FINGERPRINT = 0x2545F4914F6CDD1D, (1 << 55) - 1

_FOLDER = files("lexloom.segment") / "data" / "sentences"
_SECTIONS = {
    "leading": LEADING,
    "abbreviations": ABBREVIATION,
    "before numbers": BEFORE_NUMBER,
    "sign-offs": SIGN_OFF,
    "starters": IS_STARTER,
    "subjects": IS_STARTER | IS_SUBJECT,
    "links": IS_LINK,
    "speech": IS_SPEECH,
}
_DOTTED_ORDINALS = {
    "cs", "da", "de", "et", "fi", "hr", "hu", "is", "lv", "no", "pl", "sk", "sl", "sr", "tr",
}  # fmt: skip
_CLASSES = {
    CASELESS: r"[\p{L}\p{M}°]",
    LOWER: r"\p{Ll}",
    UPPER: r"[\p{Lu}\p{Lt}]",
    DIGIT: r"\p{Nd}",
    EMOJI: r"[[\p{Extended_Pictographic}\p{Emoji_Modifier}\p{RI}\U000e0020-\U000e007f]--[©®™‼⁉]]",
    STOP: r"[\p{Sentence_Terminal}།\u037e]",
}
_LISTED = {
    # U+0085 is far more often a wrongly decoded ellipsis than a line's end.
    SPACE: " \t\x1f\x85\xa0\u1680\u202f\u205f\u3000" + "".join(map(chr, range(0x2000, 0x200B))),
    NEWLINE: "\n\r\v\f\x1c\x1d\x1e\u2028\u2029",
    COMMA: ",，、،；",
    DASH: "-–—―",
    # These may stand at either end of a sentence, as may emphasis and invisible marks.
    QUOTE: "\"'“‘«»‹›_*\u200b\u200e\u200f\ufeff",
    OPEN_QUOTE: "„‚`¿¡「『《〈",
    CLOSE_QUOTE: "”’」』》〉",
    OPEN: "([{（【",
    CLOSE: ")]}）】",
    COLON: ":;",
    ANGLE: "<",
    AT_SIGN: "@",
    BULLET: "•‣⁃◦●",
    DOT: ".",
    DOTS: "…",
    BANG: "!?‼⁉‽⁇⁈",
}


def mark_ends_sentence(mark: int, before: int, after: int, closed: bool, casual: bool) -> bool:
    """Judge a mark that white space follows.

    `closed`: a quote or a bracket closes after the mark. `casual`: lower case may start a sentence,
    because this one began so, or is too long to be a cry such as "Ah!".
    """
    small = after in (SUBJECT, SMALL)
    if after == SEQUEL:
        return False
    if mark == FOREIGN_STOP:
        return not (closed and small)
    if mark == SMILEY:
        return after in (STARTER, PRONOUN_I)
    if mark == PAUSE:
        return after == STARTER and before != NAME
    if mark == SPACED_ELLIPSIS:
        return after == STARTER
    if mark == ELLIPSIS:
        return after in (STARTER, CAPITAL, PRONOUN_I)
    if mark == FOUR_DOTS:
        return not small
    if closed and (small or after == ASIDE):
        return False
    if mark == EXCLAMATION:
        if before == NAME:
            return after in (STARTER, CAPITAL, PRONOUN_I)
        return not small or casual or after == SUBJECT
    if closed:
        return before in (PLAIN, SHORT, NAME, SIGN_OFF) or after != NUMBER
    if before in (LEADING, CITED):
        return False
    if before in (ABBREVIATION, INITIAL, LETTER, ORDINAL):
        return after in (STARTER, PRONOUN_I) or (casual and after == SUBJECT)
    if before == BEFORE_NUMBER and after == NUMBER:
        return False
    # A short word before lower case is more often an abbreviation that no list holds.
    return before != SHORT or casual or after != SMALL


def line_ends_sentence(ending: int, fill: int, layout: int, after: int) -> bool:
    """Judge a single line break that has no mark before it and no list item after it."""
    small = after in (SUBJECT, SMALL)
    if ending == LINKED_END or after == SEQUEL:
        return False
    if ending == COMMA_END:
        return fill == TINY_LINE and not small  # The greeting of a letter.
    if fill == FULL_LINE:
        return not small and (layout == ITEMS or (layout == PUNCTUATED and after == STARTER))
    return not small or layout in (ITEMS, CASUAL) or ending == COLON_END


@cache
def tables() -> tuple[Array, Array, Array, Array]:
    """Give each character's class and lower case, and the answers of the two rules."""
    classes = np.full(CODE_POINTS, SYMBOL, np.uint8)
    for kind, expression in _CLASSES.items():
        for first, last in unicode_ranges(expression).reshape(-1, 2).tolist():
            classes[first:last] = kind
    for kind, characters in _LISTED.items():
        classes[list(map(ord, characters))] = kind
    folds = np.array([_fold(chr(code)) for code in range(FOLDED)], np.uint16)
    marks = (MARKS, BEFORES, AFTERS, (False, True), (False, True))
    lines = (LINE_ENDS, FILLS, LAYOUTS, AFTERS)
    after_marks, after_lines = (
        np.fromiter(starmap(rule, product(*cases)), bool).reshape(tuple(map(len, cases)))
        for rule, cases in ((mark_ends_sentence, marks), (line_ends_sentence, lines))
    )
    return frozen(classes), frozen(folds), frozen(after_marks), frozen(after_lines)


@cache
def tables_without_citations() -> tuple[Array, Array, Array, Array]:
    """Give the tables by which the saved taggers of format 1 cut."""
    classes, folds, after_marks, after_lines = tables()
    return classes, folds, frozen(np.ascontiguousarray(after_marks[:, :CITED])), after_lines


@lru_cache(32)
def word_table(language: str, abbreviations: tuple[str, ...]) -> Array:
    """Give a hash table whose slots hold a word's fingerprint above eight bits of flags."""
    code = language_code(language)
    words: dict[int, int] = {}
    for word, flags in listed_words(code):
        key = _fingerprint(word)
        words[key] = words.get(key, 0) | flags | NEEDS_CAPITAL * word[0].isupper()
    if code in _DOTTED_ORDINALS:
        words |= {_fingerprint(str(number)): ORDINAL for number in range(1, 201)}
    for key in map(_fingerprint, _dotted_parts(abbreviations)):
        flags = words.get(key, 0) & ~NEEDS_CAPITAL
        words[key] = flags if flags & ROLE == LEADING else flags & ~ROLE | ABBREVIATION
    slots = [0] * (8 << len(words).bit_length())
    for key, flags in words.items():
        slot = key >> 24
        while slots[slot := slot % len(slots)]:
            slot += 1
        slots[slot] = key << 8 | flags
    return frozen(np.array(slots, np.int64))


def listed_words(code: str) -> Iterator[tuple[str, int]]:
    """Read a language's lists. One that has none borrows English's, for "Dr." and "etc."."""
    file = _FOLDER / f"{code}.txt"
    text = (file if file.is_file() else _FOLDER / "en.txt").read_text("utf-8")
    for name, words in re.findall(r"\[(.+)\]([^[]*)", text):
        yield from ((word, _SECTIONS[name]) for word in words.split())


def _dotted_parts(abbreviations: tuple[str, ...]) -> Iterator[str]:
    """Give each word that a full stop follows, so "Dipl.-Ing" gives "Dipl" and "Ing"."""
    classes = tables()[0]
    for given in abbreviations:
        for text in (normalize("NFC", given.strip()), normalize("NFD", given.strip())):
            kept = "".join(c if c == "." or classes[ord(c)] <= DIGIT else " " for c in text)
            parts = [part.strip(".") for part in f"{kept}.".split() if part.endswith(".")]
            if not any(parts) or max(map(len, parts)) >= LONGEST_WORD:
                raise InputError(
                    f"{given!r} cannot be an abbreviation. "
                    f'Give a word of fewer than {LONGEST_WORD} letters, such as "approx."'
                )
            yield from filter(None, parts)


def _fold(character: str) -> int:
    lower = ord(character.lower().replace("ς", "σ")[0])
    return lower if max(lower, ord(character)) < FOLDED else ord(character)


def _fingerprint(word: str) -> int:
    key = 0
    for character in word:
        key = (key + _fold(character)) * MULTIPLIER & FINGERPRINT
    return key
