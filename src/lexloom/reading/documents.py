"""Reading files into one set of documents, with their names and metadata."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import PurePath
from typing import Any, Self

import pandas as pd
import pyarrow as pa

from lexloom.core.messages.errors import (
    InputError,
    MissingExtraError,
    listing,
    warn,
)
from lexloom.core.messages.progress import task
from lexloom.core.messages.spelling import option
from lexloom.core.metadata.originals import Originals
from lexloom.reading.decoding import STANDARD_INPUT, Decoder, NotTextError
from lexloom.reading.delimited import read_delimited
from lexloom.reading.finding import File, Source, find_files
from lexloom.reading.formats import (
    EXTRA_READERS,
    PROSE_READERS,
    READERS,
    check_unit,
    read_text,
    read_unlabelled,
    reader_named,
)
from lexloom.reading.headers import column_key, find_column, is_text_name, obvious_text_column
from lexloom.reading.naming import compile_name_pattern
from lexloom.reading.options import Options, format_option
from lexloom.reading.origins import Origin, metadata_of, names_of, places, table_origin
from lexloom.reading.parts import NoDocumentsError, Note, Table
from lexloom.reading.pdfs import read_pdf
from lexloom.reading.results import is_word_vectors
from lexloom.reading.spreadsheets import read_spreadsheet
from lexloom.reading.text_columns import with_joined_text, with_texts
from lexloom.reading.units import cut

Content = tuple[File, str | Table]
type Texts = list[str] | pa.ChunkedArray

_NEEDS_EXTRA = "such files need the extra [documents]"
_NO_TEXT = "no text column. If there is one, name it with " + option("text")


@dataclass(frozen=True)
class Documents:
    """What a corpus is built from. `paths` are the files that must not be overwritten."""

    texts: Texts
    names: list[str] | None
    meta: pd.DataFrame | None
    paths: list[str]
    originals: Originals | None
    """The tables as they were, if there were any."""


@dataclass(frozen=True)
class Reading:
    """The files that a user named, and how to read them."""

    files: tuple[File, ...]
    options: Options
    name_pattern: re.Pattern[str] | None
    is_partial: bool = False
    """Whether these files are some among others, so that any may be passed over."""
    among_prose: bool = False
    """Whether some of those others are text files."""
    chosen: tuple[str, ...] = ()
    """The text columns that were picked in those others."""

    @classmethod
    def checked(
        cls,
        source: Source,
        *,
        format: str | None = None,
        name_pattern: str | re.Pattern[str] | None = None,
        **given: Any,
    ) -> Self:
        """Check a user's options, and list the files."""
        options = Options.checked(**given)
        pattern = None if name_pattern is None else compile_name_pattern(name_pattern)
        files = find_files(source, None if format is None else reader_named(format))
        readers = {file.reader for file in files}
        if options.sheet is not None and not readers & {read_spreadsheet, read_unlabelled}:
            raise InputError(
                option("sheet", f'"{options.sheet}"')
                + " is for Excel files, and there is none. Leave it out."
            )
        if options.texts and readers == {read_text}:
            if format or not all(file.named for file in files):
                raise InputError(
                    option("text", f'"{options.text}"')
                    + " names a column, but these are text files. Leave it out, or give "
                    + format_option("csv")
                    + "."
                )
            files = [file._replace(reader=read_delimited) for file in files]  # Excel's "Text".
        return cls(tuple(files), options, pattern)

    @property
    def paths(self) -> list[str]:
        """The files on disk, which must not be overwritten."""
        return list({file.absolute: None for file in self.files if file.path != STANDARD_INPUT})

    def documents(self) -> Documents:
        """Read each text file as one document, and each row of a table as one."""
        contents = self.without_side_tables(self.contents())
        if not contents:
            raise InputError(
                f"There are no documents in {listing([file.path for file in self.files], 5)}."
            )
        is_prose = [isinstance(it, str) or file.reader in PROSE_READERS for file, it in contents]
        self.check_kinds(any(is_prose), not all(is_prose))
        texts, origins = self.join(contents)
        (place,) = places([origins], self.name_pattern)
        meta, originals = metadata_of(origins, place)
        return Documents(texts, names_of(origins, place), meta, self.paths, originals)

    def check_kinds(self, has_prose: bool, has_tables: bool) -> None:
        """Refuse an option that no file has a use for."""
        if self.options.unit != "file" and not has_prose:
            raise InputError(
                option("unit", f'"{self.options.unit}"')
                + " cuts up text files, but here each row or message is a document. Leave it out."
            )
        if self.options.text is not None and self.options.unit == "file" and not has_tables:
            raise InputError(
                option("text", f'"{self.options.text}"')
                + " names a column, but there is no table. Leave it out."
            )

    def contents(self) -> list[Content]:
        """Read the files, but for those that are passed over with a warning."""
        decoder = self.options.decoder()
        contents = list(_read_all(self.files, decoder, self.options, self.is_partial))
        decoder.report()
        return contents

    def without_side_tables(self, contents: list[Content]) -> list[Content]:
        """Leave out a table that only lies beside text files, such as their list or a word count."""
        has_prose = self.among_prose or any(isinstance(content, str) for _, content in contents)
        return (
            _without_side_tables(contents) if has_prose and self.options.text is None else contents
        )

    def join(self, contents: list[Content]) -> tuple[Texts, list[Origin]]:
        """Stack the texts, and say where each came from."""
        if self.options.unit != "file":
            contents = [
                (file, cut(content, self.options.unit) if isinstance(content, str) else content)
                for file, content in contents
            ]
        _report_notes(contents)
        texts = [content for _, content in contents if isinstance(content, str)]
        if len(texts) == len(contents):
            return texts, [Origin(file.name, file.path) for file, _ in contents]
        return _join_tables(contents, self.options.texts, self.chosen)


