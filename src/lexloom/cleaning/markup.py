"""The visible text of HTML, in one compiled pass that builds no tree.

All that it keeps is a stack of the open elements. A row has the fingerprint of the name, the
element's traits, and those of it and all its ancestors together. Row 0 is the text itself.
"""

import numpy as np

from lexloom.cleaning import markup_syntax as syntax
from lexloom.cleaning import tags
from lexloom.cleaning.rewriting import shrink, text_start
from lexloom.core.compute.arrays import Array
from lexloom.core.compute.compiled import helper, kernel, signed, unsigned
from lexloom.core.text.strings import Strings

_DEEPEST = 512
_CLOSED_SLOTS = 4096
_NAME, _OWN, _INHERITED = range(3)
_TABLE_PARTS = tags.CELL | tags.ROW | tags.ROWS
_LESS, _AMPERSAND, _BLANK, _TAB, _NEWLINE, _RETURN = b"<& \t\n\r"
_IS_PLAIN = np.array([byte not in b"<&\n\r\0" for byte in range(256)])


def visible_texts(texts: Strings) -> Strings:
    """Give the text that a browser would show of each, with its spaces not yet tidied."""
    return shrink(texts, _rewrite, *tags.markup_tables(), np.empty((0, 5), np.int64))


def outlined(page: bytes) -> tuple[bytes, Array]:
    """Give one page's visible text, and a row for each tag, unless it is too deep to follow.

    A row has the tag's start and end in the page, its place in the text, the number of elements
    that are open after it, and whether it opened one.

    >>> outlined(b"a <b>c</b>")[1].tolist()
    [[2, 5, 2, 1, 1], [6, 10, 3, 0, 0]]
    """
    outline = np.zeros((page.count(b"<"), 5), np.int64)
    text = shrink(Strings.from_bytes([page]), _rewrite, *tags.markup_tables(), outline)
    is_followed = outline[:, 3].max(initial=0) < _DEEPEST // 2
    return text.data.tobytes(), outline[: np.count_nonzero(outline[:, 1]) * is_followed]


def _rewrite(*arrays: Array) -> int:
    stack, closed = np.empty((_DEEPEST, 3), np.int64), np.empty(_CLOSED_SLOTS, np.int64)
    return _write_texts(*arrays, stack, closed)  # type: ignore[call-arg]


def visible_text(text: str) -> str:
    """Do as `visible_texts` for one text.

    >>> visible_text("<h1>Tea &amp; cake</h1><script>go()</script>I <3 <b>it</b>").split()
    ['Tea', '&', 'cake', 'I', '<3', 'it']
    """
    return visible_texts(Strings.from_list([text]))[0]


@helper
def _end_elements(stack: Array, top: int, key: int, traits: int, closes: bool) -> tuple[int, int]:
    """Pop what a tag ends, outright or by implication; give the new top and the gap it leaves."""
    families = traits & tags.HEADING if closes else traits >> tags.ENDS
    shields = tags.TABLE
    if closes and not traits & tags.GAP:
        shields |= tags.BLOCK  # The paragraph of "<b><p>one</b> two" goes on.
    elif not closes and not traits & _TABLE_PARTS:
        shields |= tags.LIST
    place, new_top, gap, widest = top, top, 0, 0
    while place and (closes or stack[place, _INHERITED] & families):
        own = stack[place, _OWN]
        if own & tags.GAP > widest and not stack[place - 1, _INHERITED] & tags.UNSEEN:
            widest = own & tags.GAP
        if own & families or (closes and stack[place, _NAME] == key):
            new_top, gap = place - 1, widest
            if closes:
                break
        elif own & shields:
            break
        place -= 1
    return new_top, gap


@helper
def _follow_tag(
    stack: Array, top: int, gap: int, key: int, traits: int, closes: bool
) -> tuple[int, int]:
    """Open or close an element; give the new top and gap. Where gaps meet, the widest counts."""
    new_top, left = _end_elements(stack, top, key, traits, closes)
    inherited, around = stack[new_top, _INHERITED], traits & tags.GAP
    if traits & tags.BREAK:
        around = tags.PARAGRAPH if gap > tags.SPACE else tags.LINE
    elif closes and new_top == top < _DEEPEST - 1 and around and not traits & tags.PROSE:
        around = tags.SPACE  # A stray end tag still keeps words apart.
    gap = max(gap, left, 0 if inherited & tags.UNSEEN else around)
    # Inline elements that are never closed must leave room for the blocks.
    room = _DEEPEST - 1 if traits & tags.GAP else _DEEPEST // 2
    if closes or traits & tags.VOID or new_top >= room:
        return new_top, gap
    top = new_top + 1
    stack[top, _NAME], stack[top, _OWN], stack[top, _INHERITED] = key, traits, inherited | traits
    return top, gap


