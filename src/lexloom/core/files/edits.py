"""Opening a saved file, changing it and saving it again, without undoing another writer's work."""

from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Self

from lexloom.core.files.atomic import sole_writer
from lexloom.core.files.paths import PathLike, is_among, resolved
from lexloom.core.messages.errors import FileError

Stamp = tuple[int, int]


class Opened(str):
    """The path of a loaded file. All that is made from one `load` has the same among its inputs."""

    stamp: Stamp | None
    """The file's size and time when it was loaded, or when one of those objects last replaced it."""

    @classmethod
    def at(cls, location: str, stamp: Stamp | None = None) -> Self:
        """Note the state of a file that is about to be read."""
        opened = cls(location)
        opened.stamp = stamp or _stamp(location)
        return opened


@contextmanager
def editing(path: PathLike, inputs: Iterable[PathLike]) -> Iterator[None]:
    """Refuse to save over one of an object's `inputs` if another writer has replaced it since."""
    target, opened = resolved(path), [it for it in inputs if isinstance(it, Opened)]
    with ExitStack() as held:
        if isinstance(target, Path) and target.is_file():
            held.enter_context(sole_writer(target))
        if any(it.stamp != _stamp(it) for it in opened if is_among(target, [it])):
            raise FileError(
                f"{path} has changed since it was loaded, and saving would undo that. "
                "Load it again, or save under another name."
            )
        yield
        for it in opened:
            if is_among(target, [it]):
                it.stamp = _stamp(it)


def _stamp(location: str) -> Stamp | None:
    with suppress(OSError):
        if isinstance(local := resolved(location), Path):
            status = local.stat()
            return status.st_size, status.st_mtime_ns
    return None
