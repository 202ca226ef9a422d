"""Opening saved objects."""

import os
from contextlib import ExitStack, suppress
from typing import Any

import lexloom.classifier
import lexloom.index
import lexloom.regressor  # noqa: F401
from lexloom.collection import Result
from lexloom.core.edits import remember
from lexloom.core.errors import FileError, InputError, MissingFileError
from lexloom.core.files import PathLike, as_location, is_folder, sole_writer
from lexloom.core.stores import is_url
from lexloom.recipe import storage


def load(path: PathLike) -> Any:
    """Open what any object's `save` wrote. Nothing in the file is run.

    >>> path = getfixture("tmp_path") / "counts.lexloom"
    >>> lx.Corpus(["red fox"]).count().save(path)
    >>> lx.load(path).terms
    ['fox', 'red']
    """
    location = as_location(path)
    with suppress(InputError, MissingFileError):
        return _load(path, location)
    # No system replaces a folder in one step, so look again once its writer, if any, has done.
    with ExitStack() as held:
        if os.path.isdir(os.path.dirname(location)) or is_url(location):  # noqa: PTH112, PTH120
            with suppress(FileError):
                held.enter_context(sole_writer(path))
        return _load(path, location)


def _load(path: PathLike, location: str) -> Any:
    if is_folder(location):
        from lexloom.scale.results import open_shards

        return open_shards(location)
    remember(location)
    value = storage.read(path)
    if not isinstance(value, Result):
        raise InputError(f"{path} is damaged: it holds only part of an object. Save it again.")
    return value._read_from([location])
