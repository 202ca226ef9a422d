"""Unpacking zip files, and the zip inside office files and books, within limits."""

import io
import zipfile
from collections.abc import Callable, Iterator
from contextlib import suppress

from lexloom.core.compute.arrays import check_memory
from lexloom.core.messages.errors import InputError, TooLargeError
from lexloom.reading.decoding import GZIP_MAGIC, most_unpacked, past_expansion, unpack_gzip
from lexloom.reading.parts import parsing

ZIP_MAGIC = b"PK\x03\x04"
MOST_MEMBERS = 500_000
DEEPEST_ARCHIVE = 3
_ENTRY = b"PK\x01\x02"
_UTF8_FLAG = 0x800


class Archive:
    """One file on disk. All that is packed inside it, at any depth, draws on one allowance."""

    def __init__(self, content: bytes, path: str) -> None:
        self._content, self._path = content, path
        self._bytes_left, self._members_left = most_unpacked(len(content)), MOST_MEMBERS

    def files(self, wanted: Callable[[str], bool]) -> Iterator[tuple[str, bytes]]:
        """Give each file's name and content, which is empty unless the name is `wanted`."""
        return self._files(self._content, self._path, wanted, 1)

    def parts(self, kind: str) -> dict[str, bytes]:
        """Give all the parts of an office file or a book."""
        with parsing(self._path, kind):
            archive = self._open(self._content)
            self._spend(archive.infolist())
            files = (info for info in archive.infolist() if not info.is_dir())
            return {_name(info): _read(archive, info, self._path) for info in files}

    def _files(
        self, packed: bytes, path: str, wanted: Callable[[str], bool], depth: int
    ) -> Iterator[tuple[str, bytes]]:
        if depth > DEEPEST_ARCHIVE:
            raise TooLargeError(
                f"{self._path} has zip files nested over {DEEPEST_ARCHIVE} deep, which is the "
                "limit. If you trust the file, unpack it first."
            )
        with parsing(path, "a zip file"):
            archive = self._open(packed)
        members = [(_name(info), info) for info in archive.infolist()]
        members = [(name, info) for name, info in members if name and not info.is_dir()]
        self._spend([info for name, info in members if wanted(name)])
        for name, info in members:
            if not wanted(name):
                yield name, b""
                continue
            with parsing(f"{path}/{name}", "readable"):
                content = _read(archive, info, path)
                if content.startswith(GZIP_MAGIC):
                    content = unpack_gzip(content, f"{path}/{name}", self._bytes_left)
                    self._bytes_left -= len(content)
                if content.startswith(ZIP_MAGIC) and not is_zip(name):
                    self._spend(self._open(content).infolist())
            if is_zip(name):
                inner = self._files(content, f"{path}/{name}", wanted, depth + 1)
                yield from ((f"{name}/{below}", found) for below, found in inner)
            else:
                yield name, content

    def _open(self, packed: bytes) -> zipfile.ZipFile:
        # Counted beforehand, since zipfile builds an object for every entry as it opens.
        self._members_left -= packed.count(_ENTRY)
        if self._members_left < 0:
            raise TooLargeError(
                f"{self._path} holds over {MOST_MEMBERS:,} files, which is the limit. "
                "If you trust the file, unpack it first."
            )
        return zipfile.ZipFile(io.BytesIO(packed))

    def _spend(self, members: list[zipfile.ZipInfo]) -> None:
        size = sum(info.file_size for info in members)
        self._bytes_left -= size
        if self._bytes_left < 0:
            raise past_expansion(self._path)
        check_memory(size, f"Unpacking {self._path}", "Unpack it to a folder first.")


def is_zip(name: str) -> bool:
    """Tell whether a name is that of a zip file."""
    return name[-4:].lower() == ".zip"


def repacked(parts: dict[str, bytes]) -> io.BytesIO:
    """Store measured parts for another parser, which might unpack past their declared sizes."""
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    packed.seek(0)
    return packed


def parse_xml(
    content: bytes,
    start: Callable[[str, dict[str, str]], object],
    end: Callable[[str], object] | None = None,
    text: Callable[[str], object] | None = None,
) -> None:
    """Go through a part's XML without building a tree. Names keep their prefixes."""
    from xml.parsers import expat

    def refuse(*_: object) -> None:
        raise ValueError("its XML declares entities or defaults, which could expand without limit")

    parser = expat.ParserCreate()
    parser.buffer_text = True
    parser.EntityDeclHandler = parser.AttlistDeclHandler = refuse
    parser.StartElementHandler, parser.EndElementHandler = start, end
    parser.CharacterDataHandler = text
    parser.Parse(content.lstrip(), True)


def _read(archive: zipfile.ZipFile, info: zipfile.ZipInfo, path: str) -> bytes:
    if info.flag_bits & 1:
        raise InputError(f"{path} needs a password. Unpack it first.")
    # zipfile puts no bound on what one block of bzip2 or LZMA unpacks to.
    if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise InputError(f"{path} is packed by another method than Deflate. Unpack it first.")
    with archive.open(info) as member:
        return member.read(info.file_size + 1)


def _name(info: zipfile.ZipInfo) -> str:
    name = info.filename
    if not info.flag_bits & _UTF8_FLAG:  # macOS and Linux write UTF-8, but leave the flag out.
        with suppress(UnicodeError):
            name = name.encode("cp437").decode()
    steps = name.replace("\\", "/").split("/")
    return "/".join(step for step in steps if step not in ("", ".", ".."))
