"""Vectors as text, a word a line: word2vec, GloVe and fastText's `.vec`."""

import re
from dataclasses import dataclass
from functools import partial
from itertools import takewhile

import numpy as np

from lexloom.core.compute.arrays import Array
from lexloom.core.compute.threads import run_parts, thread_count
from lexloom.core.text.strings import Strings
from lexloom.embeddings.formats.collecting import Collector
from lexloom.embeddings.formats.lines import OVERFLOW, parse_lines
from lexloom.embeddings.formats.loaded import Loaded
from lexloom.embeddings.formats.source import LONGEST_RECORD, Source

_FIELD = re.compile(rb"[^ \t\r\n]+")
_NUMBER = re.compile(rb"[-+]?(?:\d++\.?\d*+|\.\d++)(?:[eE][-+]?\d++)?")
_MOST_BLOCKS = 8  # At once. More would only add memory: one thread reads them all.
_REMEDY = "Correct or remove the line, or get a new copy."


@dataclass(frozen=True)
class _Parsed:
    words: Strings
    vectors: Array
    lines: int
    stopped_at: bytes | None
    """The line that was not taken, because it is faulty or there was no room."""


def split_line(line: bytes) -> tuple[bytes, list[bytes]]:
    """Cut a line into its word, which may hold spaces, and the fields that should be numbers."""
    word, tab, rest = line.rstrip().partition(b"\t")
    if tab and b" " not in rest.strip() and word.strip():
        return word.strip(), _FIELD.findall(rest)
    fields = _FIELD.findall(line)
    size = 1 + sum(1 for _ in takewhile(lambda field: not _NUMBER.fullmatch(field), fields[1:]))
    return b" ".join(fields[:size]), fields[size:]


def holds_vector(line: bytes, dimensions: int) -> bool:
    """Tell whether a line is a word and so many numbers."""
    fields = split_line(line)[1]
    return len(fields) == dimensions and _first_fault(fields) is None


def read_text(
    source: Source, promised: int | None, dimensions: int, limit: int | None, line: int
) -> Loaded:
    """Read the rest of `source`, which starts with the line numbered `line`."""
    found = Collector(source, promised, dimensions, limit, least_bytes=2)
    while not found.satisfied and (blocks := _next_blocks(source, found)):
        for block, parsed in zip(
            blocks, run_parts(partial(_parse, dimensions, found.room), blocks), strict=True
        ):
            if len(parsed.words) > found.room:
                parsed = _parse(dimensions, found.room, block)
            found.add(parsed.words, parsed.vectors)
            line += parsed.lines
            if found.satisfied:
                break
            if parsed.stopped_at is not None and not found.room:
                raise found.surplus(f"line {line:,}")
            if parsed.stopped_at is not None:
                raise source.error(f"line {line:,}", _problem(parsed.stopped_at, dimensions))
    return found.finish(f"line {line:,}")


def _next_blocks(source: Source, found: Collector) -> list[bytes]:
    blocks: list[bytes] = []
    # The first block comes alone, since it may be all that a limit asks for.
    wanted = min(thread_count(), _MOST_BLOCKS) if found.count else 1
    while len(blocks) < wanted and (block := source.read_lines()):
        blocks.append(block)
    return blocks


def _parse(dimensions: int, room: int, block: bytes) -> _Parsed:
    block = block if block.endswith(b"\n") else block + b"\n"
    data = np.frombuffer(block, np.uint8)
    capacity = min(room, len(block) // (2 * dimensions))
    starts, ends = np.empty((2, capacity), np.int64)
    matrix = np.empty((capacity, dimensions), np.float32)
    position, row, lines, stopped_at = 0, 0, 0, None
    while stopped_at is None:
        position, row, passed = parse_lines(data, position, row, starts, ends, matrix)
        lines += passed
        if position == len(block):
            break
        line = block[position : block.index(b"\n", position)]
        unusual = _unusual(line, dimensions) if row < capacity else None
        if unusual is None:
            stopped_at = line
        else:
            word, matrix[row] = unusual
            starts[row] = position + line.index(word)
            ends[row] = starts[row] + len(word)
            position, row, lines = position + len(line) + 1, row + 1, lines + 1
    words = Strings.from_spans(data, starts[:row], ends[:row])
    return _Parsed(words, matrix[:row], lines, stopped_at)


def _unusual(line: bytes, dimensions: int) -> tuple[bytes, list[float]] | None:
    """Read a word that the kernel cannot tell from its numbers: "route 66" before a tab, or " "."""
    if len(line) > LONGEST_RECORD:
        return None
    word, fields = split_line(line)
    if line.startswith(b" ") and len(fields) == dimensions - 1:
        word, fields = line[: line.index(word[:1]) - 1], [word, *fields]
    if len(fields) != dimensions or _first_fault(fields) is not None or word not in line:
        return None
    return word, list(map(float, fields))


def _first_fault(fields: list[bytes]) -> bytes | None:
    faults = (
        field for field in fields if not _NUMBER.fullmatch(field) or abs(float(field)) >= OVERFLOW
    )
    return next(faults, None)


def _problem(line: bytes, dimensions: int) -> str:
    if len(line) > LONGEST_RECORD:
        return f"it is longer than the limit of {LONGEST_RECORD >> 20} MB. {_REMEDY}"
    fields = _FIELD.findall(line)[1:]
    if len(fields) != dimensions:
        fields = split_line(line)[1]
    if (fault := _first_fault(fields)) is not None:
        shown = fault[:40].decode(errors="replace")
        hint = " Write decimals with a point." if b"," in fault else ""
        return f"{shown!r} is not a finite number.{hint} {_REMEDY}"
    return f"expected {dimensions:,} numbers after the word, but found {len(fields):,}. {_REMEDY}"
