"""Cutting the input into parts. Workers look at the files, so that no text reaches the client."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from lexloom.core.files.remote import opened
from lexloom.core.messages.errors import gathering_warnings
from lexloom.reading.decoding import accessing
from lexloom.reading.documents import Reading
from lexloom.reading.finding import File
from lexloom.reading.formats import PROSE_READERS, read_unlabelled, reader_by_content
from lexloom.reading.framing import HEAD_SIZE, find_framing, first_bytes, whole_line
from lexloom.reading.headers import find_column
from lexloom.reading.parquet import read_parquet, reading_parquet
from lexloom.reading.quoting import Ends
from lexloom.reading.sizes import unpacked_size
from lexloom.scale.parts import Flow, Part, Range, RowGroups
from lexloom.scale.runners import Runner

_MOST_FILES = 4096
_SURVEY_BLOCK = 1 << 18


class _Survey(NamedTuple):
    """One way through the lines that start in a range of a file."""

    cut: tuple[int, int] | None
    """Where the first record ends, and the range's lines up to there."""
    lines: int
    inside: bool
    is_clean: bool


def plan(reading: Reading, sizes: list[int], batch_bytes: int, runner: Runner) -> list[Part]:
    """Give parts of about `batch_bytes` bytes, in the order of the documents."""
    wholes = list(_wholes(reading, sizes, batch_bytes, runner))
    large = [whole for whole, is_large in wholes if is_large]
    opened_up = runner.map("Looking at the files", _open_up, large, batch_bytes)
    pieces = iter(_with_ranges(opened_up, batch_bytes, runner))
    return [part for whole, is_large in wholes for part in (next(pieces) if is_large else [whole])]


def plan_as_needed(reading: Reading, sizes: list[int], runner: Runner) -> Iterator[Part]:
    """Give parts that are read from their start, and look at no file before its turn."""
    for whole, is_large in _wholes(reading, sizes, HEAD_SIZE, runner):
        yield from runner.call(_open_up, whole, HEAD_SIZE) if is_large else [whole]


def _wholes(
    reading: Reading, sizes: list[int], batch_bytes: int, runner: Runner
) -> Iterator[tuple[Part, bool]]:
    """Give each large file, and the small ones in batches. Tell which is which."""
    is_large = [
        file.content is None and unpacked_size(file, size) > batch_bytes
        for file, size in zip(reading.files, sizes, strict=True)
    ]
    if any(file.reader is read_unlabelled for file in reading.files):
        reading = runner.call(_with_formats, reading)
    is_prose = [file.reader in PROSE_READERS for file in reading.files]
    reading.check_kinds(any(is_prose), not all(is_prose))
    shared = replace(reading, files=(), is_partial=len(sizes) > 1, among_prose=any(is_prose))
    wholes = [
        Part(replace(shared, files=(file,)), size)
        for file, size in zip(reading.files, sizes, strict=True)
    ]
    if not reading.options.texts and not all(is_prose):
        tables = [
            (part, large)
            for part, large, prose in zip(wholes, is_large, is_prose, strict=True)
            if not prose
        ]
        shared = replace(shared, chosen=runner.call(_first_choice, tables[:_MOST_FILES]))
    small: list[File] = []
    held = 0
    for place, whole in enumerate(wholes):
        if is_large[place]:
            yield Part(replace(shared, files=whole.reading.files), whole.size), True
            continue
        small.append(whole.file)
        held += unpacked_size(whole.file, whole.size)
        if (
            held >= batch_bytes
            or len(small) == _MOST_FILES
            or is_large[place + 1 : place + 2] != [False]
        ):
            size = sum(sizes[place + 1 - len(small) : place + 1])
            yield Part(replace(shared, files=tuple(small)), size), False
            small, held = [], 0


def _with_formats(reading: Reading) -> Reading:
    """Tell the format of each file that has no suffix."""

    def told(file: File) -> File:
        if file.reader is not read_unlabelled:
            return file
        start = first_bytes(file) if file.content is None else file.content
        if start.startswith(b"PK"):  # Only its end says what a zip holds.
            return file
        reader = reader_by_content(start, file.shown, reading.options)
        return file._replace(reader=reader)

    return replace(reading, files=tuple(map(told, reading.files)))


def _first_choice(tables: list[tuple[Part, bool]]) -> tuple[str, ...]:
    """Pick the text column of the first table, which later tables of its layout then follow."""
    with gathering_warnings():  # Reading it again will give them.
        for whole, is_large in tables:
            for part in (_open_up(whole, HEAD_SIZE) if is_large else [whole])[:1]:
                if columns := _text_columns(part):
                    return columns
    return ()


def _text_columns(part: Part) -> tuple[str, ...]:
    contents = part.reading.without_side_tables(next(part.batches(), []))
    first, wanted = next(iter(part.reading.join(contents)[1]), None), part.reading.options.texts
    if first is None or first.text_name is None:
        return ()
    if len(wanted) > 1 and first.columns is not None:
        return tuple(find_column(first.columns, name, first.path) for name in wanted)
    return (first.text_name,)


