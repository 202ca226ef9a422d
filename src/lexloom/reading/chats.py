"""Reading a WhatsApp export as messages, each with its sender and time."""

import re
from contextlib import suppress
from datetime import datetime, timedelta
from itertools import pairwise

import pyarrow as pa

from lexloom.core.messages.spelling import option
from lexloom.core.metadata.cells import spelled
from lexloom.reading.parts import NoDocumentsError, Table

NOT_A_CHAT = "not a WhatsApp export"
_MARK = "\u200e"  # An iPhone puts it before all that the app itself wrote.
_DIRECTIONS = "\u061c\u200e\u200f\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069"
_PLAIN = str.maketrans("\xa0\u202f", "  ", _DIRECTIONS)
_DATE = r"(?P<date>(?P<a>\d{1,4})(?P<gap>[./-]) ?(?P<b>\d\d?)[./-] ?(?P<c>\d{1,4}))"
_CLOCK = r"(?P<hour>\d\d?)[:.](?P<minute>\d\d)(?:[:.](?P<second>\d\d))?"
_FORMS = [
    re.compile(
        rf"{start}{first}(?P<between>[^\d\]]{{1,12}}){second}(?P<after>[^\d\]]{{0,16}}?){end}"
    )
    for start, end in ((r"\[", r"\] "), ("", " [-–] "))  # An iPhone's, and Android's.
    for first, second in ((_DATE, _CLOCK), (_CLOCK, _DATE))
]
# Words beside a clock, by the first of the twelve hours that they can mean.
_PERIODS = {
    0: "am vorm morgens ص öö πμ 上午 凌晨 清晨 早上 午前 오전 damanhã damadrugada",
    6: "mittags 中午",
    12: "pm nachm abends م ös μμ 下午 傍晚 晚上 午後 오후 datarde danoite",
    18: "nachts",
}
_FIRST_HOURS = {word: hour for hour, words in _PERIODS.items() for word in words.split()}
_AT = ("", "à", "às", "um", "kl", "klo", "alle", "г")
_QUOTES = re.compile('["“”„«»]')
_FILE = re.compile(r".+\.\w{2,5} (\([^()]+\))")
_DOCUMENT = re.compile(rf".*\.\w{{2,5}}(?: • {_MARK}.*)? ?")
# Android marks its own words only by brackets, if at all.
_OMITTED = re.compile(r"<(?=[^<>]*[^!-~])[^\W\d][^<>=\d]{2,60}>")
_EDITED = re.compile(r" <(?:[^\W\d]+(?: [^\W\d]+){2,6}|[^ -~]{4,20}(?: [^ -~]{1,20})?)\.?>\Z")
_NOTICE = re.compile(
    r"(?:null|This message was deleted|You deleted this message|Missed (?:voice|video) call"
    r"|Waiting for this message|(?:image|video|audio|sticker|GIF|document|Contact card) omitted"
    r"|<attached: .*>|location: https://\S+|Diese Nachricht wurde gelöscht"
    r"|Du hast diese Nachricht gelöscht|Se eliminó este mensaje|Eliminaste este mensaje"
    r"|Ce message a été supprimé|Vous avez supprimé ce message|Mensagem apagada"
    r"|Questo messaggio è stato eliminato|Hai eliminato questo messaggio)\.?"
)
_LEFT_OUT = ("Left out media, deleted messages and the app's notices in ", ".")
_UNSETTLED = (
    "The dates in ",
    ' do not settle the day and month, so the column "time" is text. If the day comes first, '
    'read such a file alone, and call pandas.to_datetime(corpus.meta["time"], dayfirst=True).',
)


