"""Tagging a stream, whose entries then become pairs of a word and a tag."""

import numpy as np

from lexloom.annotate.tagger import Model, tag_ids
from lexloom.core.compute.arrays import Array, frozen, offsets_of, owners_of
from lexloom.core.compute.compiled import kernel, signed, unsigned
from lexloom.core.compute.lanes import count_bits
from lexloom.core.compute.threads import run_parts, split_range
from lexloom.core.text.stream import Stream


def with_tags(stream: Stream, cuts: Array, model: Model) -> Stream:
    """Tag every token, the dropped ones too. `cuts` are the offsets of the sentences."""
    assert stream.originals is not None
    ids = frozen(stream.ids)
    tags = tag_ids(stream.originals, ids, cuts, model)
    # There are fewer than 64 tags, so one number holds the set that an entry takes.
    sets = np.zeros(len(stream.forms), np.int64)
    _collect(ids, tags, sets)
    starts = offsets_of(np.bitwise_count(sets.view(np.uint64)))
    pairs = np.empty(len(ids), np.int32)
    run_parts(
        lambda part: _number(ids[part], tags[part], sets, starts, pairs[part]),
        split_range(len(ids)),
    )
    pair_tags = np.flatnonzero(np.unpackbits(sets.view(np.uint8), bitorder="little")) % 64
    return stream.with_entries(owners_of(starts)).but(
        ids=pairs, tags=pair_tags.astype(np.uint8), tagset=model.tagset
    )


@kernel
def _collect(ids: Array, tags: Array, sets: Array) -> None:
    for index in range(len(ids)):
        sets[unsigned(ids[index])] |= 1 << signed(tags[index])


@kernel
def _number(ids: Array, tags: Array, sets: Array, starts: Array, pairs: Array) -> None:
    """Number the pairs in order of entry and tag; `starts` has each entry's first number."""
    for index in range(len(ids)):
        entry = unsigned(ids[index])
        pairs[index] = starts[entry] + count_bits(sets[entry] & ((1 << signed(tags[index])) - 1))