def _open_up(whole: Part, batch_bytes: int) -> list[Part]:
    """Give the parts of a large file. One that can be cut into ranges is still a `Flow`."""
    reading, file = whole.reading, whole.file
    if file.reader is read_parquet and not file.absolute.lower().endswith(".gz"):
        groups = list(_row_groups(whole, batch_bytes))
        columns = _text_columns(replace(groups[0], batch_bytes=HEAD_SIZE)) if groups else ()
        reading = replace(reading, chosen=(*reading.chosen, *columns))
        return [replace(part, reading=reading) for part in groups] or [whole]
    decoder = reading.options.decoder()
    framing = find_framing(file, reading.options, decoder)
    if framing is None:
        return [whole]
    decoder.report()
    with gathering_warnings():
        columns = _text_columns(Flow(reading, whole.size, framing, HEAD_SIZE))
    reading = replace(reading, chosen=(*reading.chosen, *columns))
    return [Flow(reading, whole.size, replace(framing, columns=columns), batch_bytes)]


def _row_groups(whole: Part, batch_bytes: int) -> Iterator[RowGroups]:
    import pyarrow.parquet

    with opened(whole.file.absolute) as stream, reading_parquet(whole.file.shown):
        facts = pyarrow.parquet.read_metadata(stream)
    groups, size, rows = [], 0, 0
    for number in range(facts.num_row_groups):
        groups.append(number)
        size += facts.row_group(number).total_byte_size
        rows += facts.row_group(number).num_rows
        if size >= batch_bytes or number == facts.num_row_groups - 1:
            share = whole.size * rows // max(facts.num_rows, 1)
            yield RowGroups(whole.reading, share, tuple(groups), batch_bytes)
            groups, size, rows = [], 0, 0


def _with_ranges(files: list[list[Part]], batch_bytes: int, runner: Runner) -> list[list[Part]]:
    """Put ranges in the place of each flow that can be read from any byte."""
    flows = {
        place: parts[0]
        for place, parts in enumerate(files)
        if isinstance(parts[0], Flow) and parts[0].framing.is_seekable
    }
    starts = {
        place: range(len(flow.framing.head), flow.size, batch_bytes)
        for place, flow in flows.items()
    }
    spans = [
        Range(flow.reading, min(batch_bytes, flow.size - start), flow.framing, start, 0)
        for place, flow in flows.items()
        for start in starts[place]
    ]
    surveys = iter(runner.map("Finding the records", _survey, spans))
    return [
        _ranges(flows[place], [next(surveys) for _ in starts[place]]) if place in flows else parts
        for place, parts in enumerate(files)
    ]


def _survey(span: Range) -> dict[bool | None, _Survey]:
    """Follow a range's lines as if they began inside quotes, outside them, and with no quoting."""
    plain = span.framing.without_quoting()
    ways = {way: _Survey(None, 0, bool(way), True) for way in (None, False, True)}
    for start, lines in _lines_starting_in(span):
        total = plain.count(lines)
        found: dict[bool | None, Ends] = {None: plain.ends(lines)}
        for inside in {ways[False].inside, ways[True].inside}:  # The two soon agree.
            found[inside] = span.framing.ends(lines, inside)
        for way, (cut, before, inside, is_clean) in ways.items():
            ends = found[None if way is None else inside]
            if ends.first and not cut:
                cut = (start + ends.first, before + plain.count(lines[: ends.first]))
            ways[way] = _Survey(cut, before + total, ends.inside, is_clean and ends.is_clean)
    return ways


def _lines_starting_in(span: Range) -> Iterator[tuple[int, bytes]]:
    """Give whole lines, with their place, in blocks that stay in the processor's cache."""
    start, end = span.start, span.start + span.size
    with accessing(span.file.shown), opened(span.file.absolute) as stream:
        is_first = start == len(span.framing.head)
        stream.seek(start - (not is_first))
        if not is_first:
            start += len(stream.readline(span.size + 1)) - 1
        while lines := stream.read(min(end - start, _SURVEY_BLOCK) if start < end else 0):
            if not lines.endswith(b"\n"):
                lines += whole_line(stream, span.file)
            yield start, lines
            start += len(lines)


def _ranges(flow: Flow, surveys: list[dict[bool | None, _Survey]]) -> list[Part]:
    framing, taken, inside = flow.framing, [], False
    for ways in surveys:
        taken.append(ways[inside])
        inside = taken[-1].inside
    pair_up = not inside and all(survey.is_clean for survey in taken)
    if framing.layout and not pair_up and not framing.layout.needs_quotes:
        framing, taken = framing.without_quoting(), [ways[None] for ways in surveys]
    cuts, lines = [(len(framing.head), 0)], 0
    for place, survey in enumerate(taken):
        if place and survey.cut and survey.cut[0] < flow.size:
            cuts.append((survey.cut[0], lines + survey.cut[1]))
        lines += survey.lines
    return [
        Range(flow.reading, end - start, framing, start, before)
        for (start, before), (end, _) in pairwise([*cuts, (flow.size, 0)])
    ]
