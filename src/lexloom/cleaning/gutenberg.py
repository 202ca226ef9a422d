"""Cutting Project Gutenberg's header and footer off a book."""

import re
from codecs import BOM_UTF8

GUTENBERG_CLUES = ("gutenbe", "small p")


def _compiled(pattern: str) -> re.Pattern[bytes]:
    """Books are searched as UTF-8: one curly quote would double the size of a `str`."""
    return re.compile(pattern.encode(), re.I)


_NAME = r"(?:th(?:e|is)\s+)?(?:copyrighted\s+)?project\s+gutenberg"
# The title may wrap before the closing stars, which some files lack.
_TITLE = r"(?:[^\n*]{0,200}(?:\n[^\n*]{1,200}){0,2}\n?\*{3}|)[^\n]*"
_SMALL_PRINT_END = r"\*\s?end[* ]{1,3}the small print[^\n]*(?:\n[^\n]{0,80}\*end\*)?"
_START = _compiled(rf"\n[ \t]*+(?=\*)(?:\*{{3}} ?start\s+of\s+{_NAME}{_TITLE}|{_SMALL_PRINT_END})")
_END = _compiled(
    rf"\n[ \t]*+(?=[*e])(?:\*{{3}} ?end\s+of\s+{_NAME}"
    rf"|(?-i:End|END) of {_NAME}(?:'s|’s|,? e-?(?:book|text))"
    r"|\*{3} ?start: full license|\*{3} ?start\*{2}the small print)"
)
_CREDIT = _compiled(
    r"\s*(?:(?:this )?e-?(?:text|book) (?:was )?(?:prepared|produced)|produced|transcribed|scanned)"
    r" (?:by|from) [^\n]*(?:\n[^\n]+){0,5}\n\n"
)


def book_text(text: bytes) -> bytes:
    """Give what lies between header and footer, or the text itself if it has neither.

    >>> book_text(b"Legal\\n*** START OF THE PROJECT GUTENBERG EBOOK X ***\\nOnce.").strip()
    b'Once.'
    """
    lines = b"\n" + text.removeprefix(BOM_UTF8)
    if b"\r" in lines:
        lines = lines.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    before, *books = _START.split(lines)
    if not books:
        end = _END.search(lines)
        return lines[: end.start()] if end else text
    # A file may hold several books. Old ones put the licence's small print last, and the book first.
    if (end := _END.search(before)) and b"start" not in end[0].lower():
        books.insert(0, before)
    return b"\n\n".join(map(_without_credit_and_footer, books))


def _without_credit_and_footer(book: bytes) -> bytes:
    credit, end = _CREDIT.match(book), _END.search(book)
    return book[credit.end() if credit else 0 : end.start() if end else None]
