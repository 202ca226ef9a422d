"""Unicode's normal forms, in a time that a long run of combining marks cannot square."""

import unicodedata
from itertools import groupby
from typing import Literal

import regex

_FEW = 64
_LONG_RUN = regex.compile(rf"[\p{{M}}\uff9e\uff9f]{{{_FEW},}}")


def normalized(text: str, form: Literal["NFC", "NFKD"] = "NFC") -> str:
    """Do as `unicodedata.normalize`, which sorts marks by insertion.

    >>> normalized("e" + "\\u0301\\u0323" * 50) == "ẹ" + "\\u0323" * 49 + "\\u0301" * 50
    True
    """
    if len(text) >= _FEW and not text.isascii():
        text = _LONG_RUN.sub(lambda run: _in_order(run[0], "NFD" if form == "NFC" else form), text)
    return unicodedata.normalize(form, text)


def _in_order(marks: str, form: Literal["NFD", "NFKD"]) -> str:
    parts = "".join(unicodedata.normalize(form, mark) for mark in marks)
    runs = groupby(parts, lambda mark: unicodedata.combining(mark) > 0)
    return "".join(mark for _, run in runs for mark in sorted(run, key=unicodedata.combining))
