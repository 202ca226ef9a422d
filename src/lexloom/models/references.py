"""Naming a published model by its source, its revision and the hashes of its files."""

import hashlib
import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from lexloom.core.messages.errors import FileError
from lexloom.core.messages.spelling import Message
from lexloom.core.savable import Savable, require
from lexloom.models.sources import source_named

# These are joined to folders and shown in commands, so none can lead upward or be an option.
_WORD = r"\w[\w.+-]{0,199}"
_SOURCE, _REVISION, _FILE, _HASH = (
    re.compile(pattern, re.ASCII)
    for pattern in (r"\w[\w.:/-]{0,299}", _WORD, rf"{_WORD}(/{_WORD}){{0,4}}", "[0-9a-f]{64}")
)
_MOST_FILES = 32


class MissingModelError(FileError):
    """The model that a saved object refers to is not on this computer, or is not the same."""


@dataclass(frozen=True, eq=False)
class Reference(Savable, saved_as="Reference"):
    """Which model something was made with."""

    source: str
    revision: str
    """What to install or download. Only the hashes decide whether a model is the same."""
    hashes: Mapping[str, str]
    """For each file, by its path in the model's folder."""

    @classmethod
    def of(
        cls, source: str, revision: str, folder: Path, files: Iterable[Path]
    ) -> Reference | None:
        """Name the model whose files lie in `folder`, unless `load` would refuse those names."""
        hashes = {file.relative_to(folder).as_posix(): hash_of(file) for file in files}
        made = cls(source, revision, hashes)
        return made if made._is_well_formed() else None

    @property
    def identity(self) -> tuple[object, ...]:
        """What references to the same model have in common."""
        return self.source, *self.hashes.items()

    def find(self) -> list[Path]:
        """Give the model's files, checked against their hashes, or say how to get them."""
        needs = f"This needs the model {self.source} ({self.revision}) that it was made with"
        if (source := source_named(self.source)) is None:
            raise MissingModelError(f"{needs}, whose source is unknown here. Upgrade lexloom.")
        problem = "which is not on this computer"
        for folder in source.folders(self.revision):
            files = {folder / name: expected for name, expected in self.hashes.items()}
            with suppress(OSError):
                if all(map(Path.is_file, files)):
                    changed = next((it for it in files if hash_of(it) != files[it]), None)
                    if changed is None:
                        return list(files)
                    problem = f"but {changed} differs from it"
        remedy = source.remedy(self.revision, list(self.hashes))
        bundle = Message("bundle=True", "--bundle")  # A flag of the command that saved the file.
        raise MissingModelError(
            f"{needs}, {problem}. Save it again with "
            + bundle
            + f" on a computer that has the model, or {remedy}"
        )

    def _is_well_formed(self) -> bool:
        return bool(
            _SOURCE.fullmatch(self.source)
            and _REVISION.fullmatch(self.revision)
            and 0 < len(self.hashes) <= _MOST_FILES
            and all(_FILE.fullmatch(it) and _HASH.fullmatch(self.hashes[it]) for it in self.hashes)
        )

    def _validate(self) -> None:
        require(self._is_well_formed(), "it names a model wrongly")


def hash_of(path: Path) -> str:
    """Give a file's SHA-256. That of JSON leaves out line ends, which vary between a model's builds."""
    with path.open("rb") as file:
        if path.suffix == ".json":
            return hashlib.sha256(file.read().replace(b"\r", b"").replace(b"\n", b"")).hexdigest()
        return hashlib.file_digest(file, "sha256").hexdigest()
