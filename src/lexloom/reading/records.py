"""Finding the records in a JSON file."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

import pyarrow as pa

from lexloom.core.messages.errors import InputError, LineError, listing
from lexloom.core.metadata.cells import spelled
from lexloom.reading.decoding import Decoder, with_line_feeds
from lexloom.reading.headers import column_key, distinct_names, is_text_name, names_text
from lexloom.reading.json_lines import flattened
from lexloom.reading.json_members import MOST_LEVELS, items_as_lines
from lexloom.reading.options import Options
from lexloom.reading.parts import NoDocumentsError, Table

Record = dict[str, Any]

# A fraction stays as it is spelled, in bytes, which no other JSON value is.
_parse = json.JSONDecoder(strict=False, parse_float=str.encode, parse_constant=str.encode).decode
_STARTS_RECORDS = re.compile(rb"\s*+\[\s*+\{")
_TOO_DEEP = "it is nested too deeply or has too long a number"


def read_json(content: bytes, path: str, decoder: Decoder, options: Options) -> Table:
    """Read records, columns or strings. Many a .json file is JSON Lines."""
    content = decoder.utf8(content, path)
    if lines := _STARTS_RECORDS.match(content) and items_as_lines(content):
        # Only other shapes need parsing whole, and faults, whose line is then that of the file.
        with suppress(ValueError, RecursionError):
            first = _parse(lines[: lines.find(b"\n", lines.find(b"{"))].decode())
            if _from_pages([first], path, options.text) is None:
                return flattened(lines, path)
    source = with_line_feeds(content.decode())
    try:
        value = _parse(source) if source.strip() else []
    except json.JSONDecodeError as error:
        if error.msg == "Extra data" and "\n" not in source[: error.pos].strip():
            return flattened(content, path)
        fault = f" is not valid JSON ({error.msg}). Correct it there."
        raise LineError(f"{path}:", error.lineno, fault) from None
    except ValueError, RecursionError:
        raise InputError(f"{path} is not valid JSON ({_TOO_DEEP}). Get a new copy.") from None
    if isinstance(value, dict):
        return _from_object(value, path, options.text)
    if not (value == [] or _holds(value, dict | str)):
        reason = "no list of objects or of strings"
        raise NoDocumentsError(f'{path} has {reason}, such as [{{"text": "..."}}].', reason)
    return _from_pages(value, path, options.text) or _table(_as_records(value, "text"), path)


def _from_object(value: Record, path: str, text: str | None) -> Table:
    is_text_key = partial(names_text, text=text)
    own = {column_key(key) for key, item in value.items() if isinstance(item, str)}
    if own & ({"text", "body", "content"} if text is None else {column_key(text)}):
        return _table([value], path)
    if (records := _from_columns(value, any(map(is_text_key, value)))) is not None:
        return _table(records, path)
    leaves = dict(_leaves(value))
    has_text = any(is_text_key(key) and isinstance(it, str) for key, it in leaves.items())
    lists = _lists_with_text(leaves, text) or [
        key for key, item in leaves.items() if _holds(item, dict) and (key in value or not has_text)
    ]
    if len(lists) > 1:
        raise NoDocumentsError(
            f"{path} has records under several keys: {listing(lists)}. Save each list as a file.",
            "records under several keys",
        )
    if not lists or (text and has_text and not _lists_with_text(leaves, text)):
        return replace(_table([value], path), doubtful=not any(map(is_text_key, leaves)))
    table = _table(_as_records(leaves[lists[0]], lists[0]), path)
    if others := [f'"{key}"' for key in leaves if key != lists[0]]:
        note = f'Read only the list under "{lists[0]}" in ', f", not {listing(others, 5)}."
        return replace(table, notes=(note,))
    return table


def _from_pages(pages: list[Any], path: str, text: str | None) -> Table | None:
    """Join the records of a list of answers from a service, which hold no text themselves."""
    keys, records = set(), []
    for page in pages:
        leaves = dict(_leaves(page)) if isinstance(page, dict) else {}
        lists = [key for key, item in leaves.items() if _holds(item, dict)]
        own = (key for key, item in leaves.items() if isinstance(item, str))
        if len(lists) != 1 or any(" " in leaves[key] or names_text(key, text) for key in own):
            return None
        keys.add(lists[0])
        records += _as_records(leaves[lists[0]], "text")
    key = keys.pop() if len(keys) == 1 else None
    if key is None or names_text(key, text or "text") or names_text(key, "content"):
        return None
    return replace(_table(records, path), notes=((f'Read only the lists under "{key}" in ', "."),))


def _leaves(value: Record, above: str = "", level: int = 1) -> Iterator[tuple[str, Any]]:
    """Give each value that is not an object, with its dotted path."""
    for key, item in value.items():
        if isinstance(item, dict) and level < MOST_LEVELS:
            yield from _leaves(item, f"{above}{key}.", level + 1)
        else:
            yield above + key, item


def _lists_with_text(leaves: Record, text: str | None) -> list[str]:
    """Find the lists of records that have a key for texts, or else those of texts."""
    return [
        key
        for key, item in leaves.items()
        if _holds(item, dict) and any(names_text(it, text) for it, _ in _leaves(item[0] or {}))
    ] or [key for key, item in leaves.items() if names_text(key, text) and _holds(item, str)]


def _from_columns(value: Record, has_text_key: bool) -> list[Record] | None:
    """Turn into records what pandas writes by columns, by index or split, and plain columns."""
    items = list(value.values())
    if value.keys() - {"index"} == {"columns", "data"} and _holds(value["data"], list):
        names, rows = value["columns"], value["data"]
        if _holds(names, str | int) and all(row and len(row) == len(names) for row in rows):
            names = distinct_names(map(str, names))
            return [dict(zip(names, row, strict=True)) for row in rows]
    if {type(item) for item in items} == {list} and len(set(map(len, items))) == 1:
        if not all(_holds(item, dict) for item in items):
            return [dict(zip(value, row, strict=True)) for row in zip(*items, strict=True)]
    elif {type(item) for item in items} == {dict}:
        aligned = all(item.keys() == items[0].keys() for item in items)
        if aligned and (has_text_key or all(map(str.isdigit, items[0]))):
            return [{key: item[row] for key, item in value.items()} for row in items[0]]
        if aligned or all(any(map(is_text_name, item)) for item in items):
            name = "_key" if any("key" in item for item in items) else "key"
            return [{name: key, **item} for key, item in value.items()]
    return None


def _holds(value: object, kind: Any) -> bool:
    """Tell whether this is a list of one kind of value, perhaps with gaps."""
    filled = [item for item in value if item is not None] if isinstance(value, list) else []
    return bool(filled) and all(isinstance(item, kind) for item in filled)


def _as_records(items: list[Any], name: str) -> list[Record]:
    return [{name: item} if isinstance(item, str) else item or {} for item in items]


def _table(records: list[Record], path: str) -> Table:
    try:
        lines = spelled(records, from_json=True).cast(pa.large_binary()).to_pylist()
        return flattened(b"\n".join(lines), path)
    except RecursionError, LineError:
        raise InputError(f"{path} is nested too deeply. Flatten its records.") from None
