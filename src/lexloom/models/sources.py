"""The places that published models come from, and where their files lie on this computer."""

import re
from collections.abc import Sequence
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from typing import Protocol

from lexloom.core.messages.errors import FileError, missing_extra

HUB_PREFIX = "hf://"
HUB_NAME = re.compile(r"\w[\w.-]*/\w[\w.-]*", re.ASCII)
_UNKNOWN = "unknown"


class Source(Protocol):
    """A publisher of model files."""

    def folders(self, revision: str) -> list[Path]:
        """List the folders that may hold a revision's files. This runs and downloads nothing."""

    def remedy(self, revision: str, files: Sequence[str]) -> str:
        """Say how to get them, as the end of a sentence. The command comes last, for copying."""


class Package:
    """A Python package whose data holds a model. Its revisions are its releases."""

    def __init__(self, name: str, extra: str) -> None:
        self.name, self.extra = name, extra

    def folders(self, revision: str = "") -> list[Path]:
        spec = find_spec(self.name)  # Any release will do, if its files are the same.
        return list(map(Path, (spec and spec.submodule_search_locations) or ()))

    def remedy(self, revision: str, files: Sequence[str]) -> str:
        if self.folders() and revision != _UNKNOWN:
            return f"run pip install --force-reinstall --no-deps {self.name}=={revision}"
        return (
            f'run pip install ".[{self.extra}]" in the lexloom folder, or pip install {self.name}'
        )

    def revision(self) -> str:
        """Give the release that is installed."""
        from importlib.metadata import PackageNotFoundError, version

        with suppress(PackageNotFoundError):
            return version(self.name)
        return _UNKNOWN  # A frozen program may have a package's files alone.


class Repository:
    """A model on the Hugging Face Hub. Its revisions are commits, kept in the Hub's own cache."""

    def __init__(self, name: str) -> None:
        self.name = name

    def folders(self, revision: str) -> list[Path]:
        try:
            from huggingface_hub.constants import HF_HUB_CACHE
        except ImportError:
            raise missing_extra("semantic", "Hugging Face models", "huggingface_hub") from None
        # Most commits change only the model's card, so any other may have the same files.
        cached = Path(HF_HUB_CACHE, f"models--{self.name.replace('/', '--')}", "snapshots")
        with suppress(OSError):
            return sorted(cached.iterdir(), key=lambda folder: folder.name != revision)
        return []

    def remedy(self, revision: str, files: Sequence[str]) -> str:
        again = " --force-download" * any(it.name == revision for it in self.folders(revision))
        return f"run hf download {self.name} {' '.join(files)} --revision {revision}{again}"

    def download(self, files: Sequence[str]) -> Path:
        """Fetch those of `files` that the latest commit has. The folder is named after the commit."""
        try:
            from huggingface_hub import snapshot_download
        except ImportError:
            raise missing_extra("semantic", "Hugging Face models", "huggingface_hub") from None
        try:
            return Path(snapshot_download(self.name, allow_patterns=list(files)))
        except Exception as error:  # Those of its HTTP client have no narrower base.
            cause = str(error).strip().partition("\n")[0]
            raise FileError(
                f"Cannot get {self.name} from Hugging Face ({cause}). "
                "Check the name and your connection, or load a folder that holds the model."
            ) from error


WORDLLAMA = Package("wordllama", "semantic")


def source_named(source: str) -> Source | None:
    """Give what a saved file's name stands for. A file cannot have any other package searched."""
    name = source.removeprefix(HUB_PREFIX)
    if name != source and HUB_NAME.fullmatch(name):
        return Repository(name)
    return WORDLLAMA if source == WORDLLAMA.name else None
