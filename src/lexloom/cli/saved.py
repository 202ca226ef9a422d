"""The .lexloom files that commands write and open."""

import os
from collections.abc import Iterable
from typing import Any

from click import BadParameter

import lexloom as lx
from lexloom.core.files.paths import PathLike, check_output, suffix_of
from lexloom.core.messages.errors import InputError

SUFFIX = ".lexloom"

_NEEDED = {
    "Encoder": "an encoder",
    "Index": "an index from lexloom index",
    "Model": "a model from lexloom train as its first argument",
}
_USES = {
    "Index": 'It is for: lexloom search {} "some words"',
    "Classifier": "It is for: lexloom predict {} PATH",
    "MultiLabelClassifier": "It is for: lexloom predict {} PATH",
    "Regressor": "It is for: lexloom predict {} PATH",
    "Encoder": "It is for: --vectors {}",
    "Vectors": "It is for: --vectors {}",
}


def is_saved(path: PathLike) -> bool:
    """Tell whether a path names a saved object."""
    return suffix_of(path) == SUFFIX


def saved_path(output: str) -> PathLike:
    """Check the name given to -o for a saved object."""
    if not is_saved(output):
        raise BadParameter(f"End the name with {SUFFIX}.", param_hint="-o")
    return check_output(output)


def load_as[Saved](kind: type[Saved], path: PathLike, vectors: Any = None) -> Saved:
    """Open a file that must hold one kind of object."""
    from lexloom.recipe.file_format import holds

    needed = _NEEDED[kind.__name__]
    if not is_saved(path) and os.path.exists(path) and not holds(path):  # noqa: PTH110
        raise InputError(f"{path} was not saved by lexloom. This needs {needed}.")
    loaded = lx.load(path, vectors=vectors)
    if not isinstance(loaded, kind):
        raise _wrong_kind(path, type(loaded).__name__, needed)
    return loaded


def refuse_saved(paths: Iterable[PathLike]) -> None:
    """Refuse a saved object where texts are to be read."""
    for path in filter(is_saved, paths):
        from lexloom.recipe.file_format import kind_in

        if kind := kind_in(path):
            raise _wrong_kind(path, kind, "texts or tables")


def _wrong_kind(path: PathLike, kind: str, needed: str) -> InputError:
    use = _USES.get(kind, "Open it in Python, with lexloom.load().").format(path)
    return InputError(f"{path} holds a saved {kind}, and this needs {needed}. {use}")
