"""The saved format: an uncompressed ZIP file of a JSON manifest and plain arrays.

docs/saving.md describes it. Nothing in a file is ever run: the manifest can name only the
classes that have a saved name, and every value is checked against its annotation.
"""

import hashlib
import io
import json
import re
import zipfile
from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import cache
from pathlib import Path
from types import UnionType
from typing import Any, BinaryIO, ClassVar, Union, cast, get_args, get_origin, get_type_hints

import numpy as np
import pandas as pd
import pyarrow as pa

from lexloom.core.compute.arrays import Array
from lexloom.core.files.atomic import atomic_write
from lexloom.core.files.paths import PathLike, as_path, resolved
from lexloom.core.files.remote import is_url, reaching
from lexloom.core.messages.errors import FileError, InputError, InputTypeError, MissingFileError
from lexloom.core.metadata.series import portable
from lexloom.core.savable import FORMAT_VERSION, SAVED_TYPES, Savable, require
from lexloom.core.text.phrases import Phrases
from lexloom.core.text.strings import Strings
from lexloom.models.published import Published
from lexloom.recipe.upgrades import Fields, upgraded

_MANIFEST = "manifest.json"
_LARGEST_MANIFEST = 1 << 28
_DTYPES = ("|b1", "|u1", "<u2", "<i4", "<i8", "<f4", "<f8")
_PIECE = 1 << 20


class _NewerFileError(InputError):
    def __str__(self) -> str:
        origin, sign = self.args
        return f"{origin} is from a newer release of lexloom: {sign}. Upgrade lexloom to open it."


def write(
    value: Savable, path: PathLike, inputs: Iterable[PathLike] = (), *, bundle: bool = False
) -> None:
    """Save an object, atomically. With `bundle`, published models are stored and not referred to."""
    with atomic_write(path, inputs) as file:
        dump(value, file, bundle=bundle)


def dump(value: Savable, file: BinaryIO, *, bundle: bool = False) -> None:
    """Write an object to an open file."""
    members = _members(value, _Writer(bundle))
    with zipfile.ZipFile(file, "w") as archive:
        for name, content in members.items():
            # ZipInfo's fixed date makes equal objects give equal files.
            with archive.open(zipfile.ZipInfo(name), "w", force_zip64=True) as member:
                member.write(content)


def digest(*values: Any) -> str | None:
    """Give a short text that changes with any of these objects or plain values.

    There is none if they hold a user's function, since no one can tell whether that has changed.
    """
    hasher, writer = hashlib.sha256(), _Writer(bundle=False)
    for content in _members(values, writer).values():
        hasher.update(content)
    return None if writer.met_code else hasher.hexdigest()[:16]


def _members(value: Any, writer: _Writer) -> dict[str, memoryview]:
    manifest = {"format": "lexloom", "version": FORMAT_VERSION, "object": writer.encode(value)}
    return {_MANIFEST: memoryview(json.dumps(manifest).encode()), **writer.members}


def read(path: PathLike) -> Savable:
    """Open what `write` saved."""
    file = _open(path)
    try:
        with file, zipfile.ZipFile(file) as archive:
            return _Reader(archive, file.seek(0, io.SEEK_END), path).read()
    except _NewerFileError, MemoryError, Warning:
        raise
    except Exception as error:  # Damage can surface as nearly any error of zipfile or Arrow.
        reason = str(error) if isinstance(error, ValueError | zipfile.BadZipFile) else repr(error)
        raise InputError(
            f"{path} is damaged or was not saved by lexloom ({reason:.200}). "
            "Save it again from its source; for texts and tables, use lx.read()."
        ) from error


def _open(path: PathLike) -> BinaryIO:
    if is_url(path):
        with reaching(str(path)) as (system, inner):
            return io.BytesIO(system.cat_file(inner))
    try:
        return as_path(path).open("rb")
    except FileNotFoundError:
        full = f"{path}.lexloom"
        hint = f'Did you mean "{full}"?' if holds(full) else "Check the name and the folder."
        raise MissingFileError(f"There is no file {path}. {hint}") from None
    except OSError as error:
        raise FileError(f"Cannot open {path}: {error.strerror}.") from error


def holds(path: PathLike, kind: type[Savable] | None = None) -> bool:
    """Tell whether a file on disk is a saved object, and of this class if one is given."""
    name = kind_in(path)
    return name is not None and (kind is None or name == kind._saved_as)