@helper
def _write_codes(codes: int, out: Array, written: int) -> int:
    """Write one or two packed code points as UTF-8; give the new end."""
    while codes:
        code, codes = codes & (1 << tags.CODE_BITS) - 1, codes >> tags.CODE_BITS
        more = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000)
        out[written] = (0xFF80 >> more & 0xFF if more else 0) | code >> 6 * more
        while more:
            more, written = more - 1, written + 1
            out[written] = 0x80 | code >> 6 * more & 0x3F
        written += 1
    return written


@kernel
def _write_texts(
    data: Array,
    offsets: Array,
    out: Array,
    sizes: Array,
    elements: Array,
    entities: Array,
    numbered: Array,
    outline: Array,
    stack: Array,
    closed: Array,
) -> int:
    """Do `visible_texts` for `shrink`. `stack` and `closed` are room to work in.

    The first tags are noted in `outline`, as far as it has rows.

    Line breaks in the source are spaces, except in <pre> and outside the blocks of a fragment,
    which is likely to be ordinary text with a few tags.
    """
    written = noted = signed(0)
    for row in range(len(sizes)):
        text, start = data[offsets[row] : offsets[row + 1]], written
        position = text_start(text)
        top = gap = markup_from = signed(0)
        end_tags, is_page, comments_end = -1, False, True
        lines_after_break = -1  # Counts from a <br> until the next tag.
        stack[0, _INHERITED] = 0
        while position < len(text):
            codes, end = signed(text[unsigned(position)]), position + 1
            if codes == _LESS and position >= markup_from:
                key, closes, name_end = syntax.read_name(text, position)
                traits = elements[unsigned(tags.slot_of(elements, key) + 1)] or tags.SPACE
                shape = syntax.tag_shape(text, name_end, closes) if key else syntax.NO_TAG
                is_comment = not key and syntax.reads(text, position, syntax.COMMENT)
                is_tag = shape == syntax.SURE or bool(shape and traits & tags.VOID)
                is_tag |= shape == syntax.BARE and traits & (tags.KNOWN | tags.UNSEEN) == tags.KNOWN
                # The end tags tell "<b and c>", "<grin>" and "use a <title> tag" from markup.
                if not is_tag and (shape or is_comment):
                    if end_tags < 0:
                        end_tags = syntax.note_end_tags(text, closed)
                    is_tag = bool(shape and closed[tags.slot_of(closed, key)]) or (
                        shape == syntax.BARE and traits & tags.KNOWN > 0 and end_tags > 0
                    )
                if is_tag:
                    tag_start = position
                    position, added = syntax.read_attributes(text, name_end)
                    traits |= added
                    top, gap = _follow_tag(stack, top, gap, key, traits, closes)
                    if noted < len(outline):
                        note, noted = outline[noted], noted + 1
                        note[0], note[1], note[2], note[3] = tag_start, position, written, top
                        note[4] = not (closes or traits & tags.VOID)
                    is_page |= traits & tags.ROOT > 0 and not closes
                    lines_after_break = 0 if traits & tags.BREAK else -1
                    if traits & (tags.RAW | tags.LITERAL) and not (closes or traits & tags.VOID):
                        markup_from = syntax.raw_end(text, position, key, traits & tags.SCRIPT > 0)
                        position = markup_from if traits & tags.RAW else position
                    continue
                skipped = position if key else syntax.declaration_end(text, position)
                if is_comment and comments_end:
                    skipped = syntax.comment_end(text, position)
                    if skipped > len(text) and not end_tags:
                        skipped, comments_end = position, False
                if skipped > position:
                    is_page |= syntax.reads(text, position, syntax.DOCTYPE)
                    position = skipped
                    continue
            elif codes == _AMPERSAND:
                codes, end = syntax.read_entity(text, position, entities, numbered)
            elif codes == _RETURN and end < len(text) and text[end] == _NEWLINE:
                end += 1
            inherited, is_line = stack[top, _INHERITED], codes in (_NEWLINE, _RETURN)
            keeps_lines = inherited & tags.PRE > 0 or not (is_page or inherited & tags.BLOCK)
            if is_line or not codes:
                codes = _NEWLINE if is_line and keeps_lines else _BLANK
            if gap > tags.SPACE and codes in (_BLANK, _TAB, _NEWLINE):
                lines_after_break += codes == _NEWLINE and lines_after_break >= 0
                gap = tags.PARAGRAPH if lines_after_break > 1 else gap
            elif not inherited & tags.UNSEEN:
                for _ in range(gap - (gap > tags.SPACE)):
                    out[written] = _BLANK if gap == tags.SPACE else _NEWLINE
                    written += 1
                gap = 0
                if text[unsigned(position)] < 0x80:
                    written, position = _write_codes(codes, out, written), end
                while position < len(text) and _IS_PLAIN[text[unsigned(position)]]:
                    out[unsigned(written)] = text[unsigned(position)]
                    written, position = written + 1, position + 1
                continue
            position = end
        sizes[row] = written - start
    return written
