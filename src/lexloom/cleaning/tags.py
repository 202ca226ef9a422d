"""What HTML's elements do to text and what its entities stand for, as tables for kernels."""

from functools import cache
from html import unescape
from html.entities import html5

import numpy as np

from lexloom.core.compute.arrays import Array, frozen
from lexloom.core.compute.compiled import helper, unsigned

# An element's traits. The lowest two bits are the gap around it.
NO_GAP, SPACE, LINE, PARAGRAPH = range(4)
GAP, BLOCK = 3, 2
KNOWN, VOID, BREAK, ROOT, PRE, UNSEEN, RAW, LITERAL, SCRIPT = (4 << bit for bit in range(9))
# Families of elements whose end tag may be left out, and of those that shield them.
PROSE, ITEM, LEAF, CELL, ROW, ROWS, HEADING, LIST, TABLE = (1 << bit for bit in range(11, 20))
ENDS = 20
"""Above this many bits are the families that an element's start tag ends."""

BASE, FINGERPRINT = 131, (1 << 55) - 1
CODE_BITS = 21

_INLINE = """a abbr acronym b bdi bdo big cite code data del dfn em font i ins kbd mark nobr q rb rp
rt ruby s samp small span strike strong sub sup time tt u var wbr"""
_LINES = "dd div dt figcaption li summary"
_PARAGRAPHS = """address article aside blockquote center details dl fieldset figure footer form h1
h2 h3 h4 h5 h6 header hr main menu nav ol p pre section table ul"""
_RAW = "iframe noembed noframes noscript script style title"
_TRAITS = {
    KNOWN: f"{_INLINE} body head html math svg tbody td tfoot th thead",
    KNOWN | LINE: "caption legend option tr",
    KNOWN | LINE | PROSE << ENDS: _LINES,
    KNOWN | PARAGRAPH | PROSE << ENDS: _PARAGRAPHS,
    KNOWN | VOID: "area base br col embed head hr img input link meta param source track wbr",
    KNOWN | UNSEEN: f"{_RAW} datalist rp rt template",
    BREAK: "br",
    ROOT | VOID: "body html",
    PRE: "pre",
    RAW: _RAW,  # Their content is not markup.
    LITERAL: "textarea xmp",  # Nor is theirs, but it shows.
    SCRIPT: "script",
    PROSE: "p",
    ITEM | ITEM << ENDS: "dd dt li",
    LEAF | LEAF << ENDS: "option rp rt",
    LEAF << ENDS: "optgroup rb",
    CELL | CELL << ENDS: "caption td th",
    ROW | (CELL | ROW) << ENDS: "tr",
    ROWS | (CELL | ROW | ROWS) << ENDS: "tbody tfoot thead",
    HEADING: "h1 h2 h3 h4 h5 h6",
    LIST: "button datalist dl menu object ol ruby select template ul",
    TABLE: "table",
}
# A browser knows more without their semicolon, and reads the "&copy" of "?a=1&copy=2" as ©.
_WITHOUT_SEMICOLON = ("amp", "gt", "lt", "nbsp", "quot")


@cache
def markup_tables() -> tuple[Array, Array, Array]:
    """Give the elements' traits, the entities' code points, and what `&#0;` to `&#159;` mean."""
    elements: dict[str, int] = {}
    for traits, names in _TRAITS.items():
        for name in names.split():
            elements[name] = elements.get(name, 0) | traits
    for name in elements.keys() - _INLINE.split():
        elements[name] |= 0 if elements[name] & BLOCK else SPACE
    entities = {
        name: sum(ord(character) << CODE_BITS * place for place, character in enumerate(text))
        for name, text in html5.items()
        if (name[-1] == ";" or name in _WITHOUT_SEMICOLON) and len(text.encode()) <= len(name) + 1
    }
    numbered = [ord(unescape(f"&#{code};") or chr(code)) for code in range(160)]
    return _hashed(elements), _hashed(entities), frozen(np.array(numbered, np.int64))


def _hashed(values: dict[str, int]) -> Array:
    slots = [0] * (8 << len(values).bit_length())
    for name, value in values.items():
        key = 0
        for byte in name.encode():
            key = key * BASE + byte & FINGERPRINT
        slot = slot_of(slots, key)  # type: ignore[arg-type]
        slots[slot : slot + 2] = key, value
    return frozen(np.array(slots, np.int64))


@helper
def slot_of(table: Array, key: int) -> int:
    """Give the place of a name's fingerprint, or the empty one for it. Its value comes next."""
    slot = 2 * key & len(table) - 1
    while table[unsigned(slot)] and table[unsigned(slot)] != key:
        slot = slot + 2 & len(table) - 1
    return slot
