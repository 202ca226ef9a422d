"""Mending UTF-8 that was once read in another encoding, as in `cafÃ©`. ftfy does the work."""

from functools import cache

import numpy as np
import pyarrow.compute as pc

from lexloom.core.text.strings import Strings

# The encodings that ftfy tries, and the first bytes after which it restores a lost no-break space.
_ENCODINGS = "latin-1 cp1252 cp1251 cp1250 cp1253 cp1254 cp1257 iso-8859-2 macroman cp437"
_BEFORE_SPACE = b"\xc2\xc3\xc5\xce\xd0\xd9"


def mended(texts: Strings) -> Strings:
    """Mend each line of the texts that have what could be the start of a character's bytes."""
    if texts.is_ascii():
        return texts
    suspects = pc.match_substring_regex(texts.to_arrow(), _clues()).to_numpy(zero_copy_only=False)
    return texts.map_at(np.flatnonzero(suspects), _mend)


def _mend(text: str) -> str:
    from ftfy import fix_encoding

    return "\n".join(line if line.isascii() else fix_encoding(line) for line in text.split("\n"))


@cache
def _clues() -> str:
    clues = ["[\x80-\x9f]"]
    for encoding in _ENCODINGS.split():
        first, later, spaced = (
            bytes(codes).decode(encoding, "ignore")
            for codes in (range(0xC2, 0xF5), range(0x80, 0xC0), _BEFORE_SPACE)
        )
        clues.append(f"[{first}] ?[{later}\ufffd]|[{spaced}][ ?]")
    return "|".join(clues)
