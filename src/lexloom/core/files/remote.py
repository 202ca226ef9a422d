"""Paths such as `s3://bucket/key`, which fsspec opens."""

import io
import posixpath
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, BinaryIO

from lexloom.core.messages.errors import FileError, LexloomError, MissingFileError

_URL = re.compile(r"(?!https?:)[a-z][a-z0-9+]+://")


def is_url(path: object) -> bool:
    """Tell whether a path names a store. A web page is none: it cannot be listed or cut.

    >>> is_url("s3://bucket/a.csv"), is_url("C://notes"), is_url("https://example.org")
    (True, False, False)
    """
    return isinstance(path, str) and _URL.match(path) is not None


@contextmanager
def reaching(path: str) -> Iterator[tuple[Any, str]]:
    """Give the file system and the path inside it. Each store's library has errors of its own."""
    try:
        import fsspec

        # A cached listing would hide files that other processes wrote or changed.
        system, inner = (
            fsspec.url_to_fs(path) if is_url(path) else (fsspec.filesystem("file"), path)
        )
        system.invalidate_cache()
        yield system, inner
    except LexloomError, MemoryError, Warning:
        raise
    except FileNotFoundError as error:
        raise MissingFileError(f"There is no file or folder {path}. Check the path.") from error
    except Exception as error:
        cause = str(getattr(error, "strerror", None) or error).rstrip(".")
        raise FileError(f"Cannot use {path}: {cause or type(error).__name__}.") from error


def on_disk(url: str) -> str | None:
    """Give the path on this computer of a URL such as `file://`, if it is one of those."""
    from fsspec.implementations.local import LocalFileSystem

    system, inner = _innermost(url)
    return inner if isinstance(system, LocalFileSystem) else None


def identity(url: str) -> tuple[str, ...]:
    """Give what all spellings of a store's path share. Some stores ignore case, so this does.

    >>> identity("memory://a//b.csv") == identity("simplecache://::memory:///a/c/../B.csv")
    True
    """
    system, inner = _innermost(url)
    owner = (str(system.storage_options.get(key, "")) for key in ("host", "account_name"))
    path = posixpath.normpath("/" + inner.lstrip("/"))
    return tuple(map(str.casefold, (type(system).__name__, *owner, path)))


def _innermost(url: str) -> tuple[Any, str]:
    """Look through the caches and other wrappers of a chained URL."""
    from fsspec.implementations.dirfs import DirFileSystem

    with reaching(url) as (system, inner):
        while wrapped := getattr(system, "fs", None) or getattr(system, "sync_fs", None):
            if not hasattr(wrapped, "storage_options"):  # Another library's, such as Arrow's.
                break
            if isinstance(system, DirFileSystem):
                inner = f"{system.path}/{inner}".rstrip("/")
            system = wrapped
        return system, inner


@contextmanager
def uploading(url: str) -> Iterator[BinaryIO]:
    """Open a file that appears in a store once the block has ended well."""
    with reaching(url) as (system, inner):
        file = system.open(inner, "wb", autocommit=False)
        try:
            with file:
                yield file
        except BaseException:
            with suppress(Exception):
                file.discard()
            raise
        file.commit()


@contextmanager
def opened(path: str) -> Iterator[BinaryIO]:
    """Open a file on disk or in a store, to read any range of it."""
    if not is_url(path):
        with Path(path).open("rb") as file:
            yield file
        return
    with reaching(path) as (system, inner), system.open(inner, "rb", cache_type="none") as file:
        # Not every store's files can read a line of limited length.
        buffered = io.BufferedReader(file, 1 << 20)
        try:
            yield buffered
        finally:
            buffered.detach()


def stamps(paths: list[str]) -> list[tuple[Any, ...]]:
    """Give each file's size, followed by what changes whenever its content does."""
    listed: dict[str, dict[str, Any]] = {}
    for folder in {path.rpartition("/")[0] for path in paths if is_url(path)}:
        with reaching(folder) as (system, inner):
            for entry in system.ls(inner, detail=True):
                listed[f"{folder}/{entry['name'].rpartition('/')[2]}"] = entry
    found: list[tuple[Any, ...]] = []
    for path in paths:
        try:
            if is_url(path):
                marks = ("ETag", "etag", "generation", "LastModified", "mtime", "created")
                found.append((listed[path]["size"], *(str(listed[path].get(key)) for key in marks)))
            else:
                status = Path(path).stat()
                found.append((status.st_size, status.st_mtime_ns, status.st_ctime_ns))
        except KeyError, FileNotFoundError:
            raise MissingFileError(f"{path} leads to no file. Restore it or remove it.") from None
    return found
