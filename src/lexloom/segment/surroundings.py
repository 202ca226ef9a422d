"""Compiled helpers that describe what stands around a position, in `sentence_rules.py`'s terms.

`text` is one text's valid UTF-8. Each helper reads a bounded stretch, or one that its caller
then moves past, which keeps the whole pass linear.
"""

from lexloom.core.compute.arrays import Array
from lexloom.core.compute.compiled import helper, signed, unsigned
from lexloom.core.text.strings import decode
from lexloom.segment import sentence_rules as rules

_LOOK = 12  # The most quotes, brackets and spaces to look past.
_LONGEST_ASIDE, _LONGEST_FOOTNOTE = 200, 24
_ZERO, _SMALL_A, _CASE_BIT = ord("0"), ord("a"), 32
_JOINERS = tuple(map(ord, "'’`´/"))  # The last letter of "don't" or "km/h" is no initial.
_MOUTHS = tuple(b")(DPpO/|]*")
_LESS, _GREATER, _ROUND, _ROUND_END, _SQUARE, _SQUARE_END = b"<>()[]"
_SPACE, _RETURN, _LINE_FEED, _HYPHEN, _SLASH, _STAR, _APOSTROPHE = b" \r\n-/*'"
_EMOJI_GLUE = (0x200D, 0xFE0F)
_BREAK_TAGS = tuple(
    int.from_bytes(name) for name in b"br p li ul ol div tr hr h1 h2 h3 h4 h5 h6".split()
)


@helper
def byte_at(text: Array, position: int) -> int:
    """Give a byte, or 0 outside the text."""
    return signed(text[unsigned(position)]) if 0 <= position < len(text) else 0


@helper
def look(text: Array, position: int, classes: Array) -> tuple[int, int]:
    """Give the class of the character at `position`, and where the next one starts."""
    if position >= len(text):
        return rules.END, position
    code, size = decode(text, position)
    return signed(classes[unsigned(code)]), position + size


@helper
def look_back(text: Array, position: int, classes: Array) -> tuple[int, int]:
    """Give the class of the character before `position`, and where it starts."""
    if position <= 0:
        return rules.END, position
    position -= 1
    while text[unsigned(position)] & 0xC0 == 0x80:
        position -= 1
    return look(text, position, classes)[0], position


@helper
def is_blank(kind: int) -> bool:
    """Tell whether a class is white space or the text's edge."""
    return kind == rules.SPACE or kind >= rules.NEWLINE


@helper
def skip_space(text: Array, position: int, classes: Array) -> tuple[int, int]:
    """Give the end of the white space at `position`, and the number of line breaks in it."""
    breaks = 0
    while True:
        kind, following = look(text, position, classes)
        if kind == rules.NEWLINE:
            # Carriage returns before a line feed add nothing, and U+2029 ends a paragraph.
            last = text[unsigned(following - 1)]
            doubled = (
                byte_at(text, following) == _RETURN and byte_at(text, following + 1) == _LINE_FEED
            )
            if last != _RETURN or not (doubled or byte_at(text, following) == _LINE_FEED):
                breaks += 1 + (last == 0xA9)
        elif kind != rules.SPACE:
            return position, breaks
        position = following


@helper
def trim(text: Array, position: int, classes: Array) -> int:
    """Give the start of the white space before `position`."""
    while True:
        kind, previous = look_back(text, position, classes)
        if kind != rules.SPACE and kind != rules.NEWLINE:
            return position
        position = previous


@helper
def read_word(
    text: Array, position: int, classes: Array, folds: Array, words: Array
) -> tuple[int, int, int, int]:
    """Give a word's flags, its length, the number of full stops inside it, and its end."""
    key = length = dots = 0
    while position < len(text) and length < rules.LONGEST_WORD:
        code, size = decode(text, position)
        kind = classes[unsigned(code)]
        if kind > rules.DIGIT:
            if kind != rules.DOT or look(text, position + 1, classes)[0] > rules.DIGIT:
                break
            dots += 1
        folded = signed(folds[unsigned(code)]) if code < rules.FOLDED else code
        key = signed(unsigned(key + folded) * unsigned(rules.MULTIPLIER)) & rules.FINGERPRINT
        position, length = position + size, length + 1
    slot = key >> 24 & len(words) - 1
    while words[unsigned(slot)] and words[unsigned(slot)] >> 8 != key:
        slot = slot + 1 & len(words) - 1
    return words[unsigned(slot)] & 0xFF, length, dots, position


