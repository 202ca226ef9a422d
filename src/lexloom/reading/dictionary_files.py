"""Reading a file of categories and their words."""

import csv
import io
import json
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any
from unicodedata import normalize

from lexloom.core.files.paths import PathLike, as_path
from lexloom.core.messages.errors import (
    InputError,
    LineError,
    MissingFileError,
    gathering_warnings,
    listing,
    warn,
)
from lexloom.core.messages.wording import shorten
from lexloom.reading.decoding import Decoder, NotTextError, load
from lexloom.reading.dictionary_tables import Pairs, Row, is_header, read_rows, words_in
from lexloom.reading.headers import column_key
from lexloom.reading.layout import MOST_TITLE_LINES
from lexloom.reading.liwc import is_liwc, read_liwc
from lexloom.reading.options import Options
from lexloom.reading.spreadsheets import read_spreadsheet

_TABLES, _WORKBOOKS = (".csv", ".tsv", ".dicx"), (".xlsx", ".xlsm", ".xls")
_SUFFIXES = (*_TABLES, *_WORKBOOKS, ".json", ".dic", ".txt")
_COMMENT = re.compile(r"(?:#+|;+|//)(?:\s|$)")  # Not "#tag" or ";)".
_NAMED_LIST = re.compile(r"(\w[^:=\t,;]*)[:=]\s+(\S.*)")


def read_dictionaries(paths: Iterable[PathLike]) -> dict[str, list[str]]:
    """Give the words of each category of some files. Categories of one name are joined."""
    names: dict[str, str] = {}
    categories: dict[str, dict[str, None]] = {}
    for path in map(as_path, paths):
        pairs = list(_read(path))
        if not any(words for _, words in pairs):
            raise InputError(f"{path} has no words to look up.")
        for name, words in pairs:
            first = names.setdefault(column_key(normalize("NFKC", name)), name.strip())
            categories.setdefault(first, {}).update(dict.fromkeys(words))
    return {name: list(words) for name, words in categories.items()}


def _read(file: Path) -> Iterable[tuple[str, list[str]]]:
    path, bare = str(file), Path(file.name.removesuffix(".gz"))
    suffix, name = bare.suffix.lower(), bare.stem
    if not file.exists():
        raise MissingFileError(f"There is no dictionary file {path}. Check its path.")
    if suffix and suffix not in _SUFFIXES:
        raise InputError(f"{path} is no dictionary that can be read. Use {listing(_SUFFIXES)}.")
    content = load(str(file.absolute()), path)
    if suffix in _WORKBOOKS:
        return read_rows(_sheet(content, path), path, name)
    text = _decoded(content, path)
    if suffix == ".json":
        return _from_json(_parsed(text, path), path, name)
    numbered = enumerate(map(str.strip, text.split("\n")), 1)
    lines = [(number, line) for number, line in numbered if line and not _COMMENT.match(line)]
    if suffix == ".dic" or is_liwc(lines):
        return read_liwc(lines, path).items()
    if suffix in _TABLES or _is_table([line for _, line in lines]):
        return read_rows(_delimited(text, path), path, name)
    return _from_lines(lines, path, name)


def _decoded(content: bytes, path: str) -> str:
    decoder = Decoder()
    try:
        text = decoder.lines(content, path)
    except NotTextError:
        raise InputError(f"{path} is not text. Correct its suffix, or save it as UTF-8.") from None
    except LineError as error:  # Its remedies are options that only the texts have.
        before, line, _ = error._parts
        raise LineError(before, line, ". Correct it, and save the file as UTF-8.") from None
    if decoder.guesses:
        warn(f"Not UTF-8, so read {decoder.guesses[0]}. If that is wrong, save it as UTF-8.")
    return re.sub(r"(?m)^```\w*$", "", text)  # Pasted from a chat.


def _is_table(lines: list[str]) -> bool:
    return any("\t" in line for line in lines) or any(
        is_header(re.split("[,;|]", line.replace('"', ""))) for line in lines[:1]
    )


