"""Spelling tokens without the differences that no reader sees, or takes for another word.

This is less than NFKC, which also makes `x2` of `x²`, `1⁄2` of `½` and `TM` of `™`.
"""

import unicodedata

import regex

from lexloom.core.text.characters import MAY_COMPOSE, map_having
from lexloom.core.text.normalizing import normalized
from lexloom.core.text.strings import Strings

_JOINERS, _SELECTORS = r"\u200c\u200d", r"\ufe0e\ufe0f"
# Hangul's fillers, Mongolian's selectors and the tags of flags are part of a spelling.
_INVISIBLE = (
    r"[\p{Default_Ignorable_Code_Point}"
    rf"--[\p{{L}}\u180b-\u180f\U000e0020-\U000e007f{_JOINERS}{_SELECTORS}]]"
)
_TATWEEL = r"\u0640"
_NEVER_JOINED = r"[\p{Latin}\p{Greek}\p{Cyrillic}\p{Han}\p{Hangul}\p{Nd}]"
_UNSEEN = "|".join(
    [
        rf"[{_INVISIBLE}{_TATWEEL}]",
        # Joiners spell words in Persian and Indic scripts, and join emoji.
        rf"(?<={_NEVER_JOINED})[{_JOINERS}{_SELECTORS}]+(?!\u20e3)|(?<=\u200c)\u200c|\u200c$",
        # Below U+2600 a selector makes an emoji of a sign, such as ©.
        rf"(?<=^[^\x00-\u25ff])[{_SELECTORS}]$",
    ]
)
_LETTER_SHAPES = (
    r"[\ufb00-\ufb17ĲĳĿŀſµ\u01c4-\u01cc\u01f1-\u01f3"  # Ligatures and the like.
    r"\u2f00-\u2fd5\uff66-\uff9f"  # Radicals that stand for ideographs; narrow katakana.
    r"[[\p{dt=Initial}\p{dt=Medial}\p{dt=Final}\p{dt=Isolated}]"  # Arabic, but no whole phrases.
    r"--[\ufc5e-\ufc63\ufdfa-\ufdfc\ufe70-\ufe7f]]"
    r"[\p{dt=Font}--\p{Block=Letterlike_Symbols}]]"
)
_WIDE, _HYPHENS = r"[\uff01-\uff5e]", "\u2010\u2011"
# ℝ and ℓ are signs, but they also fill the gaps in the bold and italic alphabets.
_STYLED = r"(?<=\p{L})\p{dt=Font}|\p{dt=Font}(?=\p{L})"
_MAY_FOLD = (
    rf"[{_INVISIBLE}{_TATWEEL}{_JOINERS}{_SELECTORS}{_LETTER_SHAPES}{_WIDE}{_HYPHENS}\p{{dt=Font}}]"
)

_may_fold = regex.compile(_MAY_FOLD, regex.V1).search
_has_letter_or_digit = regex.compile(r"[\p{L}\p{N}\p{Radical}]").search
_unseen = regex.compile(_UNSEEN, regex.V1)
_reshaped = regex.compile(f"{_LETTER_SHAPES}|{_WIDE}|[{_HYPHENS}]|{_STYLED}", regex.V1)


def fold_word(token: str) -> str:
    """Give a token's plain, composed form. Punctuation that stands alone keeps its width.

    >>> [fold_word(token) for token in ("ﬁ\\xadnal", "ＵＳＢ", "x²", "，")]
    ['final', 'USB', 'x²', '，']
    """
    if token.isascii():
        return token
    if _may_fold(token):
        if is_word := _has_letter_or_digit(token):
            token = _reshaped.sub(_plain_shape, token)
        seen = _unseen.sub("", normalized(token))
        token = seen if seen and (not is_word or _has_letter_or_digit(seen)) else token
    return normalized(token)


def fold(tokens: Strings) -> Strings:
    """Fold many tokens."""
    return map_having(tokens, f"[{MAY_COMPOSE}{_MAY_FOLD}]", fold_word)


def _plain_shape(match: regex.Match[str]) -> str:
    return "-" if match[0] in _HYPHENS else unicodedata.normalize("NFKC", match[0])