def read_chat(text: str, path: str) -> Table:
    """Give what people wrote. The first stamp sets the form, so a pasted one starts no message."""
    form, stamps, messages = None, [], []
    for line in text.split("\n"):
        head = line[:80].translate(_PLAIN)
        form = form or next((it for it in _FORMS if it.match(head)), None)
        if form and (stamp := form.match(head)):
            stamps.append(stamp)
            messages.append([line])
        elif messages:
            messages[-1].append(line)
        elif head.strip():
            break
    if not messages:
        raise NoDocumentsError(
            f"{path} is {NOT_A_CHAT}, which starts with a date and a time. To cut up other text, "
            "give " + option("unit", '"line"') + ".",
            NOT_A_CHAT,
        )
    # The app's own names for files show how this language says "(file attached)".
    files = (_FILE.fullmatch(lines[0]) for lines in messages if re.search(r"-WA\d{4}", lines[0]))
    attached = {"(file attached)", *(file[1] for file in files if file)}
    said = [_said(*pair, attached) for pair in zip(stamps, messages, strict=True)]
    times = _times(stamps)
    columns = {"text": spelled(it[1] for it in said), "sender": spelled(it[0] for it in said)}
    table = pa.table(columns | {"time": times}).filter([bool(it[1]) for it in said])
    is_unsettled = len(table) > 0 and not pa.types.is_timestamp(times.type)
    notes = {_LEFT_OUT: len(table) < len(said), _UNSETTLED: is_unsettled}
    return Table(table, text="text", notes=tuple(filter(notes.__getitem__, notes)))


def _said(stamp: re.Match[str], lines: list[str], attached: set[str]) -> tuple[str, str]:
    """Give a message's sender, and the words that the sender typed."""
    is_iphone = stamp[0].startswith("[")
    rest = re.split(r"\]" if is_iphone else r"\s[-–]\s", lines[0], maxsplit=1)[-1]
    sender, *said = re.split(r":(?:\s|\Z)", rest, maxsplit=1)
    if not said or len(_QUOTES.findall(sender)) % 2:  # As in: Ann named the group "Re: tea"
        return "", ""
    first = said[0]
    plain, file = first.translate(_PLAIN).strip(), _FILE.fullmatch(first)
    is_placeholder = _OMITTED.fullmatch(plain) or (
        file and (file[1] in attached or first[0] == _MARK)
    )
    if is_placeholder or _NOTICE.fullmatch(plain):
        first = ""  # A caption may follow.
    body = "\n".join([first, *lines[1:]])
    if is_iphone and body.startswith(_MARK):
        body = ""
    elif is_iphone and lines[0].startswith(_MARK) and _MARK in body:  # Media, after any caption.
        body = body.rpartition(_MARK)[0]
        body = "" if _DOCUMENT.fullmatch(body[:400]) else body
    body = _EDITED.sub("", body.translate(dict.fromkeys(map(ord, _DIRECTIONS))).rstrip())
    return sender.translate(_PLAIN).strip().removeprefix("~").strip(), body.strip()


def _times(stamps: list[re.Match[str]]) -> pa.Array:
    """Give times if only one order of day and month fits all the stamps, and otherwise text."""
    words = ["".join(filter(str.isalpha, it["between"] + it["after"])).lower() for it in stamps]
    hours = [int(it["hour"]) for it in stamps]
    if max(hours) <= 12 and not {*words} <= {*_FIRST_HOURS, *_AT}:
        return spelled(it[0].strip("[] -–") for it in stamps)
    clocks = [
        (
            hour if start is None else (start + (hour - start) % 12) % 24,
            int(it["minute"]),
            int(it["second"] or 0),
        )
        for it, hour, start in zip(stamps, hours, map(_FIRST_HOURS.get, words), strict=True)
    ]
    if len(stamps[0]["a"]) == 4 or (len(stamps[0]["c"]) < 4 and words[0] >= "\u3000"):
        orders = ["abc"]  # East Asia has the year first, however short.
    else:
        orders = ["cba"] if stamps[0]["gap"] == "." else ["cba", "cab"]
    readings = set()
    for order in orders:
        with suppress(ValueError):
            readings.add(
                tuple(
                    _time(it.group(*order), clock) for it, clock in zip(stamps, clocks, strict=True)
                )
            )
    if len(readings) > 1:  # A chat runs forward, but for changes of the clock.
        readings = {it for it in readings if all(a - b < timedelta(2) for a, b in pairwise(it))}
    if len(readings) == 1:
        return pa.array(readings.pop(), pa.timestamp("us"))
    return spelled(
        "{} {:02}:{:02}:{:02}".format(it["date"], *clock)
        for it, clock in zip(stamps, clocks, strict=True)
    )


def _time(date: tuple[str, ...], clock: tuple[int, int, int]) -> datetime:
    year, month, day = date
    number = int(year) + 2000 * (len(year) <= 2)
    if not 1970 <= number < 2100:
        raise ValueError("another calendar")
    return datetime(number, int(month), int(day), *clock)