def kind_in(path: PathLike) -> str | None:
    """Name the class of the object in a file on disk, without loading it."""
    with suppress(OSError):
        if isinstance(local := resolved(path), Path) and local.is_file():
            with local.open("rb") as file:
                head = file.read(300)
            found = re.search(rb'"object": {"type": "(\w+)"', head)
            return found[1].decode() if found and head.startswith(b"PK") else None
    return None


def assembled(fields: Fields, version: int, origin: object) -> Savable:
    """Build an object from the fields of any format so far. One that is absent has its default."""
    _check_version(version, origin)
    fields = dict(upgraded(fields, version))
    if (kind := SAVED_TYPES.get(name := fields.pop("type"))) is None:
        raise _NewerFileError(origin, f"it holds a {name!r:.40}, which this one does not know")
    names = _names(cast(type, kind))
    for key in fields.keys() - names.keys():
        raise _NewerFileError(origin, f"its {name} has a {key!r:.40}, which this one does not know")
    return kind._assemble(**{names[key]: value for key, value in fields.items()})


def saved_fields(kind: type) -> list[str]:
    """List what a file holds of a class."""
    return [name.lstrip("_") for name in _attributes(kind)]


def _check_version(version: int, origin: object) -> None:
    if version > FORMAT_VERSION:
        sign = f"it has format {version}, and this one reads formats up to {FORMAT_VERSION}"
        raise _NewerFileError(origin, sign)


def _unsaved(kind: type) -> set[str]:
    """Give the attributes that a class or any of its bases keeps in memory only."""
    return {name for base in kind.__mro__ for name in getattr(base, "unsaved", ())}


@cache
def _attributes(kind: Any) -> dict[str, Any]:
    return {
        name: hint
        for name, hint in get_type_hints(kind).items()
        if get_origin(hint) is not ClassVar and name not in _unsaved(kind)
    }


@cache
def _names(kind: Any) -> dict[str, str]:
    """Give each attribute under its name in files and pickles."""
    return {name.lstrip("_"): name for name in (*_attributes(kind), *_unsaved(kind))}


class _Writer:
    """Turns objects into JSON values, and collects the arrays that those refer to."""

    def __init__(self, bundle: bool) -> None:
        self.bundle, self.met_code = bundle, False
        self.members: dict[str, memoryview] = {}
        self._seen: dict[int, tuple[object, str]] = {}

    def encode(self, value: Any) -> Any:
        match value:
            case Published() if self.bundle:
                return self.encode(value.content)
            case Savable():
                if value._saved_as is None:
                    raise InputTypeError(f"A {type(value).__name__} has no saved form.")
                self.met_code |= value._has_code
                value, attributes = value._to_save(), _attributes(cast(type, type(value)))
                parts = {name.lstrip("_"): self.encode(getattr(value, name)) for name in attributes}
                return {"type": value._saved_as, **parts}
            case Mapping():
                return {"type": "map", "items": {key: self.encode(it) for key, it in value.items()}}
            case Phrases():
                return self.encode(value.spelling)
            case Strings():
                return {
                    "type": "strings",
                    "data": self.encode(value.data),
                    "offsets": self.encode(value.offsets),
                }
            case np.ndarray():
                member = self._add(
                    value, np.ascontiguousarray(value).reshape(-1).view(np.uint8), "bin"
                )
                return {
                    "type": "array",
                    "dtype": value.dtype.str,
                    "shape": value.shape,
                    "member": member,
                }
            case pd.Index():
                return {**self.encode(value.to_frame(index=False, name="name")), "type": "index"}
            case pd.DataFrame():
                return {"type": "table", "member": self._add(value, _table_bytes(value), "arrow")}
            case pa.Table():
                return {"type": "cells", "member": self._add(value, _arrow_bytes(value), "arrow")}
            case tuple():
                return [self.encode(item) for item in value]
        return value

    def _add(self, owner: object, content: Any, suffix: str) -> str:
        if id(owner) not in self._seen:
            name = f"{len(self.members)}.{suffix}"
            self._seen[id(owner)], self.members[name] = (owner, name), memoryview(content)
        return self._seen[id(owner)][1]


