"""Opening a saved file, changing it and saving it again, without undoing another writer's work."""

import os
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from threading import local

from lexloom.core.files.atomic import sole_writer
from lexloom.core.files.paths import PathLike, is_among, resolved
from lexloom.core.messages.errors import FileError


class _Seen(local):
    """The size and time of each file as this thread last opened or saved it."""

    def __init__(self) -> None:
        self.stamps: dict[str, tuple[int, int]] = {}


_seen = _Seen()


def remember(path: PathLike) -> None:
    """Note the state of a file that is about to be opened, or has just been saved."""
    with suppress(OSError):
        if isinstance(target := resolved(path), Path):
            _seen.stamps[os.path.realpath(target)] = _stamp(target)


@contextmanager
def editing(path: PathLike, inputs: Iterable[PathLike]) -> Iterator[None]:
    """Refuse to save over one of an object's `inputs` if another writer has replaced it since."""
    target = resolved(path)
    with ExitStack() as held:
        if isinstance(target, Path) and target.is_file():
            held.enter_context(sole_writer(target))
            seen = _seen.stamps.get(os.path.realpath(target))
            if seen not in (None, _stamp(target)) and is_among(target, inputs):
                raise FileError(
                    f"{path} has changed since it was loaded, and saving would undo that. "
                    "Load it again, or save under another name."
                )
        yield
        remember(target)


def _stamp(path: Path) -> tuple[int, int]:
    status = path.stat()
    return status.st_size, status.st_mtime_ns
