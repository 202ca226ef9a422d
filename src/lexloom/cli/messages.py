"""Notes and errors on standard error, in the command line's own terms."""

import io
import logging
import re
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from lexloom.core.messages.errors import LexloomWarning
from lexloom.core.messages.wording import visible

KEYWORDS = (
    "text|encoding|sheet|unit|language|name_pattern|pattern|min_length|across_gaps|vocabulary"
    "|min_docs|max_docs|min_share|max_share|max_terms|tf|idf|norm|min_count|regression"
    "|batch_bytes"
)
"""The library's keywords that have a flag of the same name."""

_EMPTIED = r" left none\. Change or leave out that step\."
_PHRASES = {
    r"vectors=lx\.Vectors\.pretrained\(\)": "--semantic",
    r'lx\.Vectors\.load\("([^"]+)"\)': r"--vectors \1",
    r"^meaning=": "--meaning",
    r"For texts in memory, use lx\.Corpus\(texts\)\.": "To give a text, pipe it in and use -.",
    r"Use duplicate_groups\(\) or drop_duplicates\(\), which list": "Use --unique, which lists",
    r' r(?="\(\?P<)': " ",
    r"^(tf|idf|norm|vocabulary)(?= (cannot be|fixes|is empty|has) )": r"--\1",
    r"(?<![^ ])(?:tokenize|keep|count)\((\w+=.*)\)(?= left | leaves )": r"\1",
    r"(?<= )ngrams\(low=(\d+), high=\1\b[^)]*\)": r"--ngrams \1",
    r"(?<= )ngrams\(low=(\d+), high=(\d+)[^)]*\)": r"--ngrams \1-\2",
    r"(?<= )words\(\)"
    + _EMPTIED: "the texts have no words. To count the rest, add --keep-punctuation.",
    r"(?<= )drop_stopwords\(\)"
    + _EMPTIED: "all are stop words. To count them, add --keep-stopwords.",
    r"(?<= )drop_stopwords\(.*\)(?= left )": "--stopwords or --drop",
}
"""What else the library's messages say in Python, as patterns, and its command-line wording."""

_KEYWORD = re.compile(
    rf"""
    "[^"\n]*"                                           # In quotes: the user's own text.
    | (?<![^\s(]) (?P<name>{KEYWORDS})
      (?: = (?: True | (?P<value> "[^"\n]*" | '[^'\n]*' | \d+(?:\.\d+)? ) )?
        | (?P<bare> (?= [.,]?(?:\s|$) ) ) )
    """,
    re.VERBOSE,
)


def with_flags(message: str) -> str:
    """Respell the Python keywords in one of the library's messages as flags.

    >>> with_flags('Pass text="body", or lower min_docs.')
    'Pass --text "body", or lower --min-docs.'
    """

    def respell(match: re.Match[str]) -> str:
        name = match["name"]
        if not name or (match["bare"] is not None and "_" not in name):
            return match[0]  # Without an equals sign, "text" is an ordinary word.
        flag = "--" + name.replace("_", "-")
        return f"{flag} {match['value']}" if match["value"] else flag

    for python, shell in _PHRASES.items():
        message = re.sub(python, shell, message)
    return _KEYWORD.sub(respell, message)


def say(message: str) -> None:
    """Print one line on standard error."""
    with suppress(OSError):  # With nobody left to tell, the work itself still counts.
        print(visible(message), file=sys.stderr, flush=True)


def tolerate_any_encoding() -> None:
    """Print an escape, not a traceback, for a character that a console's code page lacks."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")


@contextmanager
def notes_shown() -> Iterator[None]:
    """Print the library's warnings and log notices as plain notes, each of them once."""
    seen: set[str] = set()

    def note(message: object, *origin: object, **more: object) -> None:
        if str(message) not in seen:
            seen.add(str(message))
            say(f"Note: {with_flags(str(message))}")

    class Notices(logging.Handler):
        def emit(self, record: logging.LogRecord) -> None:
            note(record.getMessage())

    logger, handler = logging.getLogger("lexloom"), Notices(logging.WARNING)
    logger.addHandler(handler)
    try:
        with warnings.catch_warnings(action="always", category=LexloomWarning):
            warnings.showwarning = note
            yield
    finally:
        logger.removeHandler(handler)
