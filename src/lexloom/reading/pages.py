"""Reading the text of web pages, PDF files and Word files."""

import io
import logging
import re
import unicodedata
from collections.abc import Iterator
from typing import Any

from lexloom.core.messages.errors import InputError, listing, missing_extra, warn
from lexloom.reading.archives import ZIP_MAGIC, Archive, repacked
from lexloom.reading.decoding import Decoder, most_unpacked, past_expansion
from lexloom.reading.options import Options
from lexloom.reading.parts import NoDocumentsError, parsing

_LIGATURE = re.compile("[\ufb00-\ufb06]")
_WORD_MARKS = {"tab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
# Formatting, the old place of moved text, and a second copy of each text box.
_WORD_UNSEEN = {"pPr", "del", "moveFrom", "Fallback"}
_QUIET = logging.NullHandler()


def page_text(markup: str) -> str:
    """Give what a browser shows of some HTML."""
    from lexloom.cleaning.markup import visible_text

    return _tidied(visible_text(markup))


def read_html(content: bytes, path: str, decoder: Decoder, options: Options) -> str:
    """Read a web page's visible text."""
    return page_text(decoder.lines(content, path))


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
        pages = [page.extract_text().strip() for page in reader.pages]
    if not any(pages):
        reason = "PDF with no text. If it is a scan, run text recognition (OCR) on it first"
        raise NoDocumentsError(f"{path} is a {reason}.", reason)
    if blank := [number for number, page in enumerate(pages, 1) if not page]:
        warn(f"{path} has no text on page {listing(blank, 5)}. A scanned page needs OCR first.")
    whole = "\n".join(filter(None, pages))  # A sentence may go on over the page.
    return _tidied(_LIGATURE.sub(lambda match: unicodedata.normalize("NFKC", match[0]), whole))


def read_word(content: bytes, path: str, decoder: Decoder, options: Options) -> str:
    """Read a Word file with its changes accepted: the body, then footnotes and endnotes."""
    try:
        import docx
        from docx.oxml.parser import parse_xml
    except ImportError:
        raise missing_extra("documents", f"Word files such as {path}", "python-docx") from None

    if not content.startswith(ZIP_MAGIC):
        raise InputError(f"{path} is damaged, has a password or is not .docx. Save it again.")
    parts = Archive(content, path).parts("a Word file")
    with parsing(path, "a Word file"):
        roots = [docx.Document(repacked(parts)).element]
        notes = (parts.get(f"word/{kind}notes.xml") for kind in ("foot", "end"))
        roots += [parse_xml(part) for part in notes if part]
        return _tidied("".join(piece for root in roots for piece in _word_pieces(root)))


def _word_pieces(parent: Any) -> Iterator[str]:
    """Walk the XML: python-docx's own text leaves out insertions, text boxes and form fields."""
    for element in parent:
        tag = str(element.tag).rpartition("}")[2]
        if tag == "t":
            yield element.text or ""
        elif tag in _WORD_MARKS:
            yield _WORD_MARKS[tag]
        elif tag not in _WORD_UNSEEN:
            gap = "\n\n" if tag == "p" else ""
            yield gap
            yield from _word_pieces(element)
            yield gap


def _tidied(text: str) -> str:
    from lexloom.cleaning.tidying import tidy
    from lexloom.core.text.strings import Strings

    return tidy(Strings.from_list([text])).to_list()[0]


EXTRA_READERS = (read_pdf, read_word)
