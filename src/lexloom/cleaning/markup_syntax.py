"""Compiled helpers that read the tags, comments and entities of one text's valid UTF-8.

Each reads no further than the next "<", or a stretch that its caller then moves past, which keeps
the whole pass linear.
"""

import numpy as np

from lexloom.cleaning import tags
from lexloom.cleaning.tags import slot_of
from lexloom.core.compute.arrays import Array
from lexloom.core.compute.compiled import helper, signed, unsigned
from lexloom.core.text.hashing import read_padded

# How much the rest of a tag looks like one: "<b and c>", "<b>", "<b id=1>".
NO_TAG, WORDY, BARE, SURE = range(4)

_MOST_WORDS = 8
_CASE_BIT, _CASE_BITS = 0x20, 0x2020202020202020
_LESS, _GREATER, _SLASH, _EQUALS, _HYPHEN, _HASH, _SEMICOLON = b"<>/=-#;"
_QUOTE, _APOSTROPHE, _ZERO, _SMALL_A, _SMALL_X = b"\"'0ax"
_REPLACEMENT = 0xFFFD

# Classes of bytes. Those up to _DIGIT make an entity's name, and those up to _JOINER an element's.
_LETTER, _DIGIT, _JOINER, _OTHER, _SPACE, _SIGN, _ANGLE = range(7)
_CLASSES = np.full(256, _OTHER, np.uint8)
_CLASSES[0x80:] = _CLASSES[list(b"_:-")] = _JOINER
_CLASSES[[byte for byte in range(0x80) if chr(byte).isalpha()]] = _LETTER
_CLASSES[list(b"0123456789")] = _DIGIT
_CLASSES[list(b" \t\n\r\f")] = _SPACE
_CLASSES[_EQUALS] = _SIGN
_CLASSES[list(b"<>")] = _ANGLE


def _spelling(word: bytes) -> tuple[int, int]:
    """Give up to seven bytes as `reads` takes them: a number, and the mask of so many bytes."""
    mask = 256 ** len(word) - 1
    return int.from_bytes(word, "little") | _CASE_BITS & mask, mask


COMMENT, DOCTYPE, _SECTION, _XML = map(_spelling, (b"<!--", b"<!docty", b"<![", b"<?xml"))
_HIDDEN, _UNTIL, _STYLE, _DISPLAY, _NONE = map(
    _spelling, (b"hidden", b"until-", b"style", b"display", b":none")
)
_SPACED_NONE, _ARROW, _BANG_ARROW = map(_spelling, (b": none", b"-->", b"--!>"))


@helper
def reads(text: Array, position: int, word: tuple[int, int]) -> bool:
    """Tell whether a word stands at `position`, in any case."""
    return signed(read_padded(text, position) | unsigned(_CASE_BITS)) & word[1] == word[0]


@helper
def _byte(text: Array, position: int) -> int:
    """Give a byte. Past the end all are "<", which ends whatever is being read."""
    return signed(text[unsigned(position)]) if position < len(text) else _LESS


@helper
def _class(text: Array, position: int) -> int:
    return signed(_CLASSES[unsigned(_byte(text, position))])


@helper
def _past_spaces(text: Array, position: int) -> int:
    while _class(text, position) == _SPACE:
        position += 1
    return position


@helper
def _find(text: Array, position: int, byte: int) -> int:
    while position < len(text) and text[unsigned(position)] != byte:
        position += 1
    return position


@helper
def read_name(text: Array, at: int) -> tuple[int, bool, int]:
    """Give the fingerprint of the name after the "<" `at`, or 0; whether it closes; and its end."""
    closes = _byte(text, at + 1) == _SLASH
    key, position = 0, at + 1 + closes
    if _class(text, position) == _LETTER:
        while _class(text, position) <= _JOINER:
            key = key * tags.BASE + (_byte(text, position) | _CASE_BIT) & tags.FINGERPRINT
            position += 1
    return key, closes, position


@helper
def tag_shape(text: Array, name_end: int, closes: bool) -> int:
    """Tell how much what follows a name looks like the rest of a tag."""
    position = _past_spaces(text, name_end)
    if _byte(text, position) == _GREATER:
        return SURE if closes else BARE
    if not closes and _byte(text, position) == _SLASH and _byte(text, position + 1) == _GREATER:
        return SURE
    if closes or position == name_end:
        return NO_TAG
    words = 0
    while _class(text, position) < _SIGN:
        words += _class(text, position - 1) == _SPACE != _class(text, position)
        position += 1
    has_value = _byte(text, position) == _EQUALS and 0 < words <= _MOST_WORDS
    if has_value:
        opening = _byte(text, _past_spaces(text, position + 1))
        if opening in (_QUOTE, _APOSTROPHE):
            return SURE
    while _class(text, position) != _ANGLE:
        position += 1
    return NO_TAG if _byte(text, position) == _LESS else SURE if has_value else WORDY