@helper
def word_before(
    text: Array, end: int, classes: Array, folds: Array, words: Array
) -> tuple[int, int, int]:
    """Give which of `BEFORES` the word that ends at `end` is, its flags and its start."""
    start, first, digits = end, rules.END, False
    for _ in range(rules.LONGEST_WORD):
        kind, previous = look_back(text, start, classes)
        if kind > rules.DIGIT and (
            kind != rules.DOT or start == end or look_back(text, previous, classes)[0] > rules.DIGIT
        ):
            break
        start, first, digits = previous, kind, digits or kind == rules.DIGIT
    if start == end:
        return rules.PLAIN, 0, start
    flags, length, dots, _ = read_word(text, start, classes, folds, words)
    role = flags & rules.ROLE
    if role and (first == rules.UPPER or not flags & rules.NEEDS_CAPITAL):
        return role, flags, start
    if digits:
        role = rules.PLAIN
    elif dots and length <= 2 * dots + 2:
        role = rules.ABBREVIATION
    elif length == 1 and first != rules.CASELESS:
        role = rules.INITIAL if first == rules.UPPER else rules.LETTER
        kind, previous = look_back(text, start, classes)
        if kind != rules.END and decode(text, previous)[0] in _JOINERS:
            role = rules.PLAIN if look_back(text, previous, classes)[0] <= rules.DIGIT else role
    elif first == rules.UPPER:
        role = rules.NAME
    else:
        role = rules.SHORT if length <= 3 and not flags else rules.PLAIN
    return role, flags, start


@helper
def word_after(
    text: Array, position: int, classes: Array, folds: Array, words: Array
) -> tuple[int, int]:
    """Give which of `AFTERS` comes at `position`, past whatever opens a sentence, and its end."""
    kind, following = look(text, position, classes)
    if kind == rules.COMMA or kind == rules.COLON or kind == rules.CLOSE:
        return rules.SEQUEL, position
    bracketed = kind == rules.OPEN
    for _ in range(_LOOK):
        opens = rules.DASH <= kind <= rules.OPEN or kind == rules.SPACE or kind == rules.DOTS
        if not (opens or kind == rules.DOT or byte_at(text, position) == _GREATER):
            break
        position = following
        kind, following = look(text, position, classes)
    if kind == rules.DIGIT:
        return rules.ASIDE if bracketed else rules.NUMBER, position
    if kind > rules.UPPER:
        return rules.OTHER, position
    flags, length, _, end = read_word(text, position, classes, folds, words)
    if kind == rules.LOWER:
        return rules.SUBJECT if flags & rules.IS_SUBJECT else rules.SMALL, end
    if not flags & rules.IS_STARTER or (length == 1 and look(text, end, classes)[0] == rules.DOT):
        return rules.ASIDE if bracketed else rules.CAPITAL, end
    return rules.PRONOUN_I if length == 1 and flags & rules.IS_SUBJECT else rules.STARTER, end


@helper
def list_marker(text: Array, start: int, classes: Array) -> tuple[int, int]:
    """Give the end and the value of "3.", "(b)" or "2.)" at `start`, or `start` and 0.

    Successive items have successive values, and those of letters lie above 1,000.
    """
    position = start + (byte_at(text, start) == _ROUND)
    first, value = position, 0
    while position < first + 3 and 0 <= byte_at(text, position) - _ZERO <= 9:
        value = 10 * value + byte_at(text, position) - _ZERO
        position += 1
    if position == first and 0 <= byte_at(text, position) - _SMALL_A < 26:
        value, position = 1001 + byte_at(text, position) - _SMALL_A, position + 1
    end = position + (look(text, position, classes)[0] == rules.DOT)
    end += byte_at(text, end) == _ROUND_END
    if value and end > position and look(text, end, classes)[0] == rules.SPACE:
        return end, value
    return start, 0


@helper
def bullet_end(text: Array, start: int, classes: Array) -> int:
    """Give the end of a bullet, or of a dash or a star that serves as one, or `start`."""
    kind, following = look(text, start, classes)
    spaced = look(text, following, classes)[0] == rules.SPACE
    if kind == rules.BULLET or (spaced and (kind == rules.DASH or byte_at(text, start) == _STAR)):
        return following + (byte_at(text, following) == _SPACE)
    return start


