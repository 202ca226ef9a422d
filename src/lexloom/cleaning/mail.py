"""Reducing an e-mail or a news post to what its sender wrote.

The patterns start with a line break instead of `^`, because `re` finds a literal much sooner.
"""

import re

MAIL_CLUES = (":", ">", "--")

_FIELD = r"[A-Za-z][\w.-]{0,60}+:.*+(?:\n[ \t]++\S.*+)*+"
_HEADERS = re.compile(rf"\s*+(?:From \S++ .*\d\d:\d\d.*+)?+(?:\n?{_FIELD})++")
_KNOWN_FIELD = re.compile(
    r"\n(from|to|cc|date|sent|subject|message-id|newsgroups|received|return-path|mime-version):",
    re.I,
)
_ALSO_IN_TIMETABLES = {"from", "to", "date"}
_BANNER = re.compile(
    r"\s*+(?:\[.{1,200}\]|[^a-z\n]{1,60})[ \t]*+\n"
)  # Such as "[External]" or "MEMO".
_ADDRESS_FIELD = re.compile(r"\n(?:from|to):.*@", re.I)

# ">", with initials or another mark before it, or the colon that some news readers use.
_QUOTED_LINE = r"\n[ \t]*+(?:(?:[A-Za-z]{1,4}+>(?![\d=])|>)|[|:#}=+\]] ?>|:(?![^ \n])).*+"
_QUOTE = re.compile(f"{_QUOTED_LINE}(?:{_QUOTED_LINE})*+")
_WROTE = re.compile(
    r"(?:writes|wrote|a écrit|escribió|escreveu|ha scritto|написал(?:\(а\)|а)?|写道) ?(?:[:：]|\.\.\.)$"
    r"|\b(?:schrieb|schreef|skrev)\b.*:$|@.*\b(?:says|said|writes|wrote)\W{0,4}$"
)
_LEAD_IN = re.compile(r"(?:In (?:article|message|<)|(?:On|Am|Le|El|Op) .*\d:\d\d).*[^.!?]$")
_LONGEST_ATTRIBUTION = 300
# After a news reader's own attribution, any mark that starts line after line is a quote mark.
_NEWS_REPLY = re.compile(
    r"\nIn article <.*+(?:\n.++)??(?<=writes:)(?:\n++([|}\]+=#%]).*+(?:\n\1.*+)++)?"
)

# Outlook and its like put the earlier message below, unmarked.
_EARLIER_MESSAGE = re.compile(
    r"\n(?:[ \t]*+-{2,}+ ?(?:Original [Mm]essage|Ursprüngliche Nachricht|Message d'origine"
    r"|Mensaje original) ?--|(?:_{10,}+\n)?From: .*+\n(?:Sent|Date): .*+\n(?:To|Subject): )"
)
_SIGNATURE_LINES = {"\n-- \n": 20, "\n--\n": 10}  # Without its space, the mark may be a mere rule.
_DEVICE = re.compile(r"(?:Sent from my|Get Outlook for) \w+(?: \w+){0,2}\.?")


def message_body(text: str) -> str:
    """Remove headers, quoted replies and the signature. Other text comes back as it is.

    >>> message_body("From: a@example.org\\nSubject: Tea\\n\\nAnn writes:\\n> Tea?\\nYes.").strip()
    'Yes.'
    """
    body = text.removeprefix("\ufeff")
    if "\r" in body:
        body = body.replace("\r\n", "\n").replace("\r", "\n")
    start = _headers_end(body)
    if (
        not start
        and (banner := _BANNER.match(body))
        and (end := _headers_end(body[banner.end() :]))
    ):
        start = banner.end() + end
    body = "\n" + body[start:]
    # Without headers of its own, what opens a text is not an earlier message.
    if earlier := _EARLIER_MESSAGE.search(body, 0 if start else len(body) - len(body.lstrip())):
        body = body[: earlier.start()]
    *before_quotes, last = _QUOTE.split(body)
    own = list(map(_without_attribution, before_quotes))
    if not (start or earlier or own != before_quotes or "\n-- \n" in last):
        return text
    return _without_signature(_NEWS_REPLY.sub("\n", "\n".join([*own, last])))


def _headers_end(text: str) -> int:
    """Give where the headers end, or 0 if the first lines only look like headers."""
    headers = _HEADERS.match(text)
    if not headers:
        return 0
    lines = "\n" + headers[0].lstrip()
    names = set(map(str.lower, _KNOWN_FIELD.findall(lines)))
    is_mail = len(names) > 1 and (names - _ALSO_IN_TIMETABLES or _ADDRESS_FIELD.search(lines))
    return headers.end() if is_mail else 0


def _without_attribution(text: str) -> str:
    """Remove a last line such as "Ann writes:", which may have been wrapped."""
    rest, _, line = text.rstrip().rpartition("\n")
    if len(line) > _LONGEST_ATTRIBUTION or not _WROTE.search(line):
        return text
    above, _, lead_in = rest.rpartition("\n")
    wrapped = len(lead_in) <= _LONGEST_ATTRIBUTION and _LEAD_IN.match(lead_in)
    return above if wrapped else rest


def _without_signature(body: str) -> str:
    body = body.rstrip()
    for mark, most_lines in _SIGNATURE_LINES.items():
        start = body.rfind(mark)
        if start >= 0 and body.count("\n", start + len(mark)) < most_lines:
            body = body[:start]
    rest, _, line = body.rpartition("\n")
    return rest if _DEVICE.fullmatch(line) else body
