"""Opening saved objects."""

import copyreg
import os
from contextlib import ExitStack, suppress
from importlib import import_module
from typing import Any

from lexloom.core.files.atomic import sole_writer
from lexloom.core.files.edits import Opened
from lexloom.core.files.paths import PathLike, as_location, is_folder
from lexloom.core.files.remote import is_url
from lexloom.core.messages.errors import FileError, InputError, InputTypeError, MissingFileError
from lexloom.core.messages.spelling import keyword
from lexloom.core.savable import SAVED_TYPES, pickled
from lexloom.core.text.strings import Strings
from lexloom.objects.collection import Result
from lexloom.objects.text_encoder import Encoder
from lexloom.recipe import file_format
from lexloom.recipe.encoder_steps import CallFunction, supplying

# A file can name only classes that have been defined. These import all the others.
for _module in ("supervised.training", "objects.index", "recipe.summary_steps"):
    import_module(f"lexloom.{_module}")

copyreg.pickle(Opened, lambda it: pickled("opened", location=str(it), stamp=it.stamp))


def load(path: PathLike, *, vectors: Encoder | None = None) -> Any:
    """Open what any object's `save` wrote. Nothing in the file is run.

    What was made with `lx.Encoder(function)` needs that again, as `vectors`, to embed new texts.

    >>> path = getfixture("tmp_path") / "counts.lexloom"
    >>> lx.Corpus(["red fox"]).count().save(path)
    >>> lx.load(path).terms
    ['fox', 'red']
    """
    step = getattr(vectors, "_step", vectors)
    if not isinstance(step, CallFunction | None):
        raise InputTypeError(
            keyword("vectors")
            + " gives a saved object its function again. Any other model is found by itself."
        )
    with supplying(step):
        return _load_whole(path)


def _load_whole(path: PathLike) -> Any:
    location = as_location(path)
    with suppress(InputError, MissingFileError):
        return _load(path, location)
    # No system replaces a folder in one step, so look again once its writer, if any, has done.
    with ExitStack() as held:
        if os.path.isdir(os.path.dirname(location)) or is_url(location):  # noqa: PTH112, PTH120
            with suppress(FileError):
                held.enter_context(sole_writer(path))
        return _load(path, location)


def unpickled(version: int, fields: dict[str, Any]) -> object:
    """Give the object of a pickle, with what it held in memory alone too."""
    if fields["type"] == "strings":
        return Strings(fields["data"], fields["offsets"])
    if fields["type"] == "opened":
        return Opened.at(fields["location"], fields["stamp"])
    if fields["type"] not in SAVED_TYPES:
        import_module("lexloom.scale.scans")  # A worker may meet a scan's pieces first.
    return file_format.assembled(fields, version, "This pickle")


def _load(path: PathLike, location: str) -> Any:
    if is_folder(location):
        from lexloom.scale.results import open_shards

        return open_shards(location)
    opened = Opened.at(location)
    value = file_format.read(path)
    if not isinstance(value, Result):
        raise InputError(f"{path} is damaged: it holds only part of an object. Save it again.")
    return value._read_from([opened])
