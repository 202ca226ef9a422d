"""Reducing an e-mail or a news post to what its sender wrote.

Patterns say what a line is. They run as automata, from the line's start, inside one compiled pass.
"""

from functools import cache

import numpy as np

from lexloom.cleaning.rewriting import shrink, text_start
from lexloom.core.compute.arrays import Array
from lexloom.core.compute.compiled import helper, kernel, signed, unsigned
from lexloom.core.text.strings import Strings, decode
from lexloom.segment.matching import Matcher, match_at, matcher_of

_LINE_END = r"(?!.)"


def _any_case(word: str) -> str:
    return "".join(f"[{letter}{letter.upper()}]" for letter in word)


# The kinds of header lines. The first three known fields are also found in timetables.
_KNOWN_FIELDS = """from to date cc sent subject message-id newsgroups received return-path
mime-version"""
_FROM, _TO, _DATE, _OTHER_FIELD, _FOLDED, _ENVELOPE, _BANNER = 1, 2, 3, 12, 13, 14, 15
_HEADER_LINES = {
    **{kind: f"{_any_case(name)}:" for kind, name in enumerate(_KNOWN_FIELDS.split(), _FROM)},
    _OTHER_FIELD: r"[A-Za-z][\w.-]*:",
    _FOLDED: r"[ \t]+\S",
    _ENVELOPE: r"From \S+ .*\d\d:\d\d",
}

# The kinds of lines in the body, and of those above a quote or at the end.
_ATTACHMENT, _QUOTE, _EARLIER_MESSAGE, _NEWS_REPLY, _WROTE, _LEAD_IN, _DEVICE = range(1, 8)
_NEWS_QUOTES = "|".join(rf"\{mark}.*(?:\n\{mark}.*)+" for mark in "|}]+=#%")
_UUENCODED = rf"M[ -`]{{60}}{_LINE_END}"
_BODY_LINES = {
    # One such line alone may be a sentence in capitals.
    _ATTACHMENT: rf"{_UUENCODED}(?:\n{_UUENCODED})+",
    # ">", with initials or another mark before it, or the colon that some news readers use.
    _QUOTE: r"[ \t]*(?:[A-Za-z]{1,4}>(?![\d=])|>|[|:#}=+\]] ?>|:(?![^ \n]))",
    # Outlook and its like put the earlier message below, unmarked.
    _EARLIER_MESSAGE: r"[ \t]*--+ ?(?:Original [Mm]essage|Ursprüngliche Nachricht|Message d'origine"
    r"|Mensaje original) ?--|(?:_{10,}\n)?From: .*\n(?:Sent|Date): .*\n(?:To|Subject): ",
    # After a news reader's own attribution, any mark that starts line after line is a quote mark.
    _NEWS_REPLY: rf"In article <(?:.*\n)??.*writes:{_LINE_END}(?:\n+(?:{_NEWS_QUOTES}))?",
}
_ATTRIBUTIONS = {
    _WROTE: r".*(?:(?:writes|wrote|a écrit|escribió|escreveu|ha scritto|написал(?:\(а\)|а)?|写道)"
    r" ?(?:[:：]|\.\.\.)|\b(?:schrieb|schreef|skrev)\b.*:"
    rf"|@.*\b(?:says|said|writes|wrote)\W{{0,4}}){_LINE_END}"
}
_LONE_LINES = {
    _LEAD_IN: rf"(?:In (?:article|message|<)|(?:On|Am|Le|El|Op) .*\d:\d\d).*[^.!?]{_LINE_END}",
    _DEVICE: rf"(?:Sent from my|Get Outlook for) \w+(?: \w+){{0,2}}\.?{_LINE_END}",
    _BANNER: rf"(?:\[.+\]|[^a-z]{{1,60}})[ \t]*{_LINE_END}",  # Such as "[External]" or "MEMO".
}
_LONGEST_ATTRIBUTION = 600  # In bytes.
_SIGNATURE_LINES = 20, 10  # After "-- ", and after "--", which may be a mere rule.
_BLANK, _NEWLINE, _RETURN, _HYPHEN, _AT = b" \n\r-@"
_IS_SPACE = np.array([chr(code).isspace() for code in range(0x3001)])


def message_bodies(texts: Strings) -> Strings:
    """Remove headers, quoted replies, uuencoded files and the signature. Other texts stay as they are.

    >>> mail = "From: a@example.org\\nSubject: Tea\\n\\nAnn writes:\\n> Tea?\\nYes."
    >>> message_bodies(Strings.from_list([mail]))[0].strip()
    'Yes.'
    """
    return shrink(texts, _write_bodies, *_matchers())


@cache
def _matchers() -> list[Matcher]:
    return list(map(matcher_of, (_HEADER_LINES, _BODY_LINES, _ATTRIBUTIONS, _LONE_LINES)))


@helper
def _line_end(text: Array, position: int) -> int:
    while position < len(text) and text[unsigned(position)] != _NEWLINE:
        position += 1
    return position


@helper
def _line_start(text: Array, first: int, position: int) -> int:
    while position > first and text[unsigned(position - 1)] != _NEWLINE:
        position -= 1
    return position


@helper
def _is_space(code: int) -> bool:
    return code < len(_IS_SPACE) and _IS_SPACE[code]


@helper
def _past_spaces(text: Array, position: int) -> int:
    while position < len(text):
        code, size = decode(text, position)
        if not _is_space(code):
            break
        position += size
    return position