def _from_lines(lines: list[tuple[int, str]], path: str, name: str) -> Pairs:
    """Read lines such as `money: cash, coin`, or else words of the one category `name`."""
    named = [_NAMED_LIST.fullmatch(line) for _, line in lines]
    has_names = 2 * sum(map(bool, named)) >= len(lines)
    for (number, line), found in zip(lines, named, strict=True):
        if has_names and not found:
            fault = ' names no category. Write it as in "money: cash, coin".'
            raise LineError(f"{path}:", number, fault)
        yield (found[1], words_in(found[2])) if has_names and found else (name, words_in(line))


def _delimited(text: str, path: str) -> list[Row]:
    """Split by the sign that parts most of the first lines. Rows may differ in length."""
    text = re.sub(r"(?m)^#+(?: .*)?$|\Asep=.$", "", text)
    head = [line for line in text.split("\n") if line.strip()][: 3 * MOST_TITLE_LINES]

    def merit(sign: str) -> tuple[bool, int]:
        rows = [next(csv.reader([line[:10_000]], delimiter=sign)) for line in head]
        parted = sum(len(row) > 1 for row in rows)
        is_table = parted and (len(rows[0]) > 1 or 2 * parted > len(rows))
        return any(map(is_header, rows)), parted if is_table else 0

    sign = max("\t;,|", key=merit)
    reader = csv.reader(io.StringIO(text), delimiter=sign, skipinitialspace=True)
    rows, line = [], 1
    try:
        for cells in reader:
            rows.append(Row(list(map(str.strip, cells)), line))
            if reader.line_num > line and any(sign in it.partition("\n")[2] for it in cells):
                raise csv.Error  # The cell has swallowed the rows below it.
            line = reader.line_num + 1
    except csv.Error:
        fault = " has a quotation mark that its line does not close. Close it, or take it out."
        raise LineError(f"{path}:", line, fault) from None
    return rows


def _sheet(content: bytes, path: str) -> list[Row]:
    with gathering_warnings():  # They are about documents.
        table = read_spreadsheet(content, path, Decoder(), Options(("word",), header=()))
    for before, _ in table.notes:
        warn(f"{before}{path}. Put the whole dictionary on one sheet.")
    columns = [column.to_pylist() for column in table.columns.columns]
    return [Row([(it or "").strip() for it in cells]) for cells in zip(*columns, strict=True)]


def _parsed(text: str, path: str) -> Any:
    def members(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        found: dict[str, Any] = {}
        for key, value in pairs:
            if key in found:
                raise InputError(f'{path} has "{shorten(key)}" twice. Join the two, or rename one.')
            found[key] = value
        return found

    try:
        return json.loads(text, object_pairs_hook=members, parse_int=str, parse_float=str.encode)
    except json.JSONDecodeError as error:
        fault = f" is not valid JSON ({error.msg}). Correct it there."
        raise LineError(f"{path}:", error.lineno, fault) from None
    except RecursionError:
        raise InputError(f"{path} is nested too deeply to be a dictionary.") from None


def _from_json(value: Any, path: str, name: str, outer: str = "") -> Pairs:
    if isinstance(value, dict):
        for key, inner in value.items():
            if not isinstance(inner, dict | list):
                raise _not_words(path, key)
            yield from _from_json(inner, path, outer + key, f"{outer}{key}.")
    elif isinstance(value, list) and all(isinstance(it, str) for it in value):
        yield name, list(filter(None, map(str.strip, value)))
    elif isinstance(value, list) and all(isinstance(it, dict) for it in value):
        keys = list(dict.fromkeys(key for record in value for key in record))
        if not is_header(keys):
            raise _not_words(path, name)
        rows = [Row([_cell(record.get(key)) for key in keys]) for record in value]
        yield from read_rows([Row(keys), *rows], path, name)
    else:
        raise _not_words(path, name)


def _cell(value: Any) -> str:
    return "\n".join(map(_cell, value)) if isinstance(value, list) else str(value or "").strip()


def _not_words(path: str, name: str) -> InputError:
    return InputError(
        f'In {path}, "{shorten(name)}" is not a list of words. Give each category its list, '
        'as in {"pets": ["cat*", "guinea pig"]}.'
    )
