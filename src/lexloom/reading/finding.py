"""Listing the files that a path, a folder, a glob or a list of them stands for."""

# pathlib would double the time that a folder of small files takes.
# ruff: noqa: PTH100, PTH110, PTH112, PTH113, PTH118, PTH120, PTH206, PTH207

import glob
import os
import re
import stat
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import takewhile
from typing import NamedTuple

from lexloom.core.files.paths import PathLike, as_path
from lexloom.core.files.remote import is_url, reaching
from lexloom.core.messages.errors import (
    FileError,
    InputError,
    InputTypeError,
    MissingFileError,
    listing,
    suggestion,
    warn,
)
from lexloom.core.messages.spelling import Message
from lexloom.reading.archives import Archive, is_zip
from lexloom.reading.decoding import STANDARD_INPUT, load
from lexloom.reading.formats import PROSE_READERS, READERS, read_text, read_unlabelled, reader_for
from lexloom.reading.options import format_option
from lexloom.reading.parts import Reader
from lexloom.reading.results import is_result

Source = PathLike | Iterable[PathLike]

_IN_MEMORY = Message(
    "For texts in memory, use lx.Corpus(texts).", "To give a text, pipe it in and use -."
)
_ABOUT = re.compile(r"(?i:readme|licen[cs]e|source|copying)(?:\.\w+)?|(?:README|LICEN[CS]E)[-_.].*")
_SYSTEM = {"thumbs.db", "desktop.ini", "__macosx", "__pycache__", "$recycle.bin", "icon\r"}
_SYSTEM |= {"system volume information"}
_OF_SPARK = re.compile(r"_(?:SUCCESS|temporary|(?:common_)?metadata|(?:committed|started)_\w+)")
_HIDDEN_ON_WINDOWS = stat.FILE_ATTRIBUTE_HIDDEN | stat.FILE_ATTRIBUTE_SYSTEM
_DIGITS = re.compile(r"[0-9]+")
_FORMATS = (
    f"lexloom reads {', '.join(READERS)} and gzip or zip of these. For one of them under another "
    "suffix, name its format, as in " + format_option("txt") + "."
)


class File(NamedTuple):
    """A file to read. `named` tells that the user gave this very file, not its folder or a glob."""

    path: str
    absolute: str
    name: str
    reader: Reader
    named: bool
    content: bytes | None = None
    """The bytes of a zip's member, whose `absolute` is the zip's."""
    is_piped: bool = False
    """Whether `absolute` is a temporary copy of a pipe, which only this machine has."""

    @property
    def shown(self) -> str:
        """The file's name in messages."""
        return "standard input" if self.path == STANDARD_INPUT else self.path

    def load(self) -> bytes:
        """Give all the bytes."""
        return load(self.absolute, self.path) if self.content is None else self.content


def find_files(source: Source, given: Reader | None = None) -> list[File]:
    """List the files in the order given, each folder and glob in natural order.

    A `given` reader takes all of them, whatever their suffixes.
    """
    found: dict[str, tuple[str, bool]] = {}
    roots, paths = [], _paths(source)
    for path in paths:
        root, members = _expand(path)
        roots.append(root)
        for member, absolute in members:
            found.setdefault(absolute, (member, member == path))
    start = _common_length(roots)

    files, about, results, unsupported = [], [], [], []
    for path, absolute, name, named, content in _unzipped(found, start, given):
        base = name.rpartition("/")[2]
        reader = given or reader_for(base)
        if named and reader is None:
            raise InputError(f"Cannot read {path}. " + _FORMATS)
        if reader is None:
            unsupported.append(name)
        elif not named and reader in PROSE_READERS and _ABOUT.fullmatch(base):
            about.append(name)
        elif not named and reader is not read_text and is_result(path, content):
            results.append(name)
        else:
            unlabelled = named and not given and "." not in base
            files.append(
                File(
                    path, absolute, name, read_unlabelled if unlabelled else reader, named, content
                )
            )
    if not files:
        passed = about + results + unsupported
        others = f" It holds only {listing(passed, 5)}." if passed else ""
        raise InputError(f"Found nothing to read in {listing(paths, 5)}.{others} " + _FORMATS)
    if about:
        warn(f"Passed over {listing(about, 5)}: notes, not documents. To read one, name it.")
    if results:
        warn(f"Passed over {listing(results, 5)}: lexloom's own results. To read one, name it.")
    if unsupported:
        warn(f"Passed over {listing(unsupported)}: " + _FORMATS)
    return files


