"""Writing a file so that it appears whole or not at all."""

import os
import secrets
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from lexloom.core.errors import FileError, InputError, InputTypeError, MissingFileError

PathLike = str | os.PathLike[str]


def as_path(path: PathLike) -> Path:
    """Turn a user's path into a `Path`, with `~` expanded."""
    if not isinstance(path, str | os.PathLike):
        raise InputTypeError(f"Expected a file's path, not {type(path).__name__}.")
    return Path(os.path.expanduser(path))  # noqa: PTH111 - Path's raises on "~$book.xlsx".


def check_output(path: PathLike, inputs: Iterable[PathLike] = ()) -> Path:
    """Refuse a path that is a folder, lies in no folder, or is one of the `inputs`."""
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
                raise InputError(f"{target} is an input file. Choose another name for the output.")
    return target


@contextmanager
def atomic_write(path: PathLike, inputs: Iterable[PathLike] = ()) -> Iterator[BinaryIO]:
    """Open a scratch file that takes the place of `path` once the block has ended well."""
    target = check_output(path, inputs)
    try:
        if target.exists() and not target.is_file():  # A device or pipe must not be replaced.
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
