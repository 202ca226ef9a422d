"""The one compiled pass that finds tokens, for every style and for most patterns."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from lexloom.core.compute.arrays import Array, frozen, lengths_of, offsets_of
from lexloom.core.compute.compiled import helper, kernel, signed, unsigned
from lexloom.core.compute.threads import run_parts, share_rows, split_rows
from lexloom.core.messages import progress
from lexloom.core.text.numbering import Numbering
from lexloom.core.text.strings import Strings, decode, well_formed
from lexloom.core.text.vocabulary import Vocabulary
from lexloom.segment.automaton import ACCEPT, EDGE_COUNT, KIND_SHIFT, OUTSIDE, STUCK, Automaton

BLOCK = 1 << 17
"""Bytes to scan at a time: their spans are still in the processor's cache when they are numbered."""

_SEAM_WINDOW = 400
_CHECKPOINT = 32
"""Where text is scanned again, the state is noted once in so many bytes. A power of two."""


@dataclass(frozen=True)
class Scanned:
    """Each token's id in `vocabulary`, cut into texts by `offsets`."""

    vocabulary: Vocabulary
    ids: Array
    offsets: Array


def scan(texts: Strings, automaton: Automaton) -> Scanned:
    """Find and number the tokens of each text."""
    pieces = _cut_long_texts(texts, automaton)
    counts = np.zeros(len(pieces), np.int64)

    def add_part(rows: tuple[int, int], numbering: Numbering, advance: progress.Advance) -> None:
        for edges, kinds, done in _blocks(texts.data, pieces, rows, automaton, counts[1:]):
            numbering.add(texts.data, edges, kinds)
            advance(done)

    return Scanned(*_number_parts(pieces, add_part), _by_text(counts, pieces, texts))


def scan_batches(
    make: Callable[[int, int], Strings], sizes: Array, automaton: Automaton
) -> Scanned:
    """Do as `scan` for texts that `make(first, last)` gives on demand; `sizes` are rough offsets."""
    lengths = np.empty(len(sizes) - 1, np.int64)

    def add_part(rows: tuple[int, int], numbering: Numbering, advance: progress.Advance) -> None:
        batches = int(sizes[rows[1]] - sizes[rows[0]]) // (4 * BLOCK)
        for first, last in split_rows(sizes, *rows, batches):
            texts = make(first, last)
            pieces = _cut_long_texts(texts, automaton)
            counts = np.zeros(len(pieces), np.int64)
            for edges, kinds, _ in _blocks(
                texts.data, pieces, (0, len(pieces) - 1), automaton, counts[1:]
            ):
                numbering.add(texts.data, edges, kinds)
            lengths[first:last] = lengths_of(_by_text(counts, pieces, texts))
            advance(int(sizes[last] - sizes[first]))

    return Scanned(*_number_parts(sizes, add_part), offsets_of(lengths))


