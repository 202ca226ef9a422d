"""How the sentiment model reads: its tokens, and what negation, contrast and names do to them.

Training runs this code too. A change here means training again.
"""

import re
from functools import cache

from lexloom.annotate.tag_features import look_up, mix
from lexloom.core.compute.arrays import Array
from lexloom.core.compute.compiled import helper, kernel, unsigned
from lexloom.language.folding import fold_word
from lexloom.segment import styles
from lexloom.segment.automaton import Automaton, built_in

STOP, PAUSE, NEGATION, CONTRAST, SUPPOSITION = 1, 2, 4, 8, 16
STRONGER, WEAKER, OPENS_NAME, CAPITAL = 32, 64, 128, 256
ROLE_BITS = 9
"""A word's code has its roles below its row in the model, which is 0 if it is unknown."""

ROLES = {
    STOP: ". ! ? … ; <br> <p> </p> <li> ¶",
    PAUSE: ", : ( ) — – because although though while",
    NEGATION: """not no never cannot nothing nobody none neither nor without hardly barely scarcely
        dont doesnt didnt isnt arent wasnt werent hasnt havent hadnt cant couldnt wont wouldnt
        shouldnt aint nt""",
    CONTRAST: "but however nevertheless nonetheless",
    SUPPOSITION: "if unless whether wish wished supposed hoped hoping expected expecting wanted",
    STRONGER: """very really so extremely absolutely totally completely incredibly utterly super
        truly highly most such deeply terribly""",
    WEAKER: "slightly somewhat bit little kinda fairly mildly",
    OPENS_NAME: "mr mrs ms dr mr. mrs. ms. dr. prof president senator",
}

SCOPE = 5
"""A negation reaches this many known words, and no further than its clause."""
BEFORE_CONTRAST, AFTER_CONTRAST, SUPPOSED, MORE, LESS = 0.45, 1.3, 0.4, 1.35, 0.7

ENDING = 30
"""A review's verdict comes last: words count half, and up to fully within about so many of the end."""

_TAG = r"</?[a-zA-Z]{1,10} ?/?>"
_TITLE = r"(?:Mrs?|Ms|Dr)\."
_LETTERS = rf"{styles.ALPHANUMERIC}(?:{styles.ALPHANUMERIC}|{styles.MARK}|\xad)*"
_WORD = f"{_LETTERS}(?:['’´`]{_LETTERS})*"  # A full stop with no space after it still ends a word.
_REPEATS = re.compile(r"(.)\1\1+")
_UNSPOKEN = dict.fromkeys([*b"'`", *map(ord, "’´ʼ\ufe0f"), *range(0x1F3FB, 0x1F400)])


@cache
def automaton() -> Automaton:
    """Cut out words, emoticons and emoji. Links and handles stay whole, and so have no weight."""
    alternatives = [
        styles.URL,
        styles.EMAIL,
        styles.MENTION,
        _TAG,
        _TITLE,
        styles.EMOTICON,
        _WORD,
    ]
    alternatives += [styles.EMOJI, styles.BLANK_LINE, styles.OTHER]
    return built_in("|".join(alternatives), {})


def plain(token: str) -> str:
    """Spell a token as the model's list does.

    >>> plain("Didn’t"), plain("SOOOO"), plain("<br />"), plain("👍🏽")
    ('didnt', 'soo', '<br>', '👍')
    """
    word = (token if token.isascii() else fold_word(token)).lower()
    if not (word.isalnum() and word.isascii()):
        if word.isspace():
            return "¶"
        is_tag = word[0] == "<" and word[-1] == ">"
        word = word.translate(_UNSPOKEN)
        word = word.removesuffix(">").rstrip(" /") + ">" if is_tag else word
    return _REPEATS.sub(r"\1\1", word) if _REPEATS.search(word) else word


@helper
def pair_key(before: int, slot: int) -> int:
    """Hash a word's slot with the row of the word before it."""
    return mix(mix(before, 0), slot)


@kernel
def weigh(
    codes: Array,
    ids: Array,
    offsets: Array,
    weights: Array,
    pairs: Array,
    slots: Array,
    values: Array,
    scales: Array,
    totals: Array,
) -> None:
    """Read the texts that `offsets` cuts `ids` into, and write each one's `totals`.

    Those are its sum, its number of known words and its strongest value. A token gets its slot
    (twice its row, and one more if it is negated), the value of that and of its pair, and the scale
    that its context gives that. `pairs` gives places in `weights`.
    """
    for text in range(len(offsets) - 1):
        first, end = offsets[text] - offsets[0], offsets[text + 1] - offsets[0]
        clause, before, scope, known, in_name, level, degree = first, 0, 0, 0, False, 1.0, 1.0
        is_supposed = is_inside = False
        for token in range(first, end):
            code = codes[unsigned(ids[unsigned(offsets[0] + token)])]
            # A name carries nothing, though it be Joy or Mr. Good.
            in_name = code & CAPITAL > 0 and (in_name or code & OPENS_NAME > 0)
            if code & CAPITAL and is_inside and token + 1 < end:  # As in "from Great Britain".
                in_name |= codes[unsigned(ids[unsigned(offsets[0] + token + 1)])] == CAPITAL
            is_inside = code >> ROLE_BITS > 0 and not code & (CAPITAL | NEGATION | STRONGER)
            row = 0 if in_name else code >> ROLE_BITS
            slot, value = 2 * row + (scope > 0 and row > 0), 0.0
            if code & (STOP | PAUSE | CONTRAST):
                slot, scope, is_supposed = 2 * row, 0, False
                if code & CONTRAST:
                    for earlier in range(clause, token):
                        scales[unsigned(earlier)] *= BEFORE_CONTRAST / level
                if code & (STOP | CONTRAST):
                    clause, level = token, AFTER_CONTRAST if code & CONTRAST else 1.0
            if row:
                value, known, scope = weights[unsigned(slot)], known + 1, max(scope - 1, 0)
                if before:
                    value += weights[unsigned(look_up(pairs, pair_key(before, slot)))]
            slots[unsigned(token)], values[unsigned(token)] = slot, value
            scales[unsigned(token)] = level * degree * (SUPPOSED if is_supposed else 1.0)
            is_supposed |= code & SUPPOSITION > 0
            scope = SCOPE if code & NEGATION else scope
            degree = MORE if code & STRONGER and not scope else LESS if code & WEAKER else 1.0
            before = row
        total, later, strongest = 0.0, 0, 0.0
        for token in range(end - 1, first - 1, -1):
            scales[unsigned(token)] *= 0.5 + 0.5 * ENDING / (ENDING + later)
            total += values[unsigned(token)] * scales[unsigned(token)]
            later += slots[unsigned(token)] > 0
            strongest = max(strongest, abs(values[unsigned(token)]))
        totals[text, 0], totals[text, 1], totals[text, 2] = total, known, strongest
