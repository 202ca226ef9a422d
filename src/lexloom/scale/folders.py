"""Folders of saved pieces, on disk or in a store, and the swap that makes a job's output appear."""

import os
import re
import secrets
import shutil
import stat
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from lexloom.core.files.atomic import keeping_mode, sole_writer
from lexloom.core.files.paths import is_among, resolved
from lexloom.core.files.remote import is_url, reaching, uploading
from lexloom.core.messages.errors import FileError, InputError, MissingFileError, listing, warn
from lexloom.core.savable import Savable
from lexloom.recipe import file_format

CONTENTS = "contents.lexloom"
"""The file that lists a folder's shards. It is written last."""
SHARD_NAME = re.compile(r"\d+-\w+\.shard")
_OLD, _RUN = "old", ".run"
_OWN_NAME = re.compile(
    rf"{CONTENTS}|{SHARD_NAME.pattern}|shard-\d+\.\w+|\.DS_Store|Thumbs\.db|desktop\.ini"
)


@dataclass(frozen=True)
class Folder:
    """A path that means the same to every worker."""

    path: str

    def __truediv__(self, name: str) -> Folder:
        return Folder(f"{self.path}/{name}")

    def names(self) -> list[str]:
        """List what is in it, which is nothing if it is missing."""
        with reaching(self.path) as (system, inner):
            found = system.ls(inner, detail=False) if system.isdir(inner) else []
        return sorted(name.rstrip("/").rpartition("/")[2] for name in found)

    def has_files(self) -> bool:
        """Tell whether there is a file in it, at any depth."""
        with reaching(self.path) as (system, inner):
            return any(files for _, _, files in system.walk(inner))

    def write(
        self, name: str, value: Savable, *, lasting: bool = True, bundle: bool = False
    ) -> None:
        """Save one piece. One that is not `lasting` may be lost in a power cut, and is then redone."""
        path = f"{self.path}/{name}"
        if lasting and is_url(path):  # It may take the place of a piece that is in use.
            with uploading(path) as file:
                file_format.dump(value, file, bundle=bundle)
            return
        try:
            with reaching(path) as (system, inner), system.open(inner, "wb") as file:
                file_format.dump(value, file, bundle=bundle)
                if lasting:
                    file.flush()
                    os.fsync(file.fileno())
        except FileError:
            with suppress(FileError):  # Half a piece only keeps a full disk full.
                self.remove(name)
            raise

    def read(self, name: str) -> Any:
        """Open one piece."""
        try:
            return file_format.read(f"{self.path}/{name}")
        except MissingFileError:
            if not SHARD_NAME.fullmatch(name):
                raise
        raise MissingFileError(f"{self.path} has changed since it was opened. Load it again.")

    def find(self, name: str) -> Any:
        """Open one piece, or give `None` if it is missing or was cut short."""
        with suppress(MissingFileError, InputError):
            return self.read(name)
        return None

    def copy(self, name: str, target: Folder) -> None:
        """Copy one piece to another folder."""
        if target != self:
            target.write(name, self.read(name))

    def create(self) -> Folder:
        """Make the folder, if it is missing."""
        with reaching(self.path) as (system, inner):
            if not is_url(self.path) or "sftp" in system.protocol:
                system.makedirs(inner, exist_ok=True)
        return self

    def mark(self, name: str) -> None:
        """Write an empty file."""
        with reaching(f"{self.path}/{name}") as (system, inner):
            system.pipe_file(inner, b"")

    def remove(self, name: str = "") -> None:
        """Delete something in the folder, or all of it."""
        path = f"{self.path}/{name}".rstrip("/")
        if not is_url(path):  # fsspec would take brackets in a name for a wildcard.
            with reaching(path):
                shutil.rmtree(path) if Path(path).is_dir() else Path(path).unlink(missing_ok=True)
            return
        with reaching(path) as (system, inner):
            if system.exists(inner):
                system.rm(inner, recursive=True)


