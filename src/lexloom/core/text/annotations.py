"""What is known of single tokens and of runs of them, as against what is known of an entry."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from lexloom.core.compute.arrays import (
    Array,
    check_indices,
    check_offsets,
    check_vector,
    lengths_of,
)
from lexloom.core.savable import Savable, require
from lexloom.core.text.strings import gather

SENTENCES, ENTITIES = "sentences", "entities"
"""The layers that tagging and `join_entities` add."""
HEAD, RELATION = "head", "relation"
"""The columns that parsing adds: how many tokens later the head is, or 0, and the relation to it."""
DEEPEST = 1 << 10
"""No tree is deeper than this."""


@dataclass(frozen=True, eq=False)
class Layer(Savable, saved_as="Layer"):
    """Runs of tokens, such as sentences, in order. `offsets` cuts them into documents."""

    starts: Array
    ends: Array
    offsets: Array
    labels: Array | None = None
    """Each run's place in `names`."""
    names: tuple[str, ...] = ()

    @classmethod
    def of(
        cls, starts: Array, ends: Array, documents: Array, labels: Array, names: tuple[str, ...]
    ) -> Layer:
        """Take runs that are not empty, and the offsets that cut the tokens into documents."""
        return cls(starts, ends, starts.searchsorted(documents), labels.astype(np.int32), names)

    def _validate(self) -> None:
        check_vector(self.starts, np.int64)
        check_vector(self.ends, np.int64, len(self.starts))
        check_offsets(self.offsets, len(self.starts))
        if self.labels is not None:
            check_vector(self.labels, np.int32, len(self.starts))
            check_indices(self.labels, len(self.names))


@dataclass(frozen=True, eq=False)
class Annotations(Savable, saved_as="Annotations"):
    """Each is computed once, by a step or on first use, and then follows the tokens."""

    spans: Array | None = None
    """Each token's start and end in the bytes of the texts."""
    columns: Mapping[str, Array] = field(default_factory=dict)
    """A value for each token."""
    layers: Mapping[str, Layer] = field(default_factory=dict)

    def reindexed(
        self,
        offsets: Array,
        *,
        rows: Array | None = None,
        byte_shifts: Array | None = None,
        is_joined: Array | None = None,
    ) -> Annotations:
        """Follow the tokens that `offsets` cuts into documents to their new places.

        `rows` picks documents, whose texts move by `byte_shifts`. Then each token that `is_joined`
        becomes one with the token before it, and such a token has the columns of its last part,
        but the place in a tree of its highest.
        """
        spans, columns, layers = self.spans, dict(self.columns), dict(self.layers)
        if rows is not None:
            starts, ends = offsets[:-1][rows], offsets[1:][rows]
            shifts = (ends - starts).cumsum() - ends
            if spans is not None and byte_shifts is not None:
                spans = gather(spans.reshape(-1), 2 * starts, 2 * ends)[0].reshape(-1, 2)
                spans += byte_shifts.repeat(ends - starts)[:, np.newaxis]
            columns = {name: gather(values, starts, ends)[0] for name, values in columns.items()}
            layers = {name: _taken(layer, rows, shifts) for name, layer in layers.items()}
        if is_joined is not None:
            is_last, gone = ~np.roll(is_joined, -1), np.flatnonzero(is_joined)
            if spans is not None:
                spans = np.column_stack([spans[~is_joined, 0], spans[is_last, 1]])
            tree = (
                _joined_tree(columns[HEAD], columns[RELATION], is_joined) if HEAD in columns else {}
            )
            columns = {name: values[is_last] for name, values in columns.items()} | tree
            for name, it in layers.items():
                starts, ends = (edges - gone.searchsorted(edges) for edges in (it.starts, it.ends))
                layers[name] = replace(it, starts=starts, ends=ends)
        return Annotations(spans, columns, layers)

    def sentence_cuts(self, offsets: Array) -> Array:
        """Give offsets that cut the tokens into sentences and what lies between those."""
        sentences = self.layers[SENTENCES]
        cuts = np.sort(np.concatenate([sentences.starts, sentences.ends, offsets]), kind="stable")
        return cuts[np.diff(cuts, prepend=-1) > 0]

    def check(self, offsets: Array, text_bytes: int) -> None:
        """Refuse annotations from a file that do not fit the tokens."""
        if self.spans is not None:
            require(self.spans.dtype == np.int64 and self.spans.shape == (offsets[-1], 2))
            check_indices(self.spans, text_bytes + 1)
        require(all(values.shape == (offsets[-1],) for values in self.columns.values()))
        if HEAD in self.columns:
            check_vector(self.columns[HEAD], np.int32)
            check_vector(self.columns.get(RELATION), np.uint8)
            require(SENTENCES in self.layers)
            tokens, cuts = np.arange(offsets[-1]), self.sentence_cuts(offsets)
            own, of_heads = (
                cuts.searchsorted(it, "right") for it in (tokens, tokens + self.columns[HEAD])
            )
            require(np.array_equal(own, of_heads))
        for layer in self.layers.values():
            require(len(layer.offsets) == len(offsets) and (layer.starts <= layer.ends).all())
            check_indices(np.append(layer.starts, layer.ends), offsets[-1] + 1)


def _taken(layer: Layer, rows: Array, shifts: Array) -> Layer:
    own = layer.offsets[:-1][rows], layer.offsets[1:][rows]
    (starts, offsets), (ends, _) = gather(layer.starts, *own), gather(layer.ends, *own)
    shifts = shifts.repeat(lengths_of(offsets))
    labels = None if layer.labels is None else gather(layer.labels, *own)[0]
    return Layer(starts + shifts, ends + shifts, offsets, labels, layer.names)


def _joined_tree(distances: Array, relations: Array, is_joined: Array) -> dict[str, Array]:
    heads, numbers = np.arange(len(distances)) + distances, (~is_joined).cumsum() - 1
    parts = np.flatnonzero(is_joined | np.roll(is_joined, -1))
    depths, climbing, above = np.zeros(len(parts), np.int64), np.arange(len(parts)), parts
    for _ in range(DEEPEST):
        goes_on = distances[above] != 0
        climbing, above = climbing[goes_on], heads[above[goes_on]]
        depths[climbing] += 1
        if not len(climbing):
            break
    ordered = parts[np.lexsort([depths, numbers[parts]])]
    highest, tops = ordered[np.diff(numbers[ordered], prepend=-1) > 0], np.flatnonzero(~is_joined)
    tops[numbers[highest]] = highest
    return {
        HEAD: (numbers[heads[tops]] - numbers[tops]).astype(np.int32),
        RELATION: relations[tops],
    }
