"""The compiled pass that finds sentences. Nothing is remembered across a blank line."""

from lexloom.core.arrays import Array
from lexloom.core.compiled import helper, kernel, signed, unsigned
from lexloom.segment import sentence_rules as rules
from lexloom.segment.surroundings import (
    aside_end,
    bullet_end,
    byte_at,
    is_blank,
    list_marker,
    look,
    look_back,
    skip_space,
    smiley_end,
    survey_paragraph,
    tags_end,
    trim,
    word_after,
    word_before,
)

Tables = tuple[Array, Array, Array, Array, Array]

_TINY, _NARROWEST_WRAP, _WIDEST_WRAP = 20, 40, 135  # Lengths of lines, in characters.


@helper
def _next_candidate(text: Array, position: int, classes: Array) -> tuple[int, int, int]:
    """Give the class, start and end of the next character that needs a look."""
    while True:
        while position < len(text):
            byte = text[unsigned(position)]
            if byte >= 0x80 or classes[unsigned(byte)] >= rules.OPEN:
                break
            position += 1
        kind, following = look(text, position, classes)
        if kind >= rules.OPEN:
            return kind, position, following
        position = following


@helper
def _read_mark(text: Array, end: int, classes: Array) -> tuple[int, int]:
    """Give which of `MARKS` the run of stops at `end` is, and where it ends."""
    dots = 0
    spaced = exclaims = foreign = False
    while True:
        kind, following = look(text, end, classes)
        if kind == rules.SPACE:
            kind, following = look(text, following, classes)
            if (
                not rules.DOT <= kind <= rules.BANG
                or look(text, following, classes)[0] <= rules.DIGIT
            ):
                break
            spaced = True
        elif not rules.DOT <= kind <= rules.STOP:
            break
        dots += (kind == rules.DOT) + 3 * (kind == rules.DOTS)
        exclaims |= kind == rules.BANG
        foreign |= kind == rules.STOP
        end = following
    if foreign or exclaims:
        return rules.FOREIGN_STOP if foreign else rules.EXCLAMATION, end
    if dots == 1 or dots > 3:
        return rules.FULL_STOP if dots == 1 else rules.FOUR_DOTS, end
    return rules.SPACED_ELLIPSIS if spaced else rules.ELLIPSIS, end


@helper
def _read_closers(text: Array, end: int, classes: Array) -> tuple[int, bool]:
    """Pass the quotes, brackets, footnote numbers and smileys that belong to a mark."""
    closed = False
    while True:
        kind, following = look(text, end, classes)
        if kind in (rules.QUOTE, rules.CLOSE_QUOTE, rules.CLOSE):
            end, closed = following, True
            continue
        if kind == rules.OPEN:
            while look(text, following, classes)[0] == rules.DIGIT:
                following = look(text, following, classes)[1]
            if byte_at(text, following) == 0x5D:  # As in "It fell.[12]"
                end = following + 1
                continue
        position = following if kind == rules.SPACE else end
        kind, following = look(text, position, classes)
        if kind <= rules.DIGIT:
            return end, closed
        # French sets its closing quote off by a space.
        guillemet = following == position + 2 and byte_at(text, position + 1) == 0xBB
        if kind == rules.CLOSE_QUOTE or (kind == rules.QUOTE and guillemet):
            if look(text, following, classes)[0] <= rules.DIGIT:
                return end, closed
            end, closed = following, True
            continue
        following = smiley_end(text, position, classes)
        if following == position:
            return end, closed
        end = following


@helper
def _judge_mark(text: Array, start: int, at: int, casual: bool, tables: Tables) -> tuple[bool, int]:
    """Tell whether the mark or smiley `at` ends the sentence from `start`, and where it ends."""
    classes, folds, after_marks, _, words = tables
    mark, end = rules.SMILEY, smiley_end(text, at, classes)
    if end == at:
        mark, end = _read_mark(text, at, classes)
    bare_end = end
    end, closed = _read_closers(text, end, classes)
    following = skip_space(text, end, classes)[0]
    if following == len(text) or (at == start and mark != rules.FOREIGN_STOP):
        return False, end
    previous = look_back(text, at, classes)[0]
    if following == end:
        # With no space, only other scripts' marks end a sentence, and not inside a number.
        kind = look(text, end, classes)[0]
        if mark == rules.EXCLAMATION and previous == rules.CASELESS == kind:
            return _stands_alone(text, at), end
        if mark != rules.FOREIGN_STOP or kind == rules.COMMA or previous == rules.DIGIT == kind:
            return False, end
        if end > bare_end and byte_at(text, end - 1) in (0x9C, 0x98):  # A quote that opens.
            return True, end - 3
        # Japanese goes on after a quotation with the particle "to".
        quoted = byte_at(text, end) == 0xE3 and byte_at(text, end + 1) == 0x81
        return not (closed and quoted and byte_at(text, end + 2) in (0xA8, 0xA3)), end
    if previous == rules.OPEN:  # As in "[...]" and "(!)".
        return False, end
    before = word_before(text, at, classes, folds, words)[0]
    after = word_after(text, following, classes, folds, words)
    return after_marks[mark, before, after, signed(closed), signed(casual)], end


@helper
def _stands_alone(text: Array, at: int) -> bool:
    """Tell whether no URL can reach `at`: a space or the text's start comes before any slash."""
    for position in range(at - 1, at - 400, -1):
        byte = byte_at(text, position)
        if byte <= 0x20 or byte == 0x2F or byte == 0x2E:
            return byte <= 0x20
    return False


