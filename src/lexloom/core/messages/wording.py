"""Users' text and numbers made fit for a reader, on a page or a terminal."""

import re

# Control codes, marks that reverse the rest of a line, and the halves of broken file names.
_UNSEEN = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def visible(text: object) -> str:
    r"""Spell out the characters that a terminal or a browser would obey or hide.

    >>> print(visible("\x1b[31m red"))
    \x1b[31m red
    """
    return _UNSEEN.sub(lambda match: ascii(match[0])[1:-1], str(text))


def shorten(text: object, most: int = 60) -> str:
    """Cut out the middle of a long name, since paths and titles differ at either end.

    >>> shorten("letters/1998/to the council.txt", 20)
    'letters/19…uncil.txt'
    """
    whole = str(text)
    if len(whole) <= most:
        return whole
    return f"{whole[: most // 2]}…{whole[len(whole) - (most - 1) // 2 :]}"


def counted(number: int, noun: str) -> str:
    """Put a number before its noun.

    >>> counted(1, "word"), counted(1200, "word")
    ('1 word', '1,200 words')
    """
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