@helper
def _trim(text: Array, first: int, end: int) -> int:
    """Give the start of the white space before `end`, but nothing before `first`."""
    for position in range(end - 1, first - 1, -1):
        if text[position] & 0xC0 != 0x80:
            if not _is_space(decode(text, position)[0]):
                break
            end = position
    return end


@helper
def _headers_end(text: Array, position: int, headers: Matcher) -> int:
    """Give where the headers from `position` on end, or 0 if the lines only look like headers."""
    first = position = _past_spaces(text, position)
    fields, has_address = 0, False
    while position < len(text):
        kind, end = match_at(text, position, headers)[0], _line_end(text, position)
        if not kind or (kind == _ENVELOPE and position > first) or (kind == _FOLDED and not fields):
            break
        fields |= (kind <= _OTHER_FIELD) << kind
        while kind <= _TO and position < end:
            has_address |= text[unsigned(position)] == _AT
            position += 1
        position = end + 1
    known = fields & ((1 << _OTHER_FIELD) - 1)  # A bit for each kind.
    has_two, is_no_timetable = known & (known - 1), known >> (_DATE + 1) > 0 or has_address
    return position if has_two and is_no_timetable else 0


@helper
def _before_attribution(
    text: Array, first: int, end: int, attributions: Matcher, lone: Matcher
) -> int:
    """Give the end of `text[first:end]` without a last line such as "Ann writes:", wrapped or not."""
    last = _trim(text, first, end)
    line = _line_start(text, first, last)
    if last - line > _LONGEST_ATTRIBUTION or not match_at(text[:last], line, attributions)[0]:
        return end
    above = _line_start(text, first, line - (line > first))
    is_near = 0 < line - above <= _LONGEST_ATTRIBUTION
    return above if is_near and match_at(text[: line - 1], above, lone)[0] == _LEAD_IN else line


@helper
def _is_rule(text: Array, start: int, size: int) -> bool:
    """Tell whether the line at `start` is the first `size` characters of "-- ", and not the last."""
    return (
        start + size < len(text)
        and text[start] == text[start + 1] == _HYPHEN
        and (size == 2 or text[start + 2] == _BLANK)
        and text[start + size] == _NEWLINE
    )


@helper
def _before_signature(body: Array, lone: Matcher) -> int:
    """Give the end of a body without its signature."""
    first = signed(0)
    end = _trim(body, first, len(body))
    for mark in range(2):
        line = _line_start(body, first, end)
        for _ in range(_SIGNATURE_LINES[mark]):
            if not line:
                break
            line = _line_start(body, first, line - 1)
            if _is_rule(body, line, 3 - mark):
                end = line - (line > 0)
                break
    line = _line_start(body, first, end)
    return line if match_at(body[:end], line, lone)[0] == _DEVICE else end


@helper
def _own_lines(
    text: Array, start: int, lines: Matcher, attributions: Matcher, lone: Matcher
) -> tuple[int, bool]:
    """Move the sender's lines from `start` on to the front; give their end, and whether it is mail.

    What is left out leaves a blank line.
    """
    # Without headers of its own, what opens a text is not an earlier message.
    opening = -1 if start else _past_spaces(text, start)
    position, is_mail = start, start > 0
    written = since_quote = signed(0)
    is_signed = False
    while position < len(text):
        kind, end = match_at(text, position, lines)
        end = _line_end(text, end)
        if kind == _EARLIER_MESSAGE:
            if position > opening:
                return written, True
            kind, end = 0, _line_end(text, position)
        if kind == _QUOTE:
            kept = _before_attribution(text, since_quote, written, attributions, lone)
            is_mail, written, is_signed = is_mail or kept < written, kept, False
        if kind:
            text[written] = _NEWLINE
            since_quote = written = written + 1
            is_mail |= kind == _NEWS_REPLY
        else:
            is_signed |= _is_rule(text, position, signed(3))
            for place in range(position, end + (end < len(text))):
                text[unsigned(written)] = text[unsigned(place)]
                written += 1
        position = end + 1
    return written, is_mail or is_signed


@helper
def _copy_lines(source: Array, out: Array) -> int:
    """Copy a text with plain line ends and no byte-order mark; give its size."""
    written, previous = 0, 0
    for place in range(text_start(source), len(source)):
        byte = signed(source[unsigned(place)])
        if byte != _NEWLINE or previous != _RETURN:
            out[unsigned(written)] = _NEWLINE if byte == _RETURN else byte
            written += 1
        previous = byte
    return written


@kernel
def _write_bodies(
    data: Array,
    offsets: Array,
    out: Array,
    sizes: Array,
    headers: Matcher,
    lines: Matcher,
    attributions: Matcher,
    lone: Matcher,
) -> int:
    """Do `message_bodies` for `shrink`. Each text is copied to `out`, and cut down there."""
    written = 0
    for row in range(len(sizes)):
        source, text = data[offsets[row] : offsets[row + 1]], out[written:]
        text = text[: _copy_lines(source, text)]
        first = _past_spaces(text, signed(0))
        start, first_end = _headers_end(text, first, headers), _line_end(text, first)
        if not start and match_at(text[:first_end], first, lone)[0] == _BANNER:
            start = _headers_end(text, first_end, headers)
        size, is_mail = _own_lines(text, start, lines, attributions, lone)
        if is_mail:
            size = _before_signature(text[:size], lone)
        else:
            size = len(source)
            for place in range(size):
                out[unsigned(written + place)] = source[place]
        sizes[row] = size
        written += size
    return written
