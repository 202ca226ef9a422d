"""Reading the text of PDF files."""

import io
import logging
import re
import unicodedata
from collections import Counter
from itertools import pairwise
from typing import Any

from lexloom.core.messages.errors import InputError, listing, missing_extra, warn
from lexloom.reading.decoding import Decoder, most_unpacked, past_expansion
from lexloom.reading.options import Options
from lexloom.reading.parts import NoDocumentsError, parsing
from lexloom.reading.units import tidied

_LIGATURE = re.compile("[\ufb00-\ufb06]")
_GLYPH_NAME = re.compile(r"/[\w.]+")
_CONTROL = re.compile("[\0-\x08\x0e-\x1f]")
_WORD = r"[\p{L}\p{M}]++"
_HYPHEN = "[-\u2010]"
_NO_TEXT = "PDF with no text. If it is a scan, run text recognition (OCR) on it first"
_NO_LETTERS = "PDF whose fonts have no Unicode map. Run text recognition (OCR) on it first"
_QUIET = logging.NullHandler()


def read_pdf(content: bytes, path: str, decoder: Decoder, options: Options) -> str:
    """Read a PDF's text, page by page."""
    try:
        import pypdf
    except ImportError:
        raise missing_extra("documents", f"PDF files such as {path}", '"pypdf[crypto]"') from None

    logging.getLogger("pypdf").addHandler(_QUIET)  # It logs each harmless flaw that it mends.
    with parsing(path, "a PDF file"):
        reader = pypdf.PdfReader(io.BytesIO(content))
        if reader.is_encrypted and not reader.decrypt(""):
            raise InputError(f"{path} needs a password. Save a copy without one.")
        room = most_unpacked(len(content))
        for page in reader.pages:
            drawing = page.get_contents()
            room -= 0 if drawing is None else len(drawing.get_data())
            if room < 0:
                raise past_expansion(path)
        pages = list(map(_page_text, reader.pages))
    unmapped = [number for number, (_, is_lost) in enumerate(pages, 1) if is_lost]
    if not any(text for text, _ in pages):
        reason = _NO_LETTERS if unmapped else _NO_TEXT
        raise NoDocumentsError(f"{path} is a {reason}.", reason)
    if blank := [number for number, page in enumerate(pages, 1) if not any(page)]:
        warn(f"{path} has no text on page {listing(blank, 5)}. A scanned page needs OCR first.")
    if unmapped:
        warn(
            f"{path} has text in a font with no Unicode map on page {listing(unmapped, 5)}, "
            "which was left out. Such a page needs OCR first."
        )
    whole = "\n".join(text for text, _ in pages if text)  # A sentence may go on over the page.
    whole = _LIGATURE.sub(lambda match: unicodedata.normalize("NFKC", match[0]), whole)
    return joined_over_lines(tidied(whole))


def _page_text(page: Any) -> tuple[str, bool]:
    """Give a page's text, without any in fonts that hide their letters; and if there was such."""
    pieces: list[tuple[str, Any]] = []

    def visit(piece: str, _: Any, __: Any, font: Any, ___: Any) -> None:
        if font and piece.strip():
            pieces.append((piece.strip(), font))

    text = page.extract_text(visitor_text=visit)
    unmapped = {id(font) for piece, font in pieces if _is_unmapped(piece, font)}
    kept, position = [], 0
    for piece, font in pieces:
        if id(font) in unmapped and (start := text.find(piece, position)) >= 0:
            kept.append(text[position:start])
            position = start + len(piece)
    return _CONTROL.sub("", " ".join([*kept, text[position:]])).strip(), bool(unmapped)


def _is_unmapped(piece: str, font: Any) -> bool:
    """Tell whether pypdf gave the numbers or names of glyphs, as it does when it has no letters."""
    if "/ToUnicode" not in font and len(_CONTROL.findall(piece)) > max(2, len(piece) / 4):
        return True
    encoding = font["/Encoding"] if "/Encoding" in font else None
    if not isinstance(encoding, dict):
        return encoding in ("/Identity-H", "/Identity-V") and "/ToUnicode" not in font
    if "/Differences" not in encoding or not (found := _GLYPH_NAME.findall(piece)):
        return False
    names = set(map(str, encoding["/Differences"]))
    # A few, such as a formula's signs, leave the rest readable.
    return len(found) > 2 and 2 * sum(len(it) for it in found if it in names) > len(piece)


def joined_over_lines(text: str) -> str:
    """Join each word that a hyphen breaks over two lines. The text shows which hyphens are real.

    >>> joined_over_lines("A well-\\nknown govern-\\nment is well-known.")
    'A well-known government is well-known.'
    """
    import regex

    start = r"(?<![\p{L}\p{M}])"
    broken = regex.compile(
        rf"{start}({_WORD})( ?)({_HYPHEN}|\xad)\n(?=({_HYPHEN}?)({_WORD})({_HYPHEN}\p{{L}})?)"
    )
    if not broken.search(text):
        return text
    unbroken = regex.sub(rf"{start}{_WORD}(?: ?[-\u2010\xad]\n{_WORD})++", " ", text)
    spellings = set(regex.findall(_WORD, unbroken))  # The "zeit" of "Uhr-zeit" is not "Zeit".
    unbroken = unbroken.casefold()
    words = Counter(regex.findall(_WORD, unbroken))
    compounds = regex.findall(rf"{start}{_WORD}(?:{_HYPHEN}{_WORD})++", unbroken)
    pairs = Counter(pair for it in compounds for pair in pairwise(re.split(_HYPHEN, it)))
    firsts, seconds = ({pair[side] for pair in pairs} for side in (0, 1))
    # The "and" of "pre- and post-war".
    conjunctions = set(regex.findall(rf"\p{{L}}{_HYPHEN} ({_WORD})", unbroken))

    def join(match: Any) -> str:
        head, gap, hyphen, repeated, tail, goes_on = match.groups()
        left, right = head.casefold(), tail.casefold()
        apart, together = pairs[left, right], words[left + right]
        if gap and hyphen != "\xad" and not (apart or together):  # It is likely to be a dash.
            return str(match[0])
        if hyphen == "\xad" or repeated:  # Portuguese and Polish repeat a real hyphen.
            is_real = False
        elif apart or together:
            is_real = apart > together
        elif right in conjunctions:
            return f"{head}{hyphen} "
        else:
            in_chain = goes_on or text[match.start() - 1 : match.start()] == hyphen
            are_words = words[left] and tail in spellings
            is_likely = in_chain or left in firsts or right in seconds
            is_real = bool(
                head.isupper() != tail.isupper()
                or tail.istitle()
                or (are_words and (is_likely or min(len(head), len(tail)) > 3))
            )
        return f"{head}{hyphen}" if is_real else str(head)

    return str(broken.sub(join, text))
