"""The places that published models come from, and where their files lie on this computer."""

import os
import re
import warnings
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import Protocol

from lexloom.core.messages.errors import FileError, missing_extra

HUB_PREFIX = "hf://"
HUB_NAME = re.compile(r"\w[\w.-]*/\w[\w.-]*", re.ASCII)
_UNKNOWN = "unknown"
_LONGEST_WAIT = 86_400  # Seconds. A user's timeout of weeks overflows the HTTP client's timer.
_PUBLISHERS = (
    *("minishlab", "sentence-transformers", "cross-encoder", "intfloat", "BAAI", "Snowflake"),
    *("ibm-granite", "mixedbread-ai", "thenlper", "Xenova"),
)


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
        cached = Path(HF_HUB_CACHE, self._cached_as, "snapshots")
        with suppress(OSError):
            return sorted(cached.iterdir(), key=lambda folder: folder.name != revision)
        return []

    def remedy(self, revision: str, files: Sequence[str]) -> str:
        again = " --force-download" * any(it.name == revision for it in self.folders(revision))
        return f"run hf download {self.name} {' '.join(files)} --revision {revision}{again}"

    def download(self, files: Sequence[str], revision: str | None = None) -> Path:
        """Fetch those of `files` that a revision has, unless they are cached.

        The folder is named after the commit. With no revision, that is the one that came before.
        """
        try:
            with warnings.catch_warnings():  # Its bars work in a notebook without widgets too.
                warnings.filterwarnings("ignore", "IProgress not found")
                from huggingface_hub import constants, snapshot_download
        except ImportError:
            raise missing_extra("semantic", "Hugging Face models", "huggingface_hub") from None
        fetch = partial(snapshot_download, self.name, revision=revision, allow_patterns=list(files))
        with suppress(OSError, ValueError):
            folder = Path(fetch(local_files_only=True))
            # Only its list of the commit's files can tell the client that none is missing.
            if folder.parents[1].joinpath("trees", f"{folder.name}.json").is_file():
                return folder
        constants.HF_HUB_ETAG_TIMEOUT = min(constants.HF_HUB_ETAG_TIMEOUT, _LONGEST_WAIT)
        try:
            return Path(fetch())
        except Exception as error:  # Those of its HTTP client have no narrower base.
            cause = str(error).strip().partition("\n")[0]
            raise FileError(
                f"Cannot get {self.name} from Hugging Face ({cause}). Check the name and your "
                "connection. With no network, load it on a computer that has one, and copy the "
                f"folder {self._cached_as} from that one's Hugging Face cache to "
                f"{constants.HF_HUB_CACHE}. Or give the path of a folder that holds the model."
            ) from error

    @property
    def _cached_as(self) -> str:
        return f"models--{self.name.replace('/', '--')}"


WORDLLAMA = Package("wordllama", "semantic")


def hub_name(source: object, *, any_owner: bool = False) -> str | None:
    """Give the model that a text names, unless it is a path.

    "modles/mine" looks just like a name, so only some owners go without the prefix.
    """
    if not isinstance(source, str) or not HUB_NAME.fullmatch(
        name := source.removeprefix(HUB_PREFIX)
    ):
        return None
    owner = name.partition("/")[0]
    is_owner = (any_owner or owner in _PUBLISHERS) and not os.path.exists(owner)  # noqa: PTH110
    return name if name != source or is_owner else None


def source_named(source: str) -> Source | None:
    """Give what a saved file's name stands for. A file cannot have any other package searched."""
    name = source.removeprefix(HUB_PREFIX)
    if name != source and HUB_NAME.fullmatch(name):
        return Repository(name)
    return WORDLLAMA if source == WORDLLAMA.name else None
