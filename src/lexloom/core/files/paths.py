"""Users' paths and URLs, and the checks on an output's name."""

import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from lexloom.core.files.remote import identity, is_url, on_disk, reaching
from lexloom.core.messages.errors import InputError, InputTypeError, MissingFileError

PathLike = str | os.PathLike[str]

_OTHER_FORMATS = {".csv", ".tsv", ".xlsx", ".parquet", ".json", ".jsonl", ".txt", ".html"}
_OTHER_FORMATS |= {".npy", ".npz"}


def as_path(path: PathLike) -> Path:
    """Turn a user's path into a `Path`, with `~` expanded."""
    if not isinstance(path, str | os.PathLike):
        raise InputTypeError(f"Expected a file's path, not {type(path).__name__}.")
    if is_url(path):
        raise InputError(f"{path} is in a store, and this needs a file on this computer.")
    return Path(os.path.expanduser(path))  # noqa: PTH111 - Path's raises on "~$book.xlsx".


def as_location(path: PathLike) -> str:
    """Give a store's path as it is, and any other as one that holds in every working folder."""
    found = resolved(path)
    return os.path.abspath(found) if isinstance(found, Path) else found.rstrip("/")  # noqa: PTH100


def resolved(path: PathLike) -> Path | str:
    """Give a `Path` for anything on this computer, even by a URL, and a store's URL as it is."""
    if not is_url(path):
        return as_path(path)
    local = on_disk(str(path))
    return str(path) if local is None else Path(local)


def is_folder(location: str) -> bool:
    """Tell whether a path on disk or in a store is a folder."""
    if not is_url(location):
        return os.path.isdir(location)  # noqa: PTH112
    with reaching(location) as (system, inner):
        return bool(system.isdir(inner))


def suffix_of(path: PathLike) -> str:
    """Give a path's suffix in lower case."""
    return (Path(path) if is_url(path) else as_path(path)).suffix.lower()


def check_output(path: PathLike, inputs: Iterable[PathLike] = ()) -> PathLike:
    """Refuse a path that is a folder, lies in no folder, or is one of the `inputs`."""
    target = resolved(path)
    if isinstance(target, Path):
        if os.path.isdir(target):  # noqa: PTH112 - Path's raises on a name that is too long.
            raise InputError(f"{target} is a folder. Give the name of a file to write.")
        if not target.parent.is_dir():
            raise MissingFileError(
                f"There is no folder {target.parent}. Create it, or write elsewhere."
            )
    if is_among(target, inputs):
        raise InputError(f"{target} is an input file. Choose another name for the output.")
    return target


def check_saved_name(path: PathLike) -> PathLike:
    """Refuse to put lexloom's own format under a name that promises another."""
    if (suffix := suffix_of(path)) in _OTHER_FORMATS:
        raise InputError(
            f"save() writes a file for lx.load(), not a {suffix} file. End the name with .lexloom. "
            "For other programs, use export(), or write to_pandas()."
        )
    return path


def is_among(target: Path | str, others: Iterable[PathLike]) -> bool:
    """Tell whether a `resolved` path is one of the `others`, however those are spelled."""
    if isinstance(target, str):
        own = identity(target)
        return any(identity(str(other)) == own for other in filter(is_url, others))
    for other in others if os.path.exists(target) else ():  # noqa: PTH110
        with suppress(OSError):
            if target.samefile(resolved(other)):
                return True
    return False