class Staging:
    """The hidden folder beside an output, in which a job's finished batches wait.

    A lock keeps other runs out. In a store it holds only on this computer, so each run also marks
    the folder as its own, and gives up if a later one has taken it over.
    """

    def __init__(self, target: str, key: str | None, is_file: bool) -> None:
        # Beside a link, the work might be on another disk, from which it cannot be renamed.
        target = target if is_url(target) or is_file else os.path.realpath(target)
        above, name = target.rsplit("/", 1) if is_url(target) else os.path.split(target)
        self.target, self._root = Folder(target), Folder(f"{above}/.{name}.partial")
        self.key, self._can_resume = key or secrets.token_hex(8), key is not None
        self._name, self._own = name, self._root / self.key
        self.drafts = self._own / "drafts"
        self.new = self.target if is_url(target) and not is_file else self._own / "new"
        """Where the shards go. A store cannot rename a folder, so there they go to the target."""
        self._mark = secrets.token_hex(8) + _RUN

    @classmethod
    @contextmanager
    def held(cls, target: str, key: str | None, *, is_file: bool = False) -> Iterator[Staging]:
        """Take the folder for a run, and afterwards delete it unless there is work to resume.

        `key` stands for the input and the settings. Work with another key is thrown away.
        A job that has none, since it calls a user's function, is never resumed.
        """
        staging = cls(target, key, is_file)
        with sole_writer(staging._root.path, shown=target):
            staging._start()
            try:
                yield staging
            except BaseException as error:
                staging._fail(error)
                raise
            if staging._is_own():
                staging._root.remove()

    def shards(self) -> Folder:
        """Make the folder for the shards ready."""
        self._own.remove("new")
        return self.new.create()

    def publish(self, contents: Savable | None, names: Sequence[str], bundle: bool = False) -> None:
        """Write the list of the shards, if they need one, and put their folder in the target's place."""
        with sole_writer(self.target.path):
            check_replaceable(self.target.path)
            if not self._is_own():
                raise self._taken_over()
            if contents is not None:
                self.new.write(CONTENTS, contents, bundle=bundle)
            if self.new != self.target:
                with reaching(self.target.path):
                    self._swap(Path(self.target.path), Path(self.new.path))
                return
            stale = set(self.target.names()) - {*names, CONTENTS}
            for name in stale if self._is_own() else ():
                self.target.remove(name)

    def _start(self) -> None:
        self._root.create().mark(self._mark)
        if not is_url(self.target.path):
            with reaching(self.target.path):
                self._restore()
                self._keep_private()
        others = set(self._root.names()) - {self.key, self._mark}
        for other in sorted(others, key=lambda name: not name.endswith(_RUN)):
            self._root.remove(other)
        if any(name != _OLD and not name.endswith(_RUN) for name in others):
            warn(
                f"The input or settings have changed since the unfinished run for {self._name}, "
                "so this one starts anew."
                if self._can_resume
                else f"The run for {self._name} starts anew, since your function may have changed."
            )
        if self.drafts.create().has_files():
            warn(f"Resuming the unfinished run for {self._name}.")

    def make_private(self) -> None:
        """Let only its owner read the unfinished work, if that is on disk."""
        if not is_url(self._root.path):
            with suppress(PermissionError):
                Path(self._root.path).chmod(stat.S_IRWXU)

    def _keep_private(self) -> None:
        """The work for an output that only its owner may read is as private."""
        with suppress(FileNotFoundError, PermissionError):
            if not Path(self.target.path).stat().st_mode & (stat.S_IRWXG | stat.S_IRWXO):
                self.make_private()

    def _swap(self, target: Path, new: Path) -> None:
        old = Path(self._root.path, _OLD)
        try:
            with keeping_mode(target, new):
                if target.exists():
                    target.rename(old)
                new.rename(target)
        finally:  # Windows refuses while, say, a virus scanner has a shard open.
            self._restore()
        for path in [old, *old.glob("*")] if old.exists() else ():
            with suppress(OSError):  # Windows deletes nothing that is read-only.
                path.chmod(path.stat().st_mode | stat.S_IWUSR)

    def _restore(self) -> None:
        """Put back the earlier output, if a run stopped between the two renames of a swap."""
        old, target = Path(self._root.path, _OLD), Path(self.target.path)
        if old.exists() and not target.exists():
            old.rename(target)

    def _fail(self, error: BaseException) -> None:
        is_own = True
        with suppress(FileError):
            is_own = self._is_own()
            # After an InputError the input or a setting must change, so nothing can be resumed.
            is_spent = (
                isinstance(error, InputError) or not self._can_resume or not self.drafts.has_files()
            )
            if is_own and is_spent and _OLD not in self._root.names():
                self._root.remove()
        if not is_own and isinstance(error, FileError):
            raise self._taken_over() from None

    def _is_own(self) -> bool:
        return self._mark in self._root.names()

    def _taken_over(self) -> FileError:
        return FileError(
            f"Another run has started on {self.target.path}, so this one stops. "
            "Let that one finish, or write elsewhere."
        )


def check_replaceable(target: str, inputs: Iterable[str] = ()) -> None:
    """Refuse a path that holds anything but an earlier result, or holds one of the `inputs`."""
    above = {path.rpartition("/")[0] if is_url(path) else Path(path).parent for path in inputs}
    if is_among(resolved(target), above):
        raise InputError(
            f"The folder {target} holds the input. Choose another name for the output."
        )
    with reaching(target) as (system, inner):
        is_file = system.isfile(inner)
    if not is_url(target) and not Path(target).parent.is_dir():
        raise MissingFileError(
            f"There is no folder {Path(target).parent}. Create it, or write elsewhere."
        )
    if is_file and (is_url(target) or not file_format.holds(target)):
        raise InputError(f"{target} is a file, and shards need a folder. Choose another name.")
    if foreign := [name for name in Folder(target).names() if not _OWN_NAME.fullmatch(name)]:
        raise InputError(
            f"The folder {target} holds other files: {listing(foreign, 3)}. Choose a new name."
        )
