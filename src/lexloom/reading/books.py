"""Reading EPUB books: the chapters, in the order of the spine."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator
from urllib.parse import unquote

from lexloom.reading.archives import Archive, parse_xml
from lexloom.reading.decoding import Decoder
from lexloom.reading.options import Options
from lexloom.reading.parts import NoDocumentsError, parsing
from lexloom.reading.web_pages import page_text

_MARKUP = re.compile(rb"(?:\xef\xbb\xbf)?\s*+<|\xff\xfe|\xfe\xff|\Z")
_LOCKED = "book locked by DRM. Get a copy without it"
_EMPTY = "book with no text. If its pages are pictures, run text recognition (OCR) on them first"


def read_book(content: bytes, path: str, decoder: Decoder, options: Options) -> str:
    """Read an .epub file, without its table of contents."""
    parts = Archive(content, path).parts("an EPUB book")
    with parsing(path, "an EPUB book"):
        chapters = {name: parts[name] for name in _spine(parts)}
        encrypted = _elements(parts.get("META-INF/encryption.xml", b"<none/>"))["CipherReference"]
        # Books without DRM may still list their fonts as encrypted.
        is_locked = any(unquote(it["URI"]) in chapters for it in encrypted)
    if is_locked or (
        "META-INF/rights.xml" in parts and not all(map(_MARKUP.match, chapters.values()))
    ):
        raise NoDocumentsError(f"{path} is a {_LOCKED}.", _LOCKED)
    texts = (page_text(decoder.lines(it, f"{path}/{name}")) for name, it in chapters.items())
    if text := "\n\n".join(filter(None, texts)):
        return text
    raise NoDocumentsError(f"{path} is a {_EMPTY}.", _EMPTY)


def _spine(parts: dict[str, bytes]) -> Iterator[str]:
    """Name the parts that hold the text."""
    root = _elements(parts["META-INF/container.xml"])["rootfile"][0]["full-path"]
    package = _elements(parts[root])
    items = {item["id"]: item for item in package["item"]}
    return (
        posixpath.normpath(posixpath.join(posixpath.dirname(root), unquote(item["href"])))
        for item in map(items.__getitem__, dict.fromkeys(it["idref"] for it in package["itemref"]))
        if "nav" not in item.get("properties", "").split()
        and "ml" in item.get("media-type", "html")  # HTML or XML, and not a picture.
    )


def _elements(xml: bytes) -> dict[str, list[dict[str, str]]]:
    """Give the attributes of all elements, by the elements' names."""
    found = defaultdict(list)
    parse_xml(xml, lambda name, attributes: found[name.rpartition(":")[2]].append(attributes))
    return found
