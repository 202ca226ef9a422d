"""The compiled pass that finds sentences. Nothing is remembered across a blank line."""

from lexloom.core.compute.arrays import Array
from lexloom.core.compute.compiled import helper, kernel, signed, unsigned
from lexloom.core.text.strings import decode
from lexloom.segment import sentence_rules as rules
from lexloom.segment.citations import is_in_citation
from lexloom.segment.surroundings import (
    address_end,
    aside_end,
    bullet_end,
    byte_at,
    footnote_end,
    is_blank,
    list_marker,
    look,
    look_back,
    read_word,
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
_SPACE, _SLASH, _DOT, _COLON, _THREE, _COMMA, _GREATER = b" /.:3,>"
_LONGEST_CRY, _LONGEST_SIGN_OFF = 20, 17  # In bytes.
_AS_EMOJI = 0xFE0F
_INNER_STOPS = tuple(map(ord, "．﹒․։"))  # Numbers and words may hold these.
_OPENING_QUOTES = tuple(map(ord, "“‘"))
_QUOTING_PARTICLES = tuple(map(ord, "とっ"))  # Japanese goes on with these after a quotation.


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
        if kind >= rules.OPEN or kind == rules.DASH:  # The loop above passes hyphens.
            return kind, position, following
        position = following


@helper
def _read_mark(text: Array, end: int, classes: Array) -> tuple[int, int]:
    """Give which of `MARKS` stands at `end`, and where it ends: at `end` if there is none."""
    smiley = smiley_end(text, end, classes)
    if smiley > end:
        return rules.SMILEY, smiley
    kind, following = look(text, end, classes)
    if kind == rules.DASH:  # Speech breaks off at a dash between spaces.
        spaced = byte_at(text, end - 1) == _SPACE == byte_at(text, following)
        if spaced and look_back(text, end - 1, classes)[0] in (rules.LOWER, rules.DASH):
            return rules.PAUSE, following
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
        if end < len(text) and decode(text, end)[0] == _AS_EMOJI:
            end += 3
    if foreign or exclaims:
        return rules.FOREIGN_STOP if foreign else rules.EXCLAMATION, end
    if dots == 1 or dots > 3:
        return rules.FULL_STOP if dots == 1 else rules.FOUR_DOTS, end
    return rules.SPACED_ELLIPSIS if spaced else rules.ELLIPSIS, end


@helper
def _read_closers(text: Array, end: int, classes: Array) -> tuple[int, bool]:
    """Pass the quotes, brackets, footnotes and smileys after a mark; tell whether any closed."""
    closed = False
    while True:
        position = end + (byte_at(text, end) == _SPACE)
        position += 2 * (byte_at(text, position) == 0xC2 and byte_at(text, position + 1) == 0xA0)
        kind, following = look(text, position, classes)
        if kind == rules.QUOTE or kind == rules.CLOSE_QUOTE or kind == rules.CLOSE:
            # French sets its closing quote off by a space.
            closes = kind == rules.CLOSE_QUOTE or text[following - 1] == 0xBB
            if position > end and not (closes and look(text, following, classes)[0] > rules.DIGIT):
                return end, closed
            closed = True
        elif kind == rules.OPEN:
            following = footnote_end(text, position, position > end, classes)
        elif kind > rules.OPEN:
            following = smiley_end(text, position, classes)
        if kind < rules.QUOTE or kind == rules.OPEN_QUOTE or following == position:
            return end, closed
        end = following


@helper
def _judge_mark(text: Array, start: int, at: int, casual: bool, tables: Tables) -> tuple[bool, int]:
    """Tell whether the mark or smiley `at` ends the sentence from `start`, and where it ends."""
    classes, folds, after_marks, _, words = tables
    mark, bare_end = _read_mark(text, at, classes)
    if bare_end == at:
        return False, look(text, at, classes)[1]
    end, closed = _read_closers(text, bare_end, classes)
    following = skip_space(text, end, classes)[0]
    previous = look_back(text, at, classes)[0]
    # A mark ends nothing that has not begun, nor anything in "[...]" and "(!)".
    if following == len(text) or at == start or previous == rules.OPEN:
        return False, end
    if following == end:
        return _judge_unspaced(text, start, at, mark, bare_end, end, classes)
    before = word_before(text, at - (mark == rules.PAUSE), classes, folds, words)[0]
    after, word_end = word_after(text, following, classes, folds, words)
    # The tables of format 1 have no place for CITED.
    may_be_cited = mark == rules.FULL_STOP and end == at + 1 and after_marks.shape[1] > rules.CITED
    may_be_cited &= before == rules.NAME or before == rules.INITIAL or before == rules.BEFORE_NUMBER
    if may_be_cited and is_in_citation(text, at, classes, folds, words):
        before = rules.CITED
    if mark != rules.FULL_STOP and not casual:
        # A speaker goes on with the sentence, as in: "Why?" Ann asked. Why? said Ann.
        named = after == rules.SUBJECT or (closed and after in (rules.CAPITAL, rules.PRONOUN_I))
        verb = word_end + 1 if named and byte_at(text, word_end) == _SPACE else following
        if (named or after == rules.SMALL) and (
            read_word(text, verb, classes, folds, words)[0] & rules.IS_SPEECH
        ):
            after = rules.SEQUEL
        casual = at - start > _LONGEST_CRY
    return after_marks[mark, before, after, signed(closed), signed(casual)], end


@helper
def _judge_unspaced(
    text: Array, start: int, at: int, mark: int, bare_end: int, end: int, classes: Array
) -> tuple[bool, int]:
    """Do as `_judge_mark` where no space follows, as in Chinese and Japanese."""
    previous, kind = look_back(text, at, classes)[0], look(text, end, classes)[0]
    if mark == rules.EXCLAMATION and end == bare_end:
        glued = previous == rules.LOWER and kind == rules.UPPER
        fits = glued or previous == rules.CASELESS == kind
        return fits and _outside_url(text, start, at), end
    if mark != rules.FOREIGN_STOP or kind == rules.COMMA or kind == rules.COLON:
        return False, end
    if previous <= rules.DIGIT and kind <= rules.DIGIT and decode(text, at)[0] in _INNER_STOPS:
        return previous == rules.CASELESS and _is_ideograph(decode(text, end)[0]), end
    if end == bare_end:
        return True, end
    last = look_back(text, end, classes)[1]
    if decode(text, last)[0] in _OPENING_QUOTES:
        return True, last
    return decode(text, end)[0] not in _QUOTING_PARTICLES, end


@helper
def _is_ideograph(code: int) -> bool:
    return 0x3040 <= code < 0xA000


@helper
def _outside_url(text: Array, start: int, at: int) -> bool:
    """Tell whether a space or the sentence's `start` is nearer to `at` than any slash or dot."""
    for position in range(at - 1, at - 400, -1):
        byte = byte_at(text, position) if position >= start else 0
        if byte <= _SPACE or byte in (_SLASH, _DOT):
            return byte <= _SPACE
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
        ending = rules.COLON_END if byte_at(text, end - 1) == _COLON else rules.COMMA_END
    marker = bullet_end(text, following, classes)
    value = list_marker(text, marker, classes)[1]
    if marker > following or value:
        expected = value % 1000 == 1 or value == item + 1
        if expected or fill != rules.FULL_LINE or ending == rules.COLON_END:
            return True
    after = word_after(text, following, classes, folds, words)[0]
    return bool(after_lines[ending, fill, layout, after])


@helper
def _next_item(text: Array, start: int, at: int, item: int, tables: Tables) -> int:
    """Give the start of the marker that follows `item` in its list, if it ends `at`, or 0."""
    classes, folds, _, _, words = tables
    for position in range(at - 1, max(at - 5, start), -1):
        if byte_at(text, position - 1) == _SPACE:
            end, value = list_marker(text, position, classes)
            if value == item + 1 and end > at and look(text, end + 1, classes)[0] == rules.UPPER:
                # "Go to 2. Then" and "see fig 2. Then" name a number.
                flags = word_before(text, position - 1, classes, folds, words)[1]
                return 0 if flags & (rules.IS_LINK | rules.ROLE) else position
            break
    return 0


@helper
def _read_opening(text: Array, start: int, classes: Array) -> tuple[int, int]:
    """Pass the tags, bullet and list marker that open a sentence; give the marker's value too."""
    return list_marker(text, bullet_end(text, tags_end(text, start, classes)[0], classes), classes)


@helper
def _judge_address(text: Array, at: int, tables: Tables) -> tuple[bool, int]:
    """Do as `_judge_mark` for an address, after which writers often leave the full stop out."""
    classes, folds, _, _, words = tables
    end = address_end(text, at, classes)
    if byte_at(text, end) != _SPACE or look_back(text, at, classes)[0] > rules.DIGIT:
        return False, end
    after = word_after(text, end + 1, classes, folds, words)[0]
    bracketed = text[end - 1] == _GREATER and after in (rules.CAPITAL, rules.NUMBER)
    return bracketed or after == rules.STARTER, end


@helper
def _sign_off_end(text: Array, start: int, tables: Tables) -> int:
    """Give the end of a closing such as "Kind regards," at `start` if a name follows, or 0."""
    classes, folds, _, _, words = tables
    for comma in range(start, min(start + _LONGEST_SIGN_OFF, len(text) - 2)):
        byte = text[unsigned(comma)]
        if byte == _COMMA and text[comma + 1] == _SPACE:
            closes = word_before(text, comma, classes, folds, words)[0] == rules.SIGN_OFF
            name = word_after(text, comma + 2, classes, folds, words)[0] == rules.CAPITAL
            # "At best, Ann" and "He wishes, Ann" close nothing.
            usual = read_word(text, start, classes, folds, words)[0] & rules.IS_STARTER
            return comma + 1 if closes and name and not usual else 0
        if byte >= 0x80 or classes[unsigned(byte)] > rules.SPACE:
            break
    return 0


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
    found, tables = 0, (classes, folds, after_marks, after_lines, words)
    for row in range(len(pieces) - 1):
        text, before = data[pieces[row] : pieces[row + 1]], found
        start = paragraph = skip_space(text, signed(0), classes)[0]
        width = layout = item = signed(0)  # `item` is the value of the last list marker.
        while start < len(text):
            body, value = _read_opening(text, start, classes)
            item, casual = value or item, look(text, body, classes)[0] == rules.LOWER
            end = _sign_off_end(text, body, tables)
            position, aside, ends = body, 0, end > 0
            while not ends:
                kind, at, position = _next_candidate(text, position, classes)
                marker = _next_item(text, body, at, value, tables) if value else 0
                if kind == rules.END or kind == rules.BULLET or marker:
                    end = trim(text, marker or at, classes)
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
                    aside = aside_end(text, position, classes) if at > body else 0
                elif kind == rules.ANGLE and byte_at(text, position) != _THREE:  # Not a heart.
                    end, breaks = tags_end(text, at, classes)
                    position = max(position, end)
                    following = skip_space(text, position, classes)[0]
                    ends = breaks + (look(text, following, classes)[0] != rules.LOWER) > 1
                elif kind != rules.CLOSE:
                    slashes = byte_at(text, at + 1) == _SLASH == byte_at(text, at + 2)
                    if kind == rules.AT_SIGN or (kind == rules.COLON and slashes):
                        ends, end = _judge_address(text, at, tables)
                    else:
                        ends, end = _judge_mark(text, body, at, casual, tables)
                    position = end
                    if ends:  # Unless it is in brackets, or line-break tags are to join it.
                        tag = end + (byte_at(text, end) == _SPACE)
                        ends = end > aside and not tags_end(text, tag, classes)[1]
            if 2 * found < len(edges):
                edges[2 * found], edges[2 * found + 1] = pieces[row] + start, pieces[row] + end
            found += 1
            start, breaks = skip_space(text, end, classes)
            if breaks > 1:
                paragraph, width, item = start, 0, 0
        counts[row] = found - before
    return found