def _unzipped(
    found: dict[str, tuple[str, bool]], start: int, given: Reader | None
) -> Iterator[tuple[str, str, str, bool, bytes | None]]:
    """Name the files. A zip file stands for its members, as a folder does for its files."""
    for absolute, (path, named) in found.items():
        name = _portable(absolute[start:]) if path != STANDARD_INPUT else "stdin"
        if not is_zip(name):
            yield path, absolute, name, named, None
            continue
        members = Archive(load(path), path).files(partial(_is_wanted, given=given))
        visible = [member for member in members if not _is_system_path(member[0])]
        visible.sort(key=lambda member: list(map(natural_key, member[0].split("/"))))
        alone = named and len(found) == 1
        prefix = _wrapper([member for member, _ in visible]) if alone else ""
        for member, content in visible:
            shown = member.removeprefix(prefix) if alone else f"{name}/{member}"
            yield f"{path}/{member}", absolute, shown, False, content


def _wrapper(members: list[str]) -> str:
    """Give the one folder that holds everything, which zipping a folder puts around its files."""
    top = members[0].partition("/")[0] + "/" if members else ""
    return top if all(member.startswith(top) for member in members) else ""


def _is_wanted(member: str, given: Reader | None) -> bool:
    supported = is_zip(member) or given or reader_for(member.rpartition("/")[2])
    return bool(supported) and not _is_system_path(member)


def _is_system_path(member: str) -> bool:
    return any(map(_is_system, member.split("/")))


def natural_key(name: str) -> tuple[str, str]:
    """Sort `2` before `10`, whatever the letter case, and the same on every system.

    >>> sorted(["b10", "B2", "a"], key=natural_key)
    ['a', 'B2', 'b10']
    """
    return _DIGITS.sub(lambda digits: digits[0].zfill(30), name.casefold()).replace(".", "\1"), name


def _paths(source: Source) -> list[str]:
    if isinstance(source, str | os.PathLike):
        source = [source]
    is_frame, is_open = hasattr(source, "columns"), hasattr(source, "read")
    if not isinstance(source, Iterable) or isinstance(source, bytes) or is_frame or is_open:
        raise InputTypeError(
            f"Expected a path, a glob or a list of them, not {type(source).__name__}. " + _IN_MEMORY
        )
    given = sorted(source, key=str) if isinstance(source, set | frozenset) else list(source)
    if not given or "" in given:
        raise InputError("No path was given. Name a file or a folder.")
    return [str(path if is_url(path) else as_path(path)) for path in given]


def _expand(path: str) -> tuple[str | None, list[tuple[str, str]]]:
    """Give the folder that names are relative to, and each file as given and as absolute."""
    if path == STANDARD_INPUT:
        return None, [(path, path)]
    if is_url(path):
        return _expand_in_store(path.rstrip("/"))
    absolute = os.path.abspath(path)
    if os.path.isdir(path):
        return absolute, list(_walk(path, absolute, ()))
    if os.path.exists(path):
        return os.path.dirname(absolute), [(path, absolute)]
    root = path
    while glob.has_magic(root) and not os.path.isdir(root):  # "[2024] notes" may be a real name.
        root = os.path.dirname(root)
    matches = []
    if root != path:
        matches = glob.glob(path[len(root) :].lstrip(os.sep), root_dir=root or None, recursive=True)
    members = []
    for match in sorted(matches, key=lambda match: list(map(natural_key, match.split(os.sep)))):
        member = os.path.join(root, match)
        if any(map(_is_system, match.split(os.sep))):
            continue
        if os.path.isfile(member):
            members.append((member, os.path.abspath(member)))
        elif os.path.isdir(member):
            members += _walk(member, os.path.abspath(member), ())
    if not members:
        raise _missing(path)
    return os.path.abspath(root), members


