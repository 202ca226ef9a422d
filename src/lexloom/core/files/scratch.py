"""Temporary folders that do not pile up, even if their process is killed."""

import os
import secrets
import shutil
import tempfile
import weakref
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from lexloom.core.files.locks import take_lock
from lexloom.core.messages.errors import FileError, LexloomError

_PREFIX = "lexloom-scratch-"


class Scratch:
    """A temporary folder that lasts until `remove`, or as long as this object or its process."""

    def __init__(self) -> None:
        with using_temporary_folder():
            above = Path(tempfile.gettempdir())
            _remove_abandoned(above)
            self.path = above / f"{_PREFIX}{secrets.token_hex(8)}"
            release = take_lock(str(self.path), -1)  # First, or it would look abandoned.
            assert release
            self.remove = weakref.finalize(self, _remove, self.path, release, os.getpid())
            self.path.mkdir(0o700)

    def __enter__(self) -> Path:
        return self.path

    def __exit__(self, *error: object) -> None:
        self.remove()


@contextmanager
def using_temporary_folder() -> Iterator[None]:
    """Blame the temporary folder, and not the input or the output, for a failure to write."""
    try:
        yield
    except LexloomError:
        raise
    except OSError as error:
        folder = f" {tempfile.tempdir}" if tempfile.tempdir else ""
        raise FileError(
            f"Cannot write in the temporary folder{folder}: {error.strerror or error}. "
            "Make room there, or name another in the environment variable TMPDIR."
        ) from error


def _remove_abandoned(above: Path) -> None:
    for path in above.glob(_PREFIX + "[0-9a-f]" * 16):
        with suppress(OSError):  # It is another user's.
            if release := take_lock(str(path), 0):
                _remove(path, release, os.getpid())


def _remove(path: Path, release: Callable[[], None], owner: int) -> None:
    if os.getpid() == owner:
        shutil.rmtree(path, ignore_errors=True)
        release()
