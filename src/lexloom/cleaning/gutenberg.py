"""Cutting Project Gutenberg's header and footer off a book."""

import re

GUTENBERG_CLUES = ("gutenbe", "small p")

_NAME = r"(?:th(?:e|is)\s+)?(?:copyrighted\s+)?project\s+gutenberg"
# The title may wrap before the closing stars, which some files lack.
_TITLE = r"(?:[^\n*]{0,200}(?:\n[^\n*]{1,200}){0,2}\n?\*{3}|)[^\n]*"
_SMALL_PRINT_END = r"\*\s?end[* ]{1,3}the small print[^\n]*(?:\n[^\n]{0,80}\*end\*)?"
_START = re.compile(rf"\n[ \t]*(?:\*{{3}} ?start\s+of\s+{_NAME}{_TITLE}|{_SMALL_PRINT_END})", re.I)
_END = re.compile(
    rf"\n[ \t]*(?:\*{{3}} ?end\s+of\s+{_NAME}"
    rf"|(?-i:End|END) of {_NAME}(?:['’]s|,? e-?(?:book|text))"
    r"|\*{3} ?start: full license|\*{3} ?start\*{2}the small print)",
    re.I,
)
_CREDIT = re.compile(
    r"\s*(?:(?:this )?e-?(?:text|book) (?:was )?(?:prepared|produced)|produced|transcribed|scanned)"
    r" (?:by|from) [^\n]*(?:\n[^\n]+){0,5}\n\n",
    re.I,
)


def book_text(text: str) -> str:
    """Give what lies between header and footer, or the text itself if it has neither.

    >>> book_text("Legal\\n*** START OF THE PROJECT GUTENBERG EBOOK X ***\\nOnce.").strip()
    'Once.'
    """
    lines = "\n" + text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    before, *books = _START.split(lines)
    if not books:
        end = _END.search(lines)
        return lines[: end.start()] if end else text
    # A file may hold several books. Old ones put the licence's small print last, and the book first.
    if (end := _END.search(before)) and "start" not in end[0].lower():
        books.insert(0, before)
    return "\n\n".join(map(_without_credit_and_footer, books))


def _without_credit_and_footer(book: str) -> str:
    credit, end = _CREDIT.match(book), _END.search(book)
    return book[credit.end() if credit else 0 : end.start() if end else None]
