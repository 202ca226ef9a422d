"""Reading files into one set of documents, with their names and metadata."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd
import pyarrow as pa

from lexloom.core.errors import InputError, InputTypeError, MissingExtraError, listing, warn
from lexloom.core.options import one_of
from lexloom.core.progress import task
from lexloom.reading.cells import flat, is_text
from lexloom.reading.columns import (
    column_key,
    distinct_names,
    find_column,
    is_text_name,
    obvious_text_column,
)
from lexloom.reading.decoding import STANDARD_INPUT, Decoder, load
from lexloom.reading.finding import File, Source, find_files
from lexloom.reading.formats import read_delimited, read_text, read_unlabelled
from lexloom.reading.mailboxes import MAIL_READERS
from lexloom.reading.naming import compile_name_pattern, name_columns
from lexloom.reading.pages import EXTRA_READERS, read_pdf
from lexloom.reading.parts import Conversion, NoDocumentsError, Reader, Table
from lexloom.reading.results import is_word_vectors
from lexloom.reading.spreadsheets import read_spreadsheet
from lexloom.reading.units import UNITS, cut
from lexloom.reading.values import to_series

Part = tuple[File, str | Table]

_NEEDS_EXTRA = "PDF and Word files need the extra [documents]"
_BATCH_FILES = 256
_BATCH_BYTES = 1 << 20


@dataclass(frozen=True)
class Documents:
    """What a corpus is built from. `paths` are the files that must not be overwritten."""

    texts: list[str] | pa.ChunkedArray
    names: list[str] | None
    meta: pd.DataFrame | None
    paths: list[str]
    text_column: tuple[str, int] | None
    """The name and place of the texts in the first table, if there was one."""


def read_documents(
    source: Source,
    *,
    text: str | None = None,
    encoding: str | None = None,
    name_pattern: str | re.Pattern[str] | None = None,
    sheet: str | None = None,
    unit: str = "file",
) -> Documents:
    """Read each text file as one document, and each row of a table as one."""
    if not isinstance(text, str | None):
        raise InputTypeError(f'text must be one column\'s name, as in text="review", not {text!r}.')
    pattern = None if name_pattern is None else compile_name_pattern(name_pattern)
    one_of("unit", unit, UNITS)
    decoder = Decoder(encoding)
    files = find_files(source)
    if sheet is not None:
        files = _with_sheet(files, sheet)
    if text is not None and all(file.reader is read_text for file in files):
        if not all(file.named for file in files):
            raise InputError(
                f'text="{text}" names a column, but these are text files. Leave it out.'
            )
        files = [file._replace(reader=read_delimited) for file in files]  # Excel's "Text" export.

    parts = _without_side_tables(list(_read_all(files, decoder, text)), text)
    if unit != "file":
        parts = _cut_up(parts, unit)
    decoder.report()
    _report_notes(parts)
    if text is not None and parts and all(isinstance(part, str) for _, part in parts):
        raise InputError(f'text="{text}" names a column, but there is no table. Leave it out.')
    sizes = [1 if isinstance(part, str) else len(part.columns) for _, part in parts]
    if not any(sizes):
        raise InputError(f"There are no documents in {listing([file.path for file in files], 5)}.")
    if empty := [file.path for (file, _), size in zip(parts, sizes, strict=True) if not size]:
        warn(f"There are no rows in {listing(empty, 5)}.")
        parts = [part for part, size in zip(parts, sizes, strict=True) if size]
        sizes = [size for size in sizes if size]

    file_names = [file.name for file, _ in parts]
    per_file = name_columns(file_names, pattern)
    texts: list[str] | pa.ChunkedArray = [part for _, part in parts if isinstance(part, str)]
    names: list[str] | None = file_names
    columns: dict[str, pa.ChunkedArray] = {}
    text_column = None
    if len(texts) < len(parts):
        wholes = any(isinstance(part, str) or part.whole for _, part in parts)
        names = _mixed_names(parts) if wholes else None
        texts, columns, text_column = _join_tables(parts, sizes, text)
        if len(parts) > 1 and not all(isinstance(part, str) or part.whole for _, part in parts):
            per_file = {"file": pa.chunked_array([file_names]), **per_file}
        owners = np.repeat(np.arange(len(parts)), sizes)
        per_file = {name: column.take(owners) for name, column in per_file.items()}
    series = map(to_series, [*columns.values(), *per_file.values()])
    meta = dict(zip(distinct_names([*columns, *per_file]), series, strict=True))
    paths = list({file.absolute: None for file in files if file.path != STANDARD_INPUT})
    return Documents(
        texts, names, pd.DataFrame(meta, copy=False) if meta else None, paths, text_column
    )


def _with_sheet(files: list[File], sheet: str) -> list[File]:
    if not isinstance(sheet, str):
        raise InputTypeError(f'sheet must be a sheet\'s name, as in sheet="Sheet2", not {sheet!r}.')
    readers: dict[Reader, Reader] = {
        reader: partial(reader, sheet=sheet) for reader in (read_spreadsheet, read_unlabelled)
    }
    if not any(file.reader in readers for file in files):
        raise InputError(f'sheet="{sheet}" is for Excel files, and there is none. Leave it out.')
    return [file._replace(reader=readers.get(file.reader, file.reader)) for file in files]


def _cut_up(parts: list[Part], unit: str) -> list[Part]:
    if parts and not any(isinstance(part, str) for _, part in parts):
        raise InputError(
            f'unit="{unit}" cuts up text files, but here each row or message is a document. '
            "Leave it out."
        )
    return [(file, cut(part, unit) if isinstance(part, str) else part) for file, part in parts]


def _report_notes(parts: list[Part]) -> None:
    concerned: dict[str, list[str]] = {}
    for file, part in parts:
        for note in () if isinstance(part, str) else part.notes:
            concerned.setdefault(note, []).append(_shown(file))
    for note, paths in concerned.items():
        warn(note.replace("{}", listing(paths, 5), 1))


def _shown(file: File) -> str:
    return "standard input" if file.path == STANDARD_INPUT else file.path


def _read_all(files: list[File], decoder: Decoder, text: str | None) -> Iterator[Part]:
    passed: dict[str, list[str]] = {}
    all_need_extra = all(file.reader in EXTRA_READERS for file in files)
    with task("Reading", len(files) if len(files) > 1 else None) as advance:
        for batch, contents in _batches(files):
            batch_decoder = decoder.for_batch(contents)
            for file, content in zip(batch, contents, strict=True):
                # A message declares its own encoding, which only the user's may overrule.
                own = batch_decoder if file.reader not in MAIL_READERS else decoder
                try:
                    yield file, _read_one(file, content, own, text)
                except NoDocumentsError as error:
                    if len(files) == 1 or (file.named and file.reader is not read_pdf):
                        raise
                    passed.setdefault(error.reason, []).append(file.name)
                except MissingExtraError:
                    if file.named or all_need_extra:
                        raise
                    passed.setdefault(_NEEDS_EXTRA, []).append(file.name)
                except InputError:
                    # With no suffix, nothing said that this file would be text.
                    bare = file.reader is read_text and "." not in file.name.rpartition("/")[2]
                    if file.named or decoder.encoding or not bare:
                        raise
                    passed.setdefault("not text", []).append(file.name)
            advance(len(batch))
    for reason, names in passed.items():
        warn(f"Passed over {listing(names)}: {reason}.")


def _read_one(file: File, content: bytes, decoder: Decoder, text: str | None) -> str | Table:
    if not file.named and is_word_vectors(content):
        raise NoDocumentsError(f"{file.path} holds word vectors, not a document.", "word vectors")
    part = file.reader(content, _shown(file), decoder, text)
    if not isinstance(part, str) and part.doubtful and not file.named:
        reason = "no text column. If there is one, name it with text="
        raise NoDocumentsError(f"{file.path} has {reason}.", reason)
    return part


def _batches(files: list[File]) -> Iterator[tuple[list[File], list[bytes]]]:
    contents: list[bytes] = []
    size = 0
    for done, file in enumerate(files, 1):
        contents.append(load(file.path) if file.content is None else file.content)
        size += len(contents[-1])
        if size >= _BATCH_BYTES or len(contents) == _BATCH_FILES or done == len(files):
            yield files[done - len(contents) : done], contents
            contents, size = [], 0


def _without_side_tables(parts: list[Part], text: str | None) -> list[Part]:
    """Leave out a table that only lies beside text files, such as their list or a word count."""
    if text is not None or not any(isinstance(part, str) for _, part in parts):
        return parts
    aside = {
        file.name: None
        for file, part in parts
        if isinstance(part, Table)
        and not file.named
        and not any(map(is_text_name, part.columns.column_names))
    }
    if aside:
        warn(
            f"Passed over {listing(aside, 5)}: no text column. If there is one, name it with text=."
        )
    return [part for part in parts if part[0].name not in aside]


def _mixed_names(parts: list[Part]) -> list[str]:
    names = []
    for file, part in parts:
        if isinstance(part, str) or part.whole:
            names.append(file.name)
        else:
            names += [f"{file.name}:{row + 1}" for row in range(len(part.columns))]
    return names


def _join_tables(
    parts: list[Part], sizes: list[int], text: str | None
) -> tuple[pa.ChunkedArray, dict[str, pa.ChunkedArray], tuple[str, int]]:
    """Stack the texts, and the other columns by name. Also give the texts' name and place."""
    texts, places = [], []
    if text is not None and all(isinstance(part, str) or part.text for _, part in parts):
        first_table = next(part for _, part in parts if isinstance(part, Table))
        find_column(
            first_table.columns, text, "A message" if first_table.text == "body" else "A text file"
        )
    chosen: dict[str, None] = {}
    spellings: dict[str, str] = {}
    pieces: dict[str, dict[int, tuple[pa.ChunkedArray, Conversion | None]]] = {}
    for place, (file, part) in enumerate(parts):
        if isinstance(part, str):
            texts.append(pa.array([part], pa.large_string()))
            continue
        table = part.columns
        owner = _shown(file)
        # Files of one layout must agree on the column, whatever their content suggests.
        earlier = next((name for name in table.column_names if name in chosen), None)
        if part.text and (text is None or column_key(text) not in table.column_names):
            column = part.text
        elif text is None:
            column = earlier or obvious_text_column(table, owner)
            chosen[column] = None
        else:
            column = find_column(table, text, owner)
        texts += _as_texts(table[column], column, owner).chunks
        places.append((column, table.column_names.index(column)))
        own = set(table.column_names)
        for name in table.column_names:
            if name != column:
                first = spellings.setdefault(column_key(name), name)
                shared = name if first in own or place in pieces.get(first, ()) else first
                pieces.setdefault(shared, {})[place] = table[name], part.convert
    if chosen:
        quoted = listing([f'"{name}"' for name in chosen], 5)
        warn(f"Took the texts from column {quoted}. To choose another, name it with text=.")
    columns = {name: _stack(found, sizes) for name, found in pieces.items()}
    return pa.chunked_array(texts, pa.large_string()), columns, places[0]


