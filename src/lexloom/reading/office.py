"""Reading word processors' files, with their changes accepted: the body, and then the notes."""

from collections.abc import Iterator
from typing import Any

from lexloom.core.messages.errors import InputError, missing_extra
from lexloom.reading.archives import ZIP_MAGIC, Archive, parse_xml, repacked
from lexloom.reading.decoding import Decoder
from lexloom.reading.options import Options
from lexloom.reading.parts import parsing
from lexloom.reading.units import tidied

_WORD_MARKS = {"tab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
# Formatting, the old place of moved text, and a second copy of each text box.
_WORD_UNSEEN = {"pPr", "del", "moveFrom", "Fallback"}
# Counts of repeated spaces, cells and rows are not followed, so nothing expands.
_OPEN_MARKS = {"p": "\n\n", "h": "\n\n", "line-break": "\n", "s": " ", "tab": " "}
_OPEN_UNSEEN = {"annotation", "tracked-changes", "note-citation", "ruby-text", "number", "forms"}
_OPEN_UNSEEN |= {"binary-data", "desc", "index-title-template", "script"}


def read_word(content: bytes, path: str, decoder: Decoder, options: Options) -> str:
    """Read a .docx file."""
    try:
        import docx
        from docx.oxml.parser import parse_xml as tree_of
    except ImportError:
        raise missing_extra("documents", f"Word files such as {path}", "python-docx") from None

    if not content.startswith(ZIP_MAGIC):
        raise InputError(f"{path} is damaged, has a password or is not .docx. Save it again.")
    parts = Archive(content, path).parts("a Word file")
    with parsing(path, "a Word file"):
        roots = [docx.Document(repacked(parts)).element]
        notes = (parts.get(f"word/{kind}notes.xml") for kind in ("foot", "end"))
        roots += [tree_of(part) for part in notes if part]
        return tidied("".join(piece for root in roots for piece in _word_pieces(root)))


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


def read_open_document(content: bytes, path: str, decoder: Decoder, options: Options) -> str:
    """Read an .odt file."""
    parts = Archive(content, path).parts("an OpenDocument text")
    if b"encryption-data" in parts.get("META-INF/manifest.xml", b""):
        raise InputError(f"{path} needs a password. Save a copy without one.")
    body: list[str] = []
    notes: list[str] = []
    targets: list[list[str] | None] = [None]  # Where each open element's text goes.

    def start(name: str, _: object) -> None:
        tag, target = name.rpartition(":")[2], targets[-1]
        if tag in _OPEN_UNSEEN or name == "svg:title":  # A picture's.
            target = None
        elif tag == "body" and len(targets) == 2:
            target = body
        elif target is not None:
            target = notes if tag == "note-body" else target
            target.append(_OPEN_MARKS.get(tag, ""))
        targets.append(target)

    def end(name: str) -> None:
        if (target := targets.pop()) is not None and name.endswith((":p", ":h")):
            target.append("\n\n")

    def text(data: str) -> None:
        if (target := targets[-1]) is not None:
            target.append(data.replace("\n", " "))

    with parsing(path, "an OpenDocument text"):
        parse_xml(parts["content.xml"], start, end, text)
    return tidied("".join(body + notes))
