"""The .lexloom files that commands write and open."""

from typing import TypeVar

from typer import BadParameter

import lexloom as lx
from lexloom.core.errors import InputError
from lexloom.core.files import PathLike, check_output, suffix_of

Saved = TypeVar("Saved")

SUFFIX = ".lexloom"


def is_saved(path: PathLike) -> bool:
    """Tell whether a path names a saved object."""
    return suffix_of(path) == SUFFIX


def saved_path(output: str) -> PathLike:
    """Check the name given to -o for a saved object."""
    if not is_saved(output):
        raise BadParameter(f"End the name with {SUFFIX}.", param_hint="-o")
    return check_output(output)


def load_as(kind: type[Saved], path: PathLike) -> Saved:
    """Open a file that must hold one kind of object."""
    loaded = lx.load(path)
    if not isinstance(loaded, kind):
        raise InputError(
            f"{path} holds a saved {type(loaded).__name__}, and this needs a saved {kind.__name__}."
        )
    return loaded
