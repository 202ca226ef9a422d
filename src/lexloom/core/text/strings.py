"""Many strings in two arrays, laid out as Arrow lays them out."""

import re
from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import Any, Self

import numpy as np
import pyarrow as pa

from lexloom.core.compute.arrays import (
    Array,
    check_offsets,
    check_vector,
    enlarged,
    frozen,
    lengths_of,
    offsets_of,
)
from lexloom.core.compute.compiled import helper, kernel, read_eight, signed, unsigned, write_eight
from lexloom.core.compute.threads import run_parts, share_rows, split_range
from lexloom.core.savable import pickled

_SURROGATE = re.compile("[\ud800-\udfff]")
_BATCH = 1 << 18  # Characters to encode at a time: few enough to stay in the processor's cache.
_FEW = 32  # Below this many strings, Python beats the cost of calling Arrow.


class Strings:
    """An immutable list of strings: `data` holds their UTF-8 bytes and `offsets` cuts them apart."""

    __slots__ = ("data", "offsets")

    def __init__(self, data: Array, offsets: Array) -> None:
        self.data = frozen(data)
        self.offsets = frozen(offsets)

    @classmethod
    def from_list(cls, texts: Sequence[str]) -> Self:
        """Encode Python strings. A lone surrogate becomes U+FFFD."""
        # Arrow's own conversion would leave a second, UTF-8 copy inside each of the user's strings.
        if len(texts) < _FEW:
            return cls.from_bytes([_encode(text) for text in texts])
        characters = offsets_of(np.fromiter(map(len, texts), np.int64, len(texts)))
        cuts = np.searchsorted(characters, np.arange(_BATCH, characters[-1], _BATCH))
        data = np.empty(characters[-1] + characters[-1] // 16, np.uint8)
        offsets = characters.copy()
        first = 0
        for last in sorted({*cuts.tolist(), len(texts)}):
            batch, lengths = _encode_batch(texts[first:last], characters[first : last + 1])
            start = offsets[first]
            if start + len(batch) > len(data):
                growth = len(batch) / max(characters[last] - characters[first], 1)
                rest = int((characters[-1] - characters[last]) * growth * 1.1)
                data = enlarged(data[:start], start + len(batch) + rest + start // 8)
            data[start : start + len(batch)] = np.frombuffer(batch, np.uint8)
            offsets[first : last + 1] = start + lengths
            first = last
        return cls(data[: offsets[-1]], offsets)

    @classmethod
    def from_bytes(cls, encoded: Sequence[bytes]) -> Self:
        """Join strings that are valid UTF-8 already."""
        lengths = np.fromiter(map(len, encoded), np.int64, len(encoded))
        return cls(np.frombuffer(b"".join(encoded), np.uint8), offsets_of(lengths))

    @classmethod
    def from_arrow(cls, array: Any) -> Self:
        """Share the bytes of an Arrow string array. A null becomes an empty string."""
        array = array.cast(pa.large_string())
        if array.null_count:
            array = array.fill_null("")
        if isinstance(array, pa.ChunkedArray):
            array = array.chunk(0) if array.num_chunks == 1 else array.combine_chunks()
        if not len(array):
            return cls.from_list([])
        _, offsets, data = array.buffers()
        offsets = np.frombuffer(offsets, np.int64, len(array) + 1, array.offset * 8)
        data = np.frombuffer(data or b"", np.uint8)[offsets[0] : offsets[-1]]
        return cls(data, offsets - offsets[0])

    @classmethod
    def from_spans(cls, data: Array, starts: Array, ends: Array) -> Self:
        """Copy `data[start:end]` for each span."""
        return cls(*gather(data, starts, ends))

    @classmethod
    def concat(cls, parts: Sequence[Strings]) -> Self:
        """Put lists end to end."""
        lengths = np.concatenate([part.sizes for part in parts])
        return cls(np.concatenate([part.data for part in parts]), offsets_of(lengths))

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __getitem__(self, index: int) -> str:
        return str(self.data[self.offsets[index] : self.offsets[index + 1]].data, "utf-8")

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Strings) and (
            self is other
            or (
                np.array_equal(self.offsets, other.offsets)
                and np.array_equal(self.data, other.data)
            )
        )

    def __reduce__(self) -> tuple[Any, ...]:
        return pickled("strings", data=self.data, offsets=self.offsets)

    @property
    def sizes(self) -> Array:
        """Each string's length in bytes."""
        return lengths_of(self.offsets)

    def is_ascii(self) -> bool:
        """Tell whether every string is ASCII."""
        return not len(self.data) or bool(self.data.max() < 0x80)

    def to_arrow(self, kind: Any = None) -> Any:
        """Give an Arrow array on the same bytes."""
        buffers = [None, pa.py_buffer(self.offsets), pa.py_buffer(self.data)]
        return pa.Array.from_buffers(kind or pa.large_string(), len(self), buffers)

    def to_list(self) -> list[str]:
        """Give Python strings."""
        if len(self) >= _FEW:
            return self.to_arrow().to_numpy(zero_copy_only=False).tolist()  # type: ignore[no-any-return]
        data, offsets = self.data.data, self.offsets.tolist()
        return [str(data[offsets[i] : offsets[i + 1]], "utf-8") for i in range(len(self))]

    def between(self, first: int, last: int) -> Strings:
        """Give a range of the strings on the same bytes."""
        offsets = self.offsets[first : last + 1]
        return Strings(self.data[offsets[0] : offsets[-1]], offsets - offsets[0])

    def take(self, indices: Array) -> Strings:
        """Pick strings by position."""
        return Strings.from_spans(self.data, self.offsets[:-1][indices], self.offsets[1:][indices])

    def replace(self, indices: Array, new: Strings) -> Strings:
        """Put `new` in the places of the strings at `indices`."""
        sources = np.arange(len(self))
        sources[indices] = np.arange(len(self), len(self) + len(new))
        return Strings.concat([self, new]).take(sources)

    def map_non_ascii(self, change: Callable[[str], str]) -> Strings:
        """Run `change` on just the strings that hold more than ASCII."""
        if self.is_ascii():
            return self
        leads = np.flatnonzero(self.data >= 0xC0)
        affected = np.zeros(len(self), bool)
        affected[np.searchsorted(self.offsets, leads, "right") - 1] = True
        return self.map_at(np.flatnonzero(affected), change)

    def map_at(self, indices: Array, change: Callable[[str], str]) -> Strings:
        """Run `change` on some of the strings."""
        before = self.take(indices).to_list()
        after = list(map(change, before))
        return self if after == before else self.replace(indices, Strings.from_list(after))

    def join(self, members: Array, groups: Array, separator: str) -> Strings:
        """Join the strings at `members` into one for each row that the offsets `groups` mark."""
        glue = np.frombuffer(separator.encode(), np.uint8)
        sizes = np.empty(len(groups) - 1, np.int64)
        members, groups = frozen(members.astype(np.int32, copy=False)), frozen(groups)
        parts = share_rows(groups)
        run_parts(
            lambda rows: _measure(self.offsets, members, groups, len(glue), *rows, sizes), parts
        )
        offsets = offsets_of(sizes)
        data = np.empty(offsets[-1], np.uint8)
        source = (self.data, self.offsets, members, groups, glue)
        run_parts(lambda rows: _join(*source, *rows, data, offsets), parts)
        return Strings(data, offsets)

    def validate(self) -> None:
        """Refuse arrays from outside that are not well-formed UTF-8 strings."""
        check_vector(self.data, np.uint8)
        check_offsets(self.offsets, len(self.data))
        validate_arrow(self.to_arrow())


def validate_arrow(array: Any) -> None:
    """Have Arrow check all of an array, on all cores. Beyond ASCII, that takes as long as reading."""
    array.validate()
    cuts = np.linspace(
        0, len(array), len(split_range(array.get_total_buffer_size())) + 1, dtype=int
    )
    run_parts(lambda rows: array[slice(*rows)].validate(full=True), pairwise(cuts.tolist()))


def gather(values: Array, starts: Array, ends: Array) -> tuple[Array, Array]:
    """Copy `values[start:end]` for each span; give the values, and the offsets that cut them."""
    offsets, width = offsets_of(ends - starts), values.itemsize
    copied = np.empty(offsets[-1], values.dtype)
    source, target = frozen(np.ascontiguousarray(values).view(np.uint8)), copied.view(np.uint8)
    starts, places = (starts, offsets) if width == 1 else (starts * width, offsets * width)
    starts = frozen(np.ascontiguousarray(starts))
    run_parts(lambda rows: _gather(source, starts, *rows, target, places), share_rows(offsets))
    return copied, offsets


def well_formed(text: str) -> str:
    """Replace lone surrogates, which UTF-8 cannot hold, with U+FFFD."""
    return text if text.isascii() else _SURROGATE.sub("\ufffd", text)


def _encode(text: str) -> bytes:
    try:
        return str.encode(text)
    except UnicodeEncodeError:
        return well_formed(text).encode()


def _encode_batch(texts: Sequence[str], characters: Array) -> tuple[bytes, Array]:
    """Encode texts whose offsets in characters are known; give the bytes and their offsets."""
    if all(map(str.isascii, texts)):
        return "".join(texts).encode(), characters - characters[0]
    try:
        encoded = list(map(str.encode, texts))
    except UnicodeEncodeError:
        encoded = list(map(_encode, texts))
    return b"".join(encoded), offsets_of(np.fromiter(map(len, encoded), np.int64, len(encoded)))


@helper
def copy_bytes(source: Array, start: int, size: int, target: Array, position: int) -> None:
    """Copy `size` bytes from `source[start:]` to `target[position:]`, and maybe 16 more.

    Copying a fixed amount spares short words a loop, so fill `target` from left to right.
    """
    if start + size + 16 <= len(source) and position + size + 16 <= len(target):
        step = 0
        while True:
            write_eight(target, position + step, read_eight(source, start + step))
            write_eight(target, position + step + 8, read_eight(source, start + step + 8))
            step += 16
            if step >= size:
                return
    for step in range(size):
        target[unsigned(position + step)] = source[unsigned(start + step)]


@helper
def decode(data: Array, position: int) -> tuple[int, int]:
    """Give the code point that starts at `position` of valid UTF-8, and its size in bytes."""
    lead = signed(data[unsigned(position)])
    if lead < 0x80:
        return lead, 1
    size = 2 + (lead >= 0xE0) + (lead >= 0xF0)
    code = lead & (0x7F >> size)
    code = code << 6 | data[unsigned(position + 1)] & 0x3F
    if size > 2:
        code = code << 6 | data[unsigned(position + 2)] & 0x3F
        if size > 3:
            code = code << 6 | data[unsigned(position + 3)] & 0x3F
    return code, size


@kernel
def _gather(data: Array, starts: Array, first: int, last: int, out: Array, offsets: Array) -> None:
    """Fill the strings `first` to `last` of (`out`, `offsets`) from `data`, beginning at `starts`."""
    out = out[: offsets[last]]  # What lies beyond is another thread's.
    for row in range(first, last):
        copy_bytes(data, starts[row], offsets[row + 1] - offsets[row], out, offsets[row])


@kernel
def _measure(
    offsets: Array, members: Array, groups: Array, glue: int, first: int, last: int, sizes: Array
) -> None:
    """Write the size that each group of `members` has once joined by `glue` bytes."""
    for row in range(first, last):
        size = 0
        for index in range(groups[row], groups[row + 1]):
            size += offsets[members[index] + 1] - offsets[members[index]] + glue
        sizes[row] = size - glue if size else 0


@kernel
def _join(
    data: Array,
    offsets: Array,
    members: Array,
    groups: Array,
    glue: Array,
    first: int,
    last: int,
    out: Array,
    out_offsets: Array,
) -> None:
    """Write each group of `members` to `out`, with `glue` between them."""
    out = out[: out_offsets[last]]  # What lies beyond is another thread's.
    for row in range(first, last):
        position = out_offsets[row]
        for index in range(groups[row], groups[row + 1]):
            if index > groups[row]:
                copy_bytes(glue, 0, len(glue), out, position)
                position += len(glue)
            start = offsets[members[index]]
            size = offsets[members[index] + 1] - start
            copy_bytes(data, start, size, out, position)
            position += size
