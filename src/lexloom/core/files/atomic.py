"""Writing a file so that it appears whole or not at all."""

import os
import stat
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from typing import BinaryIO

from lexloom.core.files.locks import companion, locked
from lexloom.core.files.paths import PathLike, as_location, check_output
from lexloom.core.files.remote import uploading
from lexloom.core.messages.errors import FileError


@contextmanager
def sole_writer(path: PathLike, shown: PathLike | None = None) -> Iterator[None]:
    """Keep other writers from an output, as from reading it until replacing it."""
    with ExitStack() as held:
        with writing(shown or path):
            held.enter_context(locked(as_location(path), shown or path))
        yield


@contextmanager
def writing(path: PathLike) -> Iterator[None]:
    """Explain why an output could not be written."""
    try:
        yield
    except FileError:
        raise
    except OSError as error:
        remedy = "Close it in other programs, or write elsewhere."
        hint = remedy if isinstance(error, PermissionError) else "Nothing was changed."
        raise FileError(f"Cannot write {path}: {error.strerror or error}. {hint}") from error


@contextmanager
def atomic_write(path: PathLike, inputs: Iterable[PathLike] = ()) -> Iterator[BinaryIO]:
    """Open a scratch file that takes the place of `path` once the block has ended well."""
    target = check_output(path, inputs)
    with writing(target):
        if not isinstance(target, Path):
            with uploading(str(target)) as file:
                yield file
        elif target.exists() and not target.is_file():  # A device or pipe must not be replaced.
            with target.open("wb") as file:
                yield file
        else:
            with sole_writer(target), _replacement(target.resolve()) as file:
                yield file


@contextmanager
def _replacement(target: Path) -> Iterator[BinaryIO]:
    scratch = companion(str(target), ".tmp")
    scratch.unlink(missing_ok=True)  # Under the lock, it can only be a killed writer's.
    opener = partial(os.open, mode=0o600 if target.exists() else 0o666)
    try:
        with open(scratch, "xb", opener=opener) as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        with keeping_mode(target, scratch):
            scratch.replace(target)
    finally:
        scratch.unlink(missing_ok=True)


@contextmanager
def keeping_mode(target: Path, new: Path) -> Iterator[None]:
    """Give `new` the permissions of the `target` that it replaces within the block.

    It turns read-only only afterwards, since Windows could not delete it after a failure.
    """
    if not target.exists():
        yield
        return
    mode = stat.S_IMODE(target.stat().st_mode)
    if new.is_dir() and not target.is_dir():
        mode |= (mode & 0o444) >> 2  # Who could read the file may enter the folder.
    new.chmod(mode | stat.S_IWUSR)
    yield
    if not mode & stat.S_IWUSR:
        target.chmod(mode)
