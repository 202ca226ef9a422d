"""Opening saved objects."""

from typing import Any

import lexloom.classifier
import lexloom.index
import lexloom.regressor  # noqa: F401
from lexloom.collection import Result
from lexloom.core.errors import InputError
from lexloom.core.files import PathLike, as_location, is_folder
from lexloom.recipe import storage


def load(path: PathLike) -> Any:
    """Open what any object's `save` wrote. Nothing in the file is run.

    >>> path = getfixture("tmp_path") / "counts.lexloom"
    >>> lx.Corpus(["red fox"]).count().save(path)
    >>> lx.load(path).terms
    ['fox', 'red']
    """
    location = as_location(path)
    if is_folder(location):
        from lexloom.scale.results import open_shards

        return open_shards(location)
    value = storage.read(path)
    if not isinstance(value, Result):
        raise InputError(f"{path} is damaged: it holds only part of an object. Save it again.")
    return value._read_from([location])
