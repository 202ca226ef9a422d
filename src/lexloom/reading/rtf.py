"""Reading RTF, with its changes accepted: the body, and then the notes."""

import re
from collections.abc import Iterator
from itertools import groupby
from operator import itemgetter

from lexloom.core.messages.errors import InputError
from lexloom.core.messages.spelling import option
from lexloom.reading.decoding import Decoder
from lexloom.reading.options import Options
from lexloom.reading.parts import parsing
from lexloom.reading.units import tidied

RTF_MAGIC = b"{\\rtf"
_TOKEN = re.compile(
    rb"(\\\*\s*+)?\\([a-zA-Z]+)(-?\d{1,10})? ?|\\'([0-9a-fA-F]{2})|\\(.)|([{}])|([^\\{}\r\n]+)",
    re.S,
)
# Groups that show no text. So does any that starts with \*, but for those that are _SHOWN.
_UNSEEN = re.compile(
    r"(?:font|color|file|rev)tbl|stylesheet|info|list(?:text|table)|(?:head|foot)er[lrf]?|pict"
    r"|pntext|fldinst|objdata|annotation|nonesttables|shprslt|sp|xe|tc"
)
_SHOWN = ("footnote", "shpinst")
_MARKS = dict.fromkeys(("par", "\n", "\r", "cell", "nestcell", "sect", "page", "shptxt"), "\n\n")
_MARKS |= dict.fromkeys(("tab", "~", "emspace", "enspace", "qmspace"), " ")
_MARKS |= {"line": "\n", "column": "\n", "_": "-", "bullet": "•"}
_MARKS |= {"emdash": "—", "endash": "–", "zwj": "\u200d", "zwnj": "\u200c"}
_MARKS |= {"lquote": "‘", "rquote": "’", "ldblquote": "“", "rdblquote": "”"}
_CODE_PAGES = {77: 10000, 128: 932, 129: 949, 130: 1361, 134: 936, 136: 950, 161: 1253, 162: 1254}
_CODE_PAGES |= {163: 1258, 177: 1255, 178: 1256, 186: 1257, 204: 1251, 222: 874, 238: 1250}
_CODE_PAGES |= {0: 1252, 254: 437, 255: 850}
_UNICODE = 1200
_CODECS = {_UNICODE: "utf-16-le", 10000: "mac-roman"}


def read_rtf(content: bytes, path: str, decoder: Decoder, options: Options) -> str:
    """Read an .rtf file, by the code pages that it declares."""
    texts: tuple[list[str], list[str]] = [], []
    with parsing(path, "an RTF file"):
        # One character may take several pieces.
        for (in_note, page), pieces in groupby(_pieces(content), itemgetter(0, 1)):
            codec = _CODECS.get(page) or decoder.encoding or f"cp{page}"
            run = b"".join(it[2] for it in pieces)
            try:
                texts[in_note].append(run.decode(codec, decoder.errors))
            except UnicodeError:
                remedy = "To read the rest, give " + option("errors", '"replace"') + "."
                raise InputError(f"{path} is not {codec} text throughout. " + remedy) from None
    return tidied("".join(texts[0] + texts[1]))


def _pieces(content: bytes) -> Iterator[tuple[bool, int, bytes]]:
    """Give each bit of text: whether it is in a note, its code page, and its bytes."""
    position = content.find(RTF_MAGIC, 0, 100)
    if position < 0:
        raise ValueError("it does not start with {\\rtf")
    state, outer = {"uc": 1}, []  # A group's settings end with it.
    pages: dict[int | None, int] = {}  # By font.
    usual, first_font, stand_ins = 1252, None, 0
    while token := _TOKEN.search(content, position):
        star, name, digits, code, symbol, brace, text = token.groups()
        position, word, number = (
            token.end(),
            (name or symbol or b"").decode("latin-1"),
            int(digits or 1),
        )
        font, mark = state.get("f", first_font), b""
        if code or text or word in ("\\", "{", "}"):  # Any of them may be half of a character.
            text = text or symbol or bytes([int(code, 16)])
            text, stand_ins = text[stand_ins:], max(stand_ins - len(text), 0)
        elif brace == b"{":
            outer.append(state)
        elif brace:
            state = outer.pop()
            if not outer:
                return
        elif word == "bin":
            position += max(number, 0)
        elif word == "u":  # Its stand-ins follow, for programs without Unicode.
            mark = (number & 0xFFFF).to_bytes(2, "little")
        elif word in _MARKS and not stand_ins:
            mark = _MARKS[word].encode("utf-16-le")
        elif word in ("f", "uc", "v", "deleted"):
            state = state | {word: number}
        elif word == "plain":
            state = {key: state[key] for key in state.keys() - {"f", "v", "deleted"}}
        elif word == "footnote":
            state, mark = state | {word: 1}, _MARKS["par"].encode("utf-16-le")
        elif word == "fcharset" and number in _CODE_PAGES:
            pages[font] = _CODE_PAGES[number]
        elif word in ("ansicpg", "mac"):
            usual = 10000 if word == "mac" else number or usual
        elif word == "deff":
            first_font = number
        elif (star and word not in _SHOWN) or _UNSEEN.fullmatch(word):
            state = state | {"unseen": 1}
        if text is None:
            stand_ins = max(state["uc"], 0) if word == "u" else 0
        if (text or mark) and not any(map(state.get, ("unseen", "v", "deleted"))):
            yield "footnote" in state, _UNICODE if mark else pages.get(font, usual), mark or text
    raise ValueError("it ends too early")