def read_documents(source: Source, **options: Any) -> Documents:
    """Read all of `source` into memory."""
    return Reading.checked(source, **options).documents()


def _report_notes(parts: list[Content]) -> None:
    concerned: dict[Note, list[str]] = {}
    for file, part in parts:
        for note in () if isinstance(part, str) else part.notes:
            concerned.setdefault(note, []).append(file.shown)
    for (before, after), paths in concerned.items():
        warn(before + listing(paths, 5) + after)


def _read_all(
    files: Sequence[File], decoder: Decoder, options: Options, is_partial: bool
) -> Iterator[Content]:
    passed: dict[str, list[str]] = {}
    all_need_extra = not is_partial and all(file.reader in EXTRA_READERS for file in files)
    with task("Reading", len(files) if len(files) > 1 else None) as advance:
        for file in files:
            content = file.load()
            try:
                yield file, _read_one(file, content, decoder, options)
            except NoDocumentsError as error:
                is_alone = len(files) == 1 and not is_partial
                if is_alone or (file.named and file.reader is not read_pdf):
                    raise
                passed.setdefault(error.reason, []).append(file.name)
            except MissingExtraError:
                if file.named or all_need_extra:
                    raise
                passed.setdefault(_NEEDS_EXTRA, []).append(file.name)
            except NotTextError:
                # With no suffix of ours, nothing said that this file would be text.
                if file.named or PurePath(file.name).suffix.lower() in READERS:
                    raise
                passed.setdefault("not text", []).append(file.name)
            advance(1)
    for reason, names in passed.items():
        warn(f"Passed over {listing(names)}: " + reason + ".")


def _read_one(file: File, content: bytes, decoder: Decoder, options: Options) -> str | Table:
    if not file.named and is_word_vectors(content):
        raise NoDocumentsError(f"{file.path} holds word vectors, not a document.", "word vectors")
    check_unit(file.reader, file.shown, options)
    part = file.reader(content, file.shown, decoder, options)
    if not isinstance(part, str) and part.doubtful and not file.named:
        raise NoDocumentsError(f"{file.path} has " + _NO_TEXT + ".", _NO_TEXT)
    return part


def _without_side_tables(parts: list[Content]) -> list[Content]:
    aside = {
        file.name: None
        for file, part in parts
        if isinstance(part, Table)
        and not file.named
        and not any(map(is_text_name, part.columns.column_names))
    }
    if aside:
        warn(f"Passed over {listing(aside, 5)}: " + _NO_TEXT + ".")
    return [part for part in parts if part[0].name not in aside]


def _join_tables(
    parts: list[Content], wanted: Sequence[str], earlier: Sequence[str]
) -> tuple[pa.ChunkedArray, list[Origin]]:
    text = wanted[0] if wanted else None
    tables = [part for _, part in parts if isinstance(part, Table) and len(part.columns)]
    if text is not None and tables and all(table.text for table in tables):
        find_column(
            tables[0].columns, text, "A message" if tables[0].text == "body" else "A text file"
        )
    texts, origins = [], []
    chosen: dict[str, None] = {}
    for file, part in parts:
        if isinstance(part, str):
            texts.append(pa.array([part], pa.large_string()))
            origins.append(Origin(file.name, file.path))
            continue
        table, names = part.columns, part.columns.column_names
        if not len(table):
            origins.append(Origin(file.name, file.path, 0, whole=False))
            continue
        joined: list[str] = []
        if part.text and (text is None or column_key(text) not in names):
            column = part.text
        elif text is None:
            # Files of one layout must agree on the column, whatever their content suggests.
            agreed = next((name for name in names if name in chosen or name in earlier), None)
            chosen[column := agreed or obvious_text_column(table, file.shown)] = None
        elif len(wanted) == 1:
            column = find_column(table, text, file.shown)
        else:
            part, column, joined = with_joined_text(part, wanted, file.shown)
        part = with_texts(part, column, file.shown)
        texts += part.columns[column].cast(pa.large_string()).chunks
        origins.append(table_origin(file.name, file.path, part, column, joined))
    if chosen:
        quoted = listing([f'"{name}"' for name in chosen], 5)
        advice = "To choose another, name it with " + option("text") + "."
        warn(f"Took the texts from column {quoted}. " + advice)
    return pa.chunked_array(texts, pa.large_string()), origins