@helper
def _judge_line(
    text: Array, end: int, following: int, width: int, layout: int, item: int, tables: Tables
) -> bool:
    """Tell whether the single line break between `end` and `following` ends a sentence."""
    classes, folds, _, after_lines, words = tables
    length, position = 0, end
    while length <= _WIDEST_WRAP:
        kind, position = look_back(text, position, classes)
        if kind >= rules.NEWLINE:
            break
        length += 1
    needed, position = length, following  # The line's length had the next word been put on it.
    while needed <= _WIDEST_WRAP:
        kind, position = look(text, position, classes)
        needed += 1
        if is_blank(kind):
            break
    fill = rules.TINY_LINE if length < _TINY else rules.SHORT_LINE
    if length > _WIDEST_WRAP:
        fill = rules.LONG_LINE
    elif 4 * needed > 3 * min(width, 100) and (layout == rules.WRAPPED or needed > _NARROWEST_WRAP):
        fill = rules.FULL_LINE
    last = look_back(text, end, classes)[0]
    before, flags, start = word_before(text, end - (last == rules.DOT), classes, folds, words)
    ending = rules.BARE_END
    if last == rules.DOT:  # It ended nothing, so it is an abbreviation's.
        ending = rules.LINKED_END if layout != rules.ITEMS or before == rules.LEADING else ending
    elif flags & rules.IS_LINK and look(text, start, classes)[0] == rules.LOWER:
        ending = rules.LINKED_END
    elif last == rules.COMMA or last == rules.COLON:
        ending = rules.COLON_END if byte_at(text, end - 1) == 0x3A else rules.COMMA_END
    marker = bullet_end(text, following, classes)
    value = list_marker(text, marker, classes)[1]
    if marker > following or value:
        expected = value % 1000 == 1 or (item != 0 and value == max(item + 1, 0))
        if expected or fill != rules.FULL_LINE or ending == rules.COLON_END:
            return True
    return after_lines[ending, fill, layout, word_after(text, following, classes, folds, words)]


@helper
def _next_item(text: Array, start: int, at: int, item: int, classes: Array) -> int:
    """Give the start of the marker that follows `item` in its list, if it ends `at`, or 0."""
    for position in range(at - 1, max(at - 5, start), -1):
        if byte_at(text, position - 1) == 0x20:
            end, value = list_marker(text, position, classes)
            if value == item + 1 and end > at and look(text, end + 1, classes)[0] == rules.UPPER:
                return position
            break
    return 0


@helper
def _split(text: Array, base: int, found: int, tables: Tables, edges: Array) -> int:
    """Add one text's sentences to the `found` in `edges`, as positions from `base`."""
    classes = tables[0]
    start = paragraph = skip_space(text, signed(0), classes)[0]
    width = layout = item = 0  # `item` is the paragraph's last list marker, or -1 for a bullet.
    while start < len(text):
        opening = skip_space(text, tags_end(text, start, classes)[0], classes)[0]
        opening = opening if opening - start < 2 or text[opening - 1] == 0x3E else start
        bullet = bullet_end(text, opening, classes)
        position, value = list_marker(text, bullet, classes)
        item = value or (-1 if bullet > opening and not item else item)
        casual = look(text, position, classes)[0] == rules.LOWER
        body, aside, ends = position, 0, False
        end = position
        while not ends:
            kind, at, position = _next_candidate(text, position, classes)
            marker = _next_item(text, body + 1, at, item, classes) if item > 0 else 0
            if kind == rules.END or kind == rules.BULLET:
                end = trim(text, at, classes)
                ends = end > start
            elif kind == rules.NEWLINE:
                end = trim(text, at, classes)
                position, breaks = skip_space(text, at, classes)
                ends = breaks > 1 or position == len(text)
                if not ends:
                    if not width:
                        width, layout = survey_paragraph(text, paragraph, classes)
                    ends = _judge_line(text, end, position, width, layout, item, tables)
            elif kind == rules.OPEN:
                if at > body:
                    aside = aside_end(text, position, classes)
            elif marker:
                end, ends = trim(text, marker, classes), True
            elif kind == rules.ANGLE and byte_at(text, position) != 0x33:  # Not a heart.
                end, breaks = tags_end(text, at, classes)
                position = max(position, end)
                following = skip_space(text, position, classes)[0]
                ends = breaks + (look(text, following, classes)[0] != rules.LOWER) > 1
            elif kind >= rules.DOT or (kind != rules.CLOSE and smiley_end(text, at, classes) > at):
                ends, end = _judge_mark(text, body, at, casual, tables)
                position = end
                # Line-break tags stay with the sentence before them.
                tagged = tags_end(text, end + (byte_at(text, end) == 0x20), classes)[1]
                ends = ends and end > aside and not tagged
        if 2 * found < len(edges):
            edges[2 * found], edges[2 * found + 1] = base + start, base + end
        found += 1
        start, breaks = skip_space(text, end, classes)
        if breaks > 1:
            paragraph, width, item = start, 0, 0
    return found


@kernel
def find_boundaries(
    data: Array,
    pieces: Array,
    classes: Array,
    folds: Array,
    after_marks: Array,
    after_lines: Array,
    words: Array,
    edges: Array,
    counts: Array,
) -> int:
    """Split the texts that `pieces` marks in `data`; give the number of sentences.

    `edges` gets the start and end of as many as it has room for, and `counts` each text's number.
    """
    found, tables = signed(0), (classes, folds, after_marks, after_lines, words)
    for row in range(len(pieces) - 1):
        before, start = found, pieces[row]
        found = _split(data[start : pieces[row + 1]], start, found, tables, edges)
        counts[row] = found - before
    return found
