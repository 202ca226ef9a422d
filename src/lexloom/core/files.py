"""Writing a file so that it appears whole or not at all."""

import os
import secrets
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from lexloom.core.errors import FileError, InputError, InputTypeError, MissingFileError
from lexloom.core.stores import is_url, reaching

PathLike = str | os.PathLike[str]

_OTHER_FORMATS = {".csv", ".tsv", ".xlsx", ".parquet", ".json", ".jsonl", ".txt", ".html"}
_OTHER_FORMATS |= {".npy", ".npz"}


def as_path(path: PathLike) -> Path:
    """Turn a user's path into a `Path`, with `~` expanded."""
    if not isinstance(path, str | os.PathLike):
        raise InputTypeError(f"Expected a file's path, not {type(path).__name__}.")
    if is_url(path):
        raise InputError(f"{path} is in a store, and this needs a file on this computer.")
    return Path(os.path.expanduser(path))  # noqa: PTH111 - Path's raises on "~$book.xlsx".


def as_location(path: PathLike) -> str:
    """Give a store's path as it is, and any other as one that holds in every working folder."""
    return str(path).rstrip("/") if is_url(path) else os.path.abspath(as_path(path))  # noqa: PTH100


def is_folder(location: str) -> bool:
    """Tell whether a path on disk or in a store is a folder."""
    if not is_url(location):
        return os.path.isdir(location)  # noqa: PTH112
    with reaching(location) as (system, inner):
        return bool(system.isdir(inner))


def suffix_of(path: PathLike) -> str:
    """Give a path's suffix in lower case."""
    return (Path(path) if is_url(path) else as_path(path)).suffix.lower()


def check_output(path: PathLike, inputs: Iterable[PathLike] = ()) -> PathLike:
    """Refuse a path that is a folder, lies in no folder, or is one of the `inputs`."""
    if is_url(path):
        if path in inputs:
            raise _is_input(path)
        return path
    target = as_path(path)
    if os.path.isdir(target):  # noqa: PTH112 - Path's raises on a name that is too long.
        raise InputError(f"{target} is a folder. Give the name of a file to write.")
    if not target.parent.is_dir():
        raise MissingFileError(
            f"There is no folder {target.parent}. Create it, or write elsewhere."
        )
    for source in inputs if os.path.exists(target) else ():  # noqa: PTH110
        with suppress(OSError):
            if target.samefile(source):
                raise _is_input(target)
    return target


def check_saved_name(path: PathLike) -> PathLike:
    """Refuse to put lexloom's own format under a name that promises another."""
    if (suffix := suffix_of(path)) in _OTHER_FORMATS:
        raise InputError(
            f"save() writes a file for lx.load(), not a {suffix} file. End the name with .lexloom. "
            "For other programs, use export(), or write to_pandas()."
        )
    return path


def _is_input(path: PathLike) -> InputError:
    return InputError(f"{path} is an input file. Choose another name for the output.")


@contextmanager
def atomic_write(path: PathLike, inputs: Iterable[PathLike] = ()) -> Iterator[BinaryIO]:
    """Open a scratch file that takes the place of `path` once the block has ended well."""
    target = check_output(path, inputs)
    try:
        if not isinstance(target, Path):
            with _upload(str(target)) as file:
                yield file
        elif target.exists() and not target.is_file():  # A device or pipe must not be replaced.
            with target.open("wb") as file:
                yield file
        else:
            with _replacement(target.resolve()) as file:
                yield file
    except FileError:
        raise
    except OSError as error:
        remedy = "Close it in other programs, or write elsewhere."
        hint = remedy if isinstance(error, PermissionError) else "Nothing was changed."
        raise FileError(f"Cannot write {target}: {error.strerror or error}. {hint}") from error


@contextmanager
def _upload(url: str) -> Iterator[BinaryIO]:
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
def _replacement(target: Path) -> Iterator[BinaryIO]:
    scratch = target.with_name(f".lexloom-{secrets.token_hex(6)}.tmp")
    try:
        with scratch.open("xb") as file:
            if target.exists():
                shutil.copymode(target, scratch)  # A private file stays private.
            yield file
            file.flush()
            os.fsync(file.fileno())
        scratch.replace(target)
    finally:
        scratch.unlink(missing_ok=True)