def _number_parts(
    offsets: Array, add_part: Callable[[tuple[int, int], Numbering, progress.Advance], None]
) -> tuple[Vocabulary, Array]:
    total = int(offsets[-1])

    def number_part(rows: tuple[int, int]) -> Numbering:
        size = int(offsets[rows[1]] - offsets[rows[0]])
        entries = min(size // 3, max(size // 128, 1 << 10), 1 << 18)
        # The first part's array will take in the others' ids too.
        numbering = Numbering(entries, 64 + (size if rows[0] else total) // 3)
        add_part(rows, numbering, advance)
        return numbering

    with progress.task("Finding tokens", total) as advance:
        first, *others = run_parts(number_part, share_rows(offsets))
        return first.absorb(others)


def find_spans(texts: Strings, automaton: Automaton) -> tuple[Array, Array, Array]:
    """Give the tokens' alternating starts and ends in `texts.data`, their kinds and offsets."""
    pieces = _cut_long_texts(texts, automaton)
    counts = np.zeros(len(pieces), np.int64)

    def scan_part(rows: tuple[int, int]) -> list[tuple[Array, Array]]:
        blocks = _blocks(texts.data, pieces, rows, automaton, counts[1:])
        return [(edges.copy(), kinds.copy()) for edges, kinds, _ in blocks]

    found = [block for part in run_parts(scan_part, share_rows(pieces)) for block in part]
    edges, kinds = found[0] if len(found) == 1 else map(np.concatenate, zip(*found, strict=True))
    return edges, kinds, _by_text(counts, pieces, texts)


def short_scan(text: str, automaton: Automaton) -> tuple[list[bytes], Array]:
    """Give the tokens of one text with their kinds, with as little set-up as can be."""
    data = well_formed(text).encode()
    if len(data) > BLOCK:
        edges, kinds, _ = find_spans(Strings.from_bytes([data]), automaton)
    else:
        edges, kinds = np.empty(2 * len(data) + 2, np.int64), np.empty(len(data) + 1, np.uint8)
        source = (np.frombuffer(data, np.uint8), frozen(np.array((0, len(data)))))
        tables = (automaton.classes, automaton.table, automaton.restarts)
        scratch = np.empty(1, np.int64), _no_visits(len(data), automaton)
        kinds = kinds[: _find_tokens(*source, *tables, edges, kinds, *scratch)]
    places = iter(edges[: 2 * len(kinds)].tolist())
    return [data[start : next(places)] for start in places], kinds


def tokens_before(texts: Strings, automaton: Automaton, places: Array) -> Array:
    """Count the tokens that start before each of some rising places in `texts.data`."""
    pieces = _cut_long_texts(texts, automaton)
    counts = np.zeros(len(pieces), np.int64)
    result = np.zeros(len(places), np.int64)

    def scan_part(rows: tuple[int, int]) -> tuple[int, int]:
        position, total = pieces[rows[0]], 0
        first = places.searchsorted(position, "right")
        for edges, _, size in _blocks(texts.data, pieces, rows, automaton, counts[1:]):
            position += size
            last = places.searchsorted(position, "right")
            result[first:last] = total + edges.searchsorted(places[first:last]) + 1 >> 1
            first, total = last, total + len(edges)
        return first, total // 2

    for beyond, total in run_parts(scan_part, share_rows(pieces)):
        result[beyond:] += total
    return result


def find_spans_at(texts: Strings, automaton: Automaton, offsets: Array, positions: Array) -> Array:
    """Give the spans of the tokens at rising `positions`, scanning only the texts that have one."""
    owners = offsets.searchsorted(positions, "right") - 1
    rows = owners[np.diff(owners, prepend=-1) > 0]
    spans = np.empty((len(positions), 2), np.int64)

    def scan_part(part: tuple[int, int]) -> None:
        for first, last in split_rows(sizes, *part, int(sizes[part[1]] - sizes[part[0]]) // BLOCK):
            own = rows[first:last]
            some = texts.take(own) if len(own) > 1 else texts.between(own[0], own[0] + 1)
            pieces, asked = (
                _cut_long_texts(some, automaton),
                slice(*owners.searchsorted([own[0], own[-1] + 1])),
            )
            which = own.searchsorted(owners[asked])
            places = (
                positions[asked]
                - offsets[owners[asked]]
                + offsets_of(offsets[own + 1] - offsets[own])[which]
            )
            done, counts = 0, np.empty(len(pieces), np.int64)
            for edges, kinds, _ in _blocks(
                some.data, pieces, (0, len(pieces) - 1), automaton, counts
            ):
                inside = slice(*places.searchsorted([done, done + len(kinds)]))
                spans[asked][inside] = edges.reshape(-1, 2)[places[inside] - done]
                done += len(kinds)
            spans[asked] += (texts.offsets[own] - some.offsets[:-1])[which, np.newaxis]

    sizes = offsets_of(texts.offsets[rows + 1] - texts.offsets[rows])
    run_parts(scan_part, share_rows(sizes) if len(rows) else [])
    return spans


def _by_text(counts: Array, pieces: Array, texts: Strings) -> Array:
    offsets = np.add.accumulate(counts)
    return offsets if pieces is texts.offsets else offsets[np.searchsorted(pieces, texts.offsets)]


def _blocks(
    data: Array, pieces: Array, rows: tuple[int, int], automaton: Automaton, counts: Array
) -> Iterator[tuple[Array, Array, int]]:
    """Yield each block's edges, kinds and size. The next block overwrites the arrays."""
    tables = (automaton.classes, automaton.table, automaton.restarts)
    room = -1
    for first, last in split_rows(pieces, *rows, int(pieces[rows[1]] - pieces[rows[0]]) // BLOCK):
        size = int(pieces[last] - pieces[first])
        if size > room:
            room = size + size // 4
            edges, kinds = np.empty(2 * room + 2, np.int64), np.empty(room + 1, np.uint8)
        block, visits = pieces[first : last + 1], _no_visits(size, automaton)
        found = _find_tokens(data, block, *tables, edges, kinds, counts[first:last], visits)
        yield edges[: 2 * found], kinds[:found], size


def _cut_long_texts(texts: Strings, automaton: Automaton) -> Array:
    """Add offsets inside long texts, so that one huge text needs no huge buffer and uses all cores."""
    if len(texts.data) < 2 * BLOCK:
        return texts.offsets
    cuts: list[int] = []
    for row in np.flatnonzero(texts.sizes >= 2 * BLOCK):
        for start in range(texts.offsets[row] + BLOCK, texts.offsets[row + 1] - BLOCK + 1, BLOCK):
            window = texts.data[start : start + _SEAM_WINDOW]
            leads = np.flatnonzero(window & 0xC0 != 0x80)
            characters = str(window[leads[0] : leads[-1]].data, "utf-8").encode("utf-32-le")
            classes = automaton.classes[np.frombuffer(characters, "<u4")]
            seams = np.flatnonzero(automaton.seams[classes[:-1], classes[1:]])
            cuts.extend(start + leads[seams[:1] + 1])
    if not cuts:
        return texts.offsets
    return frozen(np.insert(texts.offsets, np.searchsorted(texts.offsets, cuts), cuts))


@helper
def _note(action: int, position: int, found: int, accepted: int, edges: Array) -> tuple[int, int]:
    """Write two edges and let the action say how many stay, so a word's end costs no branch.

    Writing is what limits the loop, so until the scan is over an edge carries its action too.
    """
    edge = position << 8 | action
    edges[unsigned(found)] = edges[unsigned(found + 1)] = edge
    return found + (action & EDGE_COUNT), edge if action & ACCEPT else accepted


def _no_visits(size: int, automaton: Automaton) -> Array:
    """Give a bit for each checkpoint in so many bytes and each state."""
    states = len(automaton.table) // (2 * len(automaton.restarts))
    return np.zeros((size // _CHECKPOINT + 2, states // 8 + 1), np.uint8)


@helper
def _is_revisit(visits: Array, state: int) -> bool:
    """Note a state at a checkpoint. To be there again is to have backed up, and so to fail again.

    This is Reps's maximal munch in linear time.
    """
    before = visits[state >> 3]
    visits[state >> 3] |= 1 << (state & 7)
    return visits[state >> 3] == before  # type: ignore[no-any-return]


@kernel
def _find_tokens(
    data: Array,
    offsets: Array,
    classes: Array,
    table: Array,
    restarts: Array,
    edges: Array,
    kinds: Array,
    counts: Array,
    visits: Array,
) -> int:
    """Run an automaton over the texts that `offsets` marks in `data`; give the number of tokens.

    `edges` gets each token's start and end, `kinds` its kind, and `counts` each text's number of
    tokens. There is room for one token a byte and one more, and the texts are valid UTF-8.
    """
    found = accepted = furthest = 0
    for row in range(len(offsets) - 1):
        position, end, before = offsets[row], offsets[row + 1], found
        state = restarts[OUTSIDE]
        while position <= end:
            # ASCII has a loop of its own, which is short enough to stay in registers.
            while furthest <= position < end and data[unsigned(position)] < 0x80:
                cell = unsigned(state + classes[data[unsigned(position)]] * 2)
                action = signed(table[cell + unsigned(1)])
                if action & STUCK:
                    break
                found, accepted = _note(action, position, found, accepted, edges)
                state = table[cell]
                position += 1
            code, size = OUTSIDE, 1
            if position < end:
                code, size = decode(data, position)
                code = signed(classes[unsigned(code)])
            cell = unsigned(state + code * 2)
            action = signed(table[cell + unsigned(1)])
            if position < furthest and -position % _CHECKPOINT < size:
                checkpoint = (position + size - 1) // _CHECKPOINT - offsets[0] // _CHECKPOINT
                action |= STUCK * _is_revisit(visits[checkpoint], state // (2 * len(restarts)))
            if not action & STUCK:
                found, accepted = _note(action, position, found, accepted, edges)
                state = table[cell]
                position += size
                continue
            # A longer token did not work out: go back to the last place where one could end.
            furthest, position = max(furthest, position), edges[unsigned(found - 1)] >> 8
            if accepted >> 8 > position:
                position, edges[unsigned(found)] = accepted >> 8, accepted
                found += 1
            else:
                position += decode(data, position)[1]
                found -= 1
            previous = position - 1
            while data[unsigned(previous)] & 0xC0 == 0x80:
                previous -= 1
            state = restarts[classes[unsigned(decode(data, previous)[0])]]
        counts[row] = (found - before) >> 1
    for token in range(found >> 1):
        kinds[token] = (edges[unsigned(2 * token + 1)] & 0xFF) >> KIND_SHIFT
    for edge in range(found):
        edges[edge] >>= 8
    return found >> 1
