"""Removing accents from Latin and Greek letters, and stress marks from Cyrillic vowels.

In other scripts a mark is a vowel, a tone or part of a letter, and it stays.
"""

import re
import unicodedata
from functools import cache

import numpy as np

from lexloom.cleaning.rewriting import shrink
from lexloom.core.compute.arrays import Array, frozen
from lexloom.core.compute.compiled import kernel, signed, unsigned
from lexloom.core.text.characters import character_table
from lexloom.core.text.strings import Strings, decode

# What a character is to its neighbours. It loses a mark whose role shares a bit with its own.
_ANY_ACCENT, _STRESS, _IS_MARK = 1, 2, 4
_ROLE_BITS = 3
_PLANE = 0x10000
_ACUTE = 0x301
_CYRILLIC_VOWELS = "аеёиоуыэюяєії"
_STROKED = re.compile(r"LATIN (CAPITAL|SMALL) LETTER ([A-Z]) WITH (?:STROKE|MIDDLE DOT)")

# Points and vowel marks that Hebrew and Arabic mostly leave out, and joiners, which typists do.
_OPTIONAL = r"[[\p{Mn}&&[\u0300-\u036f\u0591-\u06ed\u1ab0-\u1aff\u1dc0-\u1dff]]\u200c\u200d]"
_TYPED_AS = dict(zip("ßæœðþıёأإآٱ", ["ss", "ae", "oe", "d", "th", *"iеاااا"], strict=True))
ANY_ACCENT = (
    rf"[[\p{{Latin}}--[A-Za-z]][\p{{Greek}}&&\p{{dt=Canonical}}]Ё{''.join(_TYPED_AS)}{_OPTIONAL}]"
)
"""Holds every character that `unaccented` changes, in either case."""


def strip_accents(texts: Strings) -> Strings:
    """Remove accents, whether they are composed with their letters or follow them."""
    return texts if texts.is_ascii() else shrink(texts, _strip, _table())


def unaccented(word: str) -> str:
    """Spell a lower-case word as one who is in a hurry types it. This goes beyond `strip_accents`.

    >>> unaccented("smørrebrød"), unaccented("straße"), unaccented("שָׁלוֹם")
    ('smorrebrod', 'strasse', 'שלום')
    """
    return word if word.isascii() else word.translate(_hurried())


@cache
def _hurried() -> dict[int, str]:
    marks, every = character_table(_OPTIONAL), np.flatnonzero(character_table(ANY_ACCENT)).tolist()
    bare = {code: "" if marks[code] else _bare(chr(code)) for code in every}
    return {code: _TYPED_AS.get(chr(code)) or _TYPED_AS.get(it, it) for code, it in bare.items()}


def _bare(letter: str) -> str:
    base = unicodedata.normalize("NFD", letter)[0]
    if stroked := _STROKED.fullmatch(unicodedata.name(base, "")):  # ø and ł do not decompose.
        return stroked[2] if stroked[1] == "CAPITAL" else stroked[2].lower()
    return base


@cache
def _table() -> Array:
    """Give each code point's role, and above it the UTF-8 bytes that replace it, if any."""
    table = np.zeros(_PLANE + 1, np.int32)  # The last entry stands for the higher planes.
    letters = character_table(r"[[\p{Latin}\p{Greek}]&&\p{L}]")[:_PLANE]
    for code in np.flatnonzero(letters).tolist():
        bare = _bare(chr(code))
        spelling = 0 if bare == chr(code) else int.from_bytes(bare.encode(), "little")
        table[code] = spelling << _ROLE_BITS | _ANY_ACCENT
    table[list(map(ord, _CYRILLIC_VOWELS + _CYRILLIC_VOWELS.upper()))] = _STRESS
    table[0x300:0x370] = table[0x1AB0:0x1B00] = table[0x1DC0:0x1E00] = _IS_MARK | _ANY_ACCENT
    table[_ACUTE] |= _STRESS
    return frozen(table)


@kernel
def _strip(data: Array, offsets: Array, out: Array, sizes: Array, table: Array) -> int:
    """Do `strip_accents` for `shrink`. No spelling in `table` is longer than its letter."""
    written = 0
    for row in range(len(sizes)):
        position, end, start, base = offsets[row], offsets[row + 1], written, 0
        while position < end:
            if data[unsigned(position)] < 0x80:
                while position < end and data[unsigned(position)] < 0x80:
                    out[unsigned(written)] = data[unsigned(position)]
                    position, written = position + 1, written + 1
                base = signed(table[data[position - 1]])
                continue
            code, size = decode(data, position)
            entry = signed(table[min(code, _PLANE)])
            spelling = entry >> _ROLE_BITS
            if not entry & _IS_MARK:
                base = entry
            if not spelling and not (entry & _IS_MARK and entry & base):
                for step in range(size):
                    out[unsigned(written + step)] = data[unsigned(position + step)]
                written += size
            while spelling:
                out[unsigned(written)] = spelling & 0xFF
                written, spelling = written + 1, spelling >> 8
            position += size
        sizes[row] = written - start
    return written