def _as_texts(column: pa.ChunkedArray, name: str, owner: str) -> pa.ChunkedArray:
    try:
        return column.cast(pa.large_string())
    except pa.ArrowException:
        raise InputError(
            f'Column "{name}" of {owner} holds {column.type}, not text. Name another with text=.'
        ) from None


def _stack(
    pieces: dict[int, tuple[pa.ChunkedArray, Conversion | None]], sizes: list[int]
) -> pa.ChunkedArray:
    """Join one column across files. Its type is settled on the whole, so `007` keeps `7` text."""
    conversions = {convert for _, convert in pieces.values()}
    if len(conversions) == 1 and all(is_text(column) for column, _ in pieces.values()):
        convert = conversions.pop()
        whole = _concatenate({place: column for place, (column, _) in pieces.items()}, sizes)
        return convert(whole) if convert else whole
    columns = {
        place: convert(column) if convert else column for place, (column, convert) in pieces.items()
    }
    try:
        return _concatenate(columns, sizes)
    except pa.ArrowException:  # The files disagree on the type.
        as_text = {
            place: flat(column.combine_chunks()).cast(pa.large_string())
            for place, (column, _) in pieces.items()
        }
        return _concatenate(as_text, sizes)


def _concatenate(columns: dict[int, pa.ChunkedArray], sizes: list[int]) -> pa.ChunkedArray:
    tables = [
        pa.table({"cells": columns[place] if place in columns else pa.nulls(size)})
        for place, size in enumerate(sizes)
    ]
    return pa.concat_tables(tables, promote_options="permissive")["cells"]