@helper
def smiley_end(text: Array, start: int, classes: Array) -> int:
    """Give the end of the emoticon or the run of emoji at `start`, or `start`."""
    kind, end = look(text, start, classes)
    if kind == rules.EMOJI:
        while end < len(text):
            code, size = decode(text, end)
            if classes[unsigned(code)] != rules.EMOJI and code not in _EMOJI_GLUE:
                break
            end += size
        return end
    if kind == rules.ANGLE and byte_at(text, end) == _ZERO + 3:
        end += 1
    elif kind == rules.COLON:
        end += byte_at(text, end) == _HYPHEN or byte_at(text, end) == _APOSTROPHE
        mouth = byte_at(text, end)
        if mouth not in _MOUTHS:
            return start
        while byte_at(text, end) == mouth:
            end += 1
    else:
        return start
    kind = look(text, end, classes)[0]
    return end if is_blank(kind) or kind == rules.ANGLE else start


@helper
def tags_end(text: Array, end: int, classes: Array) -> tuple[int, int]:
    """Give the end of the HTML tags at `end` that break a line, and how many breaks they make."""
    position, breaks, closed = end, 0, False
    while byte_at(text, position) == _LESS:
        closes = byte_at(text, position + 1) == _SLASH
        position += 1 + closes
        name = 0
        while name < 1 << 24 and look(text, position, classes)[0] <= rules.DIGIT:
            name, position = name << 8 | byte_at(text, position) | _CASE_BIT, position + 1
            if byte_at(text, position - 1) >= 0x80:
                return end, breaks
        position += byte_at(text, position) == _SPACE
        position += byte_at(text, position) == _SLASH
        if name not in _BREAK_TAGS or byte_at(text, position) != _GREATER:
            break
        if closed and not closes and name != _BREAK_TAGS[0]:  # It opens the next block.
            break
        closed |= closes
        end = position = position + 1
        breaks += 1 if name == _BREAK_TAGS[0] else 2
        while byte_at(text, position) == _SPACE:
            position += 1
    return end, breaks


@helper
def aside_end(text: Array, start: int, classes: Array) -> int:
    """Give the position of the bracket that soon closes the one before `start`, or `start`."""
    position = start
    while position < start + _LONGEST_ASIDE:
        kind, following = look(text, position, classes)
        if kind == rules.CLOSE:
            return start if look_back(text, position, classes)[0] == rules.COLON else position
        if kind in (rules.OPEN, rules.ANGLE, rules.END):
            break
        if kind == rules.NEWLINE:
            following, breaks = skip_space(text, position, classes)
            if breaks > 1:
                break
        position = following
    return start


@helper
def footnote_end(text: Array, start: int, spaced: bool, classes: Array) -> int:
    """Give the end of "[12]" at `start`, or of "[citation needed]" if not `spaced`, or `start`."""
    if byte_at(text, start) == _SQUARE:
        for position in range(start + 1, start + _LONGEST_FOOTNOTE):
            byte = byte_at(text, position)
            if byte == _SQUARE_END:
                # "[3] shows" is the subject of a new sentence.
                leads = (
                    byte_at(text, position + 1) == _SPACE
                    and look(text, position + 2, classes)[0] == rules.LOWER
                )
                return start if spaced and leads else position + 1
            if byte < _SPACE or (spaced and byte > _ZERO + 9):
                break
    return start


@helper
def address_end(text: Array, position: int, classes: Array) -> int:
    """Give the end of the URL or e-mail address that runs through `position`, with any ">"."""
    end = position + 1
    while _SPACE < byte_at(text, position) < 0x80 and byte_at(text, position) != _LESS:
        byte, position = byte_at(text, position), position + 1
        if classes[byte] <= rules.DIGIT or byte in (_SLASH, _GREATER):
            end = position
        elif position > end + 3:  # Only a few marks stand together in an address.
            break
    return end


@helper
def survey_paragraph(text: Array, position: int, classes: Array) -> tuple[int, int]:
    """Give the longest line of the paragraph at `position`, and which of `LAYOUTS` it has."""
    width = length = 0
    punctuated = runs_on = False
    casual = look(text, position, classes)[0] == rules.LOWER
    while position < len(text):
        kind, following = look(text, position, classes)
        length += 1
        if kind == rules.NEWLINE:
            following, breaks = skip_space(text, position, classes)
            if breaks > 1:
                break
            runs_on |= look(text, following, classes)[0] == rules.LOWER
            length = 0
        elif rules.DOT <= kind <= rules.STOP:
            inner = kind == rules.DOT and look(text, following, classes)[0] <= rules.DIGIT
            punctuated |= length > 4 and not inner
        width, position = max(width, length), following
    if not punctuated:
        return width, rules.ITEMS
    return width, rules.CASUAL if casual else rules.WRAPPED if runs_on else rules.PUNCTUATED