def _expand_in_store(url: str) -> tuple[str, list[tuple[str, str]]]:
    with reaching(url) as (system, inner):
        if system.isfile(inner):
            return url.rpartition("/")[0], [(url, url)]
        root, top = url, inner
        while glob.has_magic(top):
            root, top = root.rpartition("/")[0], top.rpartition("/")[0]
        matches = (
            {inner: {"type": "directory"}} if top == inner else system.glob(inner, detail=True)
        )
        members = {
            member[len(top) :].lstrip("/")
            for match, facts in matches.items()
            for member in (system.find(match) if facts["type"] == "directory" else [match])
        }
    visible = [name for name in members if not (_is_system_path(name) or f"/{name}".endswith("/"))]
    if not visible:
        raise _missing(url)
    visible.sort(key=lambda name: list(map(natural_key, name.split("/"))))
    return root, [(f"{root}/{name}",) * 2 for name in visible]


def _walk(folder: str, absolute: str, above: tuple[str, ...]) -> Iterator[tuple[str, str]]:
    real = os.path.realpath(folder)
    if any(os.path.join(passed, "").startswith(os.path.join(real, "")) for passed in above):
        return  # A link back up would never end.
    prefix = os.path.join(absolute, "")
    try:
        with os.scandir(folder) as scan:
            entries = sorted(scan, key=lambda entry: natural_key(entry.name))
        for entry in entries:
            if _is_system(entry.name) or (os.name == "nt" and _is_hidden_on_windows(entry)):
                continue
            if entry.is_dir():
                yield from _walk(entry.path, prefix + entry.name, (*above, real))
            elif entry.is_file() or not os.path.exists(entry.path):  # Not a pipe or a device.
                yield entry.path, prefix + entry.name
    except FileError:
        raise
    except OSError as error:
        raise FileError(
            f"Cannot list {folder}: {error.strerror}. Check its permissions."
        ) from error


def _is_system(name: str) -> bool:
    is_hidden = name.startswith((".", "~$")) and name != ".."
    return (
        is_hidden or name.lower() in _SYSTEM or bool(name[:1] == "_" and _OF_SPARK.fullmatch(name))
    )


def _is_hidden_on_windows(entry: os.DirEntry[str]) -> bool:
    attributes = getattr(entry.stat(follow_symlinks=False), "st_file_attributes", 0)
    return bool(attributes & _HIDDEN_ON_WINDOWS)


def _common_length(roots: list[str | None]) -> int:
    if any(map(is_url, roots)):
        steps = zip(*(str(root).split("/") for root in roots), strict=False)
        return sum(len(step[0]) + 1 for step in takewhile(lambda it: len(set(it)) == 1, steps))
    try:
        return len(os.path.join(os.path.commonpath([root for root in roots if root]), ""))
    except ValueError:  # Standard input alone, or several Windows drives.
        return 0


def _portable(name: str) -> str:
    """Use forward slashes, and spell out the bytes of a name that is not valid Unicode."""
    name = name.replace(os.sep, "/")
    return name if name.isascii() else name.encode(errors="backslashreplace").decode()


def _missing(path: str) -> MissingFileError:
    if re.match(r"https?:", path):
        return MissingFileError(f"{path} is a web address. Download the file, then give its path.")
    if "\n" in path or len(path) > 260 or (path.count(" ") > 3 and os.sep not in path):
        return MissingFileError(f'There is no file "{path[:60]}". ' + _IN_MEMORY)
    if "*" in path or "?" in path:
        return MissingFileError(f"No file matches {path}. Check the folder and the pattern.")
    folder, name = os.path.split(path)
    hint = suggestion(name, glob.glob("*", root_dir=folder or None)) if "\0" not in path else ""
    return MissingFileError(f"There is no file or folder {path}.{hint or ' Check the path.'}")
