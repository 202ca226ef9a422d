"""Metadata that the files' names hold: their subfolders, and the groups of a pattern."""

import re

import pyarrow as pa

from lexloom.core.messages.errors import InputError, InputTypeError, listing, warn
from lexloom.core.messages.spelling import Message, keyword
from lexloom.reading.values import typed

_NAME = keyword("name_pattern")
_EXAMPLE = Message("r", "") + r'"(?P<year>\d+)-(?P<author>.+)".'


def compile_name_pattern(pattern: str | re.Pattern[str]) -> re.Pattern[str]:
    """Check the user's `name_pattern` before any file is read."""
    if not isinstance(pattern, str | re.Pattern):
        raise InputTypeError(_NAME + " must be a regular expression, as in " + _EXAMPLE)
    try:
        compiled = re.compile(pattern)
    except re.error as error:
        raise InputError(_NAME + f" is not valid: {error}. An example: " + _EXAMPLE) from None
    if not compiled.groupindex:
        raise InputError(_NAME + " needs named groups to make columns, as in " + _EXAMPLE)
    return compiled


def name_columns(names: list[str], pattern: re.Pattern[str] | None) -> dict[str, pa.ChunkedArray]:
    """Make columns with one value for each file."""
    columns: dict[str, list[str | None]] = {}
    for level in range(max(name.count("/") for name in names)):
        columns[f"folder{level + 1}" if level else "folder"] = [
            name.split("/")[level] if name.count("/") > level else None for name in names
        ]
    if pattern is not None:
        matches = [_match(pattern, name) for name in names]
        missed = [name for name, match in zip(names, matches, strict=True) if match is None]
        if len(missed) == len(names):
            raise InputError(_NAME + f" matches no file. Their names: {listing(names, 3)}.")
        if missed:
            warn(_NAME + f" does not match {listing(missed, 5)}, so values are missing there.")
        for group in pattern.groupindex:
            columns[group] = [match[group] if match else None for match in matches]
    return {
        name: typed(pa.chunked_array([values], pa.large_string()))
        for name, values in columns.items()
    }


def _match(pattern: re.Pattern[str], name: str) -> re.Match[str] | None:
    """Try the bare name first, so that a closing `.+` does not take in the suffix."""
    base = name.rpartition("/")[2]
    for spelling in (base, name):
        stem = re.sub(r"\.[A-Za-z]+(?:\.gz)?\Z", "", spelling)
        if match := pattern.search(stem) or pattern.search(spelling):
            return match
    return None
