"""Folders of saved pieces, on disk or in a store, and the swap that makes a job's output appear."""

import os
import re
import shutil
import tempfile
import weakref
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from lexloom.core.errors import FileError, InputError, MissingFileError, listing, warn
from lexloom.core.stored import Stored
from lexloom.core.stores import is_url, reaching
from lexloom.recipe import storage

CONTENTS = "contents.lexloom"
"""The file that lists a folder's shards. It is written last."""
SHARD_NAME = re.compile(r"\d+-\w+\.shard")
_OWN_NAME = re.compile(rf"{CONTENTS}|{SHARD_NAME.pattern}|\.DS_Store|Thumbs\.db|desktop\.ini")


@dataclass(frozen=True)
class Folder:
    """A path that means the same to every worker."""

    path: str

    def __truediv__(self, name: str) -> "Folder":
        return Folder(f"{self.path}/{name}")

    def names(self) -> list[str]:
        """List what is in it, which is nothing if it is missing."""
        with reaching(self.path) as (system, inner):
            found = system.ls(inner, detail=False) if system.isdir(inner) else []
        return sorted(name.rstrip("/").rpartition("/")[2] for name in found)

    def write(self, name: str, value: Stored, *, lasting: bool = True) -> None:
        """Save one piece. One that is not `lasting` may be lost in a power cut, and is then redone."""
        with reaching(f"{self.path}/{name}") as (system, inner), system.open(inner, "wb") as file:
            storage.dump(value, file)
            if lasting and not is_url(self.path):
                file.flush()
                os.fsync(file.fileno())

    def read(self, name: str) -> Any:
        """Open one piece."""
        return storage.read(f"{self.path}/{name}")

    def find(self, name: str) -> Any:
        """Open one piece, or give `None` if it is missing or was cut short."""
        with suppress(MissingFileError, InputError):
            return self.read(name)
        return None

    def copy(self, name: str, target: "Folder") -> None:
        """Copy one piece to another folder."""
        if target != self:
            target.write(name, self.read(name))

    def create(self) -> "Folder":
        """Make the folder, if it is missing."""
        with reaching(self.path) as (system, inner):
            if not is_url(self.path) or "file" in system.protocol or "sftp" in system.protocol:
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


class Scratch:
    """A temporary folder that lasts as long as this object, in the process that made it."""

    def __init__(self) -> None:
        self.folder = Folder(tempfile.mkdtemp(prefix="lexloom-"))
        weakref.finalize(self, _remove_own, self.folder.path, os.getpid())


def _remove_own(path: str, owner: int) -> None:
    if os.getpid() == owner:
        shutil.rmtree(path, ignore_errors=True)


class Staging:
    """The hidden folder beside an output, in which a job's finished batches wait."""

    def __init__(self, target: str, key: str, *, is_file: bool = False) -> None:
        """`key` stands for the input and the settings. Work with another key is thrown away."""
        # Beside a link, the work might be on another disk, from which it cannot be renamed.
        target = target if is_url(target) or is_file else os.path.realpath(target)
        above, name = target.rsplit("/", 1) if is_url(target) else os.path.split(target)
        self.target, self._root = Folder(target), Folder(f"{above}/.{name}.partial")
        if others := [other for other in self._root.names() if other != key]:
            warn(
                f"The input or settings have changed since the unfinished run for {name}, "
                "so this one starts anew."
            )
            for other in others:
                self._root.remove(other)
        self.key, self._own = key, self._root / key
        self.new = self.target if is_url(target) and not is_file else self._own / "new"
        """Where the shards go. A store cannot rename a folder, so there they go to the target."""
        self.drafts = (self._own / "drafts").create()
        if self.drafts.names():
            warn(f"Resuming the unfinished run for {name}.")

    def shards(self) -> Folder:
        """Make the folder for the shards ready."""
        self._own.remove("new")
        return self.new.create()

    def publish(self, contents: Stored, names: Sequence[str]) -> None:
        """Write the list of the shards, and put their folder in the target's place."""
        check_replaceable(self.target.path)
        self.new.write(CONTENTS, contents)
        if self.new == self.target:
            for stale in set(self.target.names()) - {*names, CONTENTS}:
                self.target.remove(stale)
        else:
            with reaching(self.target.path):
                self._swap(Path(self.target.path), Path(self.new.path))
        self.clear()

    def _swap(self, target: Path, new: Path) -> None:
        old = new.with_name("old")
        if target.is_dir():
            shutil.copymode(target, new)  # A private folder stays private.
        try:
            if target.exists():
                self._own.remove(old.name)
                target.rename(old)
            new.rename(target)
        except BaseException:  # Windows refuses while, say, a virus scanner has a shard open.
            if old.exists() and not target.exists():
                old.rename(target)
            raise

    def clear(self) -> None:
        """Delete the finished batches."""
        self._root.remove()

    def tidy(self) -> None:
        """After a failure, leave nothing behind unless there is work to resume."""
        with suppress(FileError):
            if not self.drafts.names():
                self.clear()


def check_replaceable(target: str) -> None:
    """Refuse a path that holds anything but an earlier result."""
    with reaching(target) as (system, inner):
        is_file = system.isfile(inner)
    if not is_url(target) and not Path(target).parent.is_dir():
        raise MissingFileError(
            f"There is no folder {Path(target).parent}. Create it, or write elsewhere."
        )
    if is_file and (is_url(target) or not storage.holds(target)):
        raise InputError(f"{target} is a file, and shards need a folder. Choose another name.")
    if foreign := [name for name in Folder(target).names() if not _OWN_NAME.fullmatch(name)]:
        raise InputError(
            f"The folder {target} holds other files: {listing(foreign, 3)}. Choose a new name."
        )
