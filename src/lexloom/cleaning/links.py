"""Finding URLs and e-mail addresses: the very ones that the tokenizer would keep whole."""

from functools import cache

import numpy as np

from lexloom.cleaning.rewriting import suspects_in
from lexloom.core.compute.arrays import Array, lengths_of
from lexloom.core.compute.compiled import kernel, signed, unsigned
from lexloom.core.text.strings import Strings
from lexloom.segment.automaton import Automaton, built_in
from lexloom.segment.scanner import find_spans
from lexloom.segment.styles import EMAIL, URL, WORD

KINDS = {"url": 1, "email": 2}
_BLANK, _AT = b" @"
_SLASHES, _WWW = int.from_bytes(b"://"), int.from_bytes(b"www.")


def find_links(
    texts: Strings, urls: bool, emails: bool, automaton: Automaton | None = None
) -> Array | None:
    """Give the alternating starts and ends in `texts.data` of the kinds that are switched on."""
    spans = suspects_in(
        texts, lambda offsets, found: _find_suspects(texts.data, offsets, urls, emails, found), 2
    )
    if not len(spans):
        return None
    suspects = Strings.from_spans(texts.data, spans[:, 0], spans[:, 1])
    edges, kinds, offsets = find_spans(suspects, automaton or _automaton())
    edges += (spans[:, 0] - suspects.offsets[:-1]).repeat(2 * lengths_of(offsets))
    return edges.reshape(-1, 2)[np.array([False, urls, emails])[kinds]].ravel()  # type: ignore[no-any-return]


@cache
def _automaton() -> Automaton:
    # Words are matched too, so that no link starts inside one and none is scanned twice.
    return built_in(f"(?P<url>{URL})|(?P<email>{EMAIL})|{WORD}", KINDS)


@kernel
def _find_suspects(data: Array, offsets: Array, urls: bool, emails: bool, spans: Array) -> int:
    """Count the runs between spaces that hold "://", "www." or "@"; note as many as `spans` fits."""
    found = 0
    for row in range(len(offsets) - 1):
        position, end, latest = offsets[row], offsets[row + 1], 0
        while position < end:
            byte = signed(data[unsigned(position)])
            latest = latest << 8 | byte | 0x20  # In lower case.
            position += 1
            like_url = (latest & 0xFFFFFF == _SLASHES) | (latest & 0xFFFFFFFF == _WWW)
            if ((urls & like_url) | (emails & (byte == _AT))) and byte > _BLANK:
                start, latest = position - 1, 0
                while start > offsets[row] and data[start - 1] > _BLANK:
                    start -= 1
                while position < end and data[position] > _BLANK:
                    position += 1
                if found < len(spans):
                    spans[found, 0], spans[found, 1] = start, position
                found += 1
    return found