@helper
def read_attributes(text: Array, position: int) -> tuple[int, int]:
    """Give the end of the tag whose name ends at `position`, and the traits that it adds."""
    traits = 0
    while position < len(text) and text[unsigned(position)] != _GREATER:
        name, position = position, position + 1
        if _byte(text, name) == _SLASH or _class(text, name) == _SPACE:
            if _byte(text, name) == _SLASH and _byte(text, position) == _GREATER:
                traits |= tags.VOID
            continue
        while _class(text, position) < _SPACE and _byte(text, position) != _SLASH:
            position += 1
        size = position - name
        value = position = _past_spaces(text, position)
        if _byte(text, position) == _EQUALS:
            value, position = _read_value(text, _past_spaces(text, position + 1))
        if size == 6 and reads(text, name, _HIDDEN) and not reads(text, value, _UNTIL):
            traits |= tags.UNSEEN
        elif size == 5 and reads(text, name, _STYLE):
            for at in range(value, position):
                if reads(text, at, _DISPLAY) and (
                    reads(text, at + 7, _NONE) or reads(text, at + 7, _SPACED_NONE)
                ):
                    traits |= tags.UNSEEN
    return position + 1, traits


@helper
def _read_value(text: Array, start: int) -> tuple[int, int]:
    """Give where an attribute's value starts, past any quote, and where the attribute ends."""
    quote, end = _byte(text, start), start
    if quote in (_QUOTE, _APOSTROPHE):
        return start + 1, _find(text, start + 1, quote) + 1
    while end < len(text) and _class(text, end) != _SPACE and _byte(text, end) != _GREATER:
        end += 1
    return start, end


@helper
def raw_end(text: Array, position: int, key: int, is_script: bool) -> int:
    """Give the start of the end tag of an element whose content is not markup."""
    commented = nested = False  # A script in a comment may write another script.
    while position < len(text):
        byte = text[unsigned(position)]
        if byte == _LESS:
            name, closes, _ = read_name(text, position)
            if name == key and closes and not nested:
                break
            nested = commented and not closes if name == key else nested
            commented |= is_script and reads(text, position, COMMENT)
        elif commented and byte == _HYPHEN and reads(text, position, _ARROW):
            commented = nested = False
        position += 1
    return position


@helper
def comment_end(text: Array, at: int) -> int:
    """Give the end of the comment `at`, or a place past the text if it has none."""
    position = at + 2
    while position < len(text):
        if reads(text, position, _ARROW) or reads(text, position, _BANG_ARROW):
            break
        position = _find(text, position + 1, signed(_HYPHEN))
    return _find(text, position, signed(_GREATER)) + 1


@helper
def declaration_end(text: Array, at: int) -> int:
    """Give the end of what starts `at` with "<!doctype", "<![" or "<?xml", or else `at`."""
    if reads(text, at, DOCTYPE) or reads(text, at, _SECTION) or reads(text, at, _XML):
        return _find(text, at, signed(_GREATER)) + 1
    return at


@helper
def note_end_tags(text: Array, closed: Array) -> int:
    """Fill a table for `slot_of` with the names that have an end tag, and count them."""
    for slot in range(len(closed)):
        closed[slot] = 0
    count = 0
    for at in range(len(text) - 1):
        if text[unsigned(at)] == _LESS and text[unsigned(at + 1)] == _SLASH:
            key = read_name(text, at)[0]
            slot = slot_of(closed, key)
            if closed[slot] != key and 4 * count < len(closed):
                closed[slot], count = key, count + 1
    return count


@helper
def read_entity(text: Array, at: int, entities: Array, numbered: Array) -> tuple[int, int]:
    """Give the code points that the "&" `at` stands for, as the table packs them, and the end."""
    key, end = 0, at + 1
    if _byte(text, end) == _HASH:
        base = 16 if _byte(text, end + 1) | _CASE_BIT == _SMALL_X else 10
        first = end = end + 1 + (base == 16)
        while _class(text, end) <= _DIGIT:
            byte = _byte(text, end)
            digit = byte - _ZERO if byte < _LESS else (byte | _CASE_BIT) - _SMALL_A + 10
            if digit >= base:
                break
            key, end = key * base + digit if key < 0x110000 else key, end + 1
        if end > first:
            code = numbered[key] if key < len(numbered) else key
            is_valid = code < 0xD800 or 0xE000 <= code < 0x110000
            return code if is_valid else _REPLACEMENT, end + (_byte(text, end) == _SEMICOLON)
    else:
        while _class(text, end) <= _DIGIT:
            key, end = key * tags.BASE + _byte(text, end) & tags.FINGERPRINT, end + 1
        if _byte(text, end) in (_SEMICOLON, _EQUALS):  # No entity ends in "=".
            key, end = key * tags.BASE + _byte(text, end) & tags.FINGERPRINT, end + 1
        codes = entities[slot_of(entities, key) + 1]
        if codes:
            return codes, end
    return signed(text[at]), at + 1