def _table_bytes(frame: pd.DataFrame) -> Any:
    columns = {str(name): portable(column) for name, column in frame.items()}
    try:
        table = pa.Table.from_pandas(pd.DataFrame(columns, frame.index), preserve_index=False)
        table.slice(0, 1).to_pandas()  # What cannot be opened again must not be saved.
    except (pa.ArrowException, OverflowError, TypeError, ValueError) as error:
        raise InputError(
            f"The metadata cannot be saved: {error.args[-1]}. "
            "Give that column one plain type, as in with_meta(column=values.astype(str))."
        ) from error
    return _arrow_bytes(table)


def _arrow_bytes(table: pa.Table) -> Any:
    # Of a slice, Arrow would write some of the bytes that follow it.
    table = table.take(np.arange(len(table)))
    sink = pa.BufferOutputStream()
    with pa.ipc.new_file(sink, table.schema) as file:
        file.write_table(table)
    return sink.getvalue()


class _Reader:
    """Turns a manifest back into objects."""

    def __init__(self, archive: zipfile.ZipFile, file_size: int, path: PathLike) -> None:
        members = archive.infolist()
        # Members are stored as they are, so opening a file takes no more memory than its size.
        require(
            all(member.compress_type == zipfile.ZIP_STORED for member in members),
            "it is compressed",
        )
        require(sum(member.file_size for member in members) <= file_size, "it is cut short")
        self.archive, self.path, self.version = archive, path, FORMAT_VERSION
        self._contents: dict[str, Array] = {}

    def read(self) -> Savable:
        require(
            self.archive.getinfo(_MANIFEST).file_size <= _LARGEST_MANIFEST,
            "its manifest is too large",
        )
        manifest = json.loads(self.archive.read(_MANIFEST))
        require(
            manifest["format"] == "lexloom" and manifest["version"] >= 1, "its format is unknown"
        )
        self.version = manifest["version"]
        _check_version(self.version, self.path)
        value = self.decode(manifest["object"])
        require(isinstance(value, Savable))
        return value  # type: ignore[no-any-return]

    def decode(self, value: Any) -> Any:
        if isinstance(value, list):
            return tuple(map(self.decode, value))
        if not isinstance(value, dict):
            return value
        match value["type"]:
            case "array":
                require(value["dtype"] in _DTYPES and all(size >= 0 for size in value["shape"]))
                return self._content(value["member"]).view(value["dtype"]).reshape(value["shape"])
            case "map":
                return {key: self.decode(item) for key, item in value["items"].items()}
            case "strings":
                strings = Strings(self.decode(value["data"]), self.decode(value["offsets"]))
                strings.validate()
                return strings
            case "table" | "index" | "cells":
                table = pa.ipc.open_file(pa.py_buffer(self._content(value["member"]))).read_all()
                table.validate(full=True)
                if value["type"] == "cells":
                    return table
                frame = table.to_pandas().reset_index(drop=True)
                return frame if value["type"] == "table" else pd.Index(frame["name"]).rename(None)
        return self._object(value)

    def _object(self, saved: dict[str, Any]) -> Savable:
        require(isinstance(saved["type"], str))
        fields = {key: self.decode(value) for key, value in saved.items()}
        made = assembled(fields, self.version, self.path)
        require(not vars(made).keys() & _unsaved(type(made)), "it holds what is never saved")
        for name, hint in _attributes(cast(type, type(made))).items():
            problem = f"{made._saved_as}'s {name.lstrip('_')} is missing or has the wrong type"
            require(hasattr(made, name) and _fits(getattr(made, name), hint), problem)
        made._validate()
        return made._loaded()

    def _content(self, name: str) -> Array:
        if name not in self._contents:
            content = np.empty(self.archive.getinfo(name).file_size, np.uint8)
            with self.archive.open(name) as member:
                for start in range(0, len(content), _PIECE):
                    content[start : start + _PIECE] = np.frombuffer(member.read(_PIECE), np.uint8)
            self._contents[name] = content
        return self._contents[name]


def _fits(value: object, hint: Any) -> bool:
    origin, arguments = get_origin(hint), get_args(hint)
    if origin in (UnionType, Union):
        return any(_fits(value, option) for option in arguments)
    if origin is Mapping:
        return isinstance(value, dict) and all(_fits(item, arguments[1]) for item in value.values())
    if origin is tuple:
        return isinstance(value, tuple) and all(_fits(item, arguments[0]) for item in value)
    return isinstance(value, np.ndarray if hint == Array else origin or hint)
