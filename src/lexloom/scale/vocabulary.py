"""Merging the terms of all batches on all workers. Only those that are kept meet in one place."""

from bisect import bisect_left
from dataclasses import replace
from functools import partial
from math import ceil
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa

from lexloom.core.compute.arrays import Array
from lexloom.core.messages.errors import InputError
from lexloom.core.text.hashes import hash_strings
from lexloom.core.text.phrases import places_of
from lexloom.core.text.sorting import sort_order
from lexloom.core.text.strings import Strings
from lexloom.recipe.matrix_steps import Count
from lexloom.scale.batches import Key, draft_name
from lexloom.scale.folders import Folder
from lexloom.scale.jobs import Job
from lexloom.scale.runners import Runner
from lexloom.scale.shuffles import Partition, Shuffle
from lexloom.scale.sums import TermSum, Totals

MOST_DROPPED = 20_000_000
"""If the limits drop more terms than this, they are not gathered."""

_BYTES_A_PARTITION = 256e6
_SCHEMA = pa.schema({"term": pa.large_string(), "documents": pa.int64(), "tokens": pa.int64()})


class _Merged(NamedTuple):
    """A partition's terms within the limits, in order."""

    kept: Totals
    dropped: Strings | None
    extremes: Array
    """The fewest and the most documents that any term has."""


def term_shuffle(job: Job, folder: Folder) -> Shuffle:
    """Plan a partition for each worker, and more for a large input."""
    count = ceil(job.text_bytes / _BYTES_A_PARTITION / job.runner.width) * job.runner.width
    return Shuffle((folder / "terms").create(), _SCHEMA, max(count, 1))


def send_terms(shuffle: Shuffle, key: Key, totals: Totals) -> None:
    """Hand a batch's terms to their partitions."""
    if not shuffle.has(draft_name(key)):
        counts = (pa.array(it.astype(np.int64)) for it in (totals.frequency, totals.occurrences))
        columns = [totals.terms.to_arrow(), *counts]
        shuffle.write(draft_name(key), columns, hash_strings(totals.terms))


def merged_terms(
    runner: Runner, shuffle: Shuffle, sizes: dict[Key, int], count: Count
) -> tuple[Any, Any]:
    """Hold the sorted totals of the terms within the limits, and the others unless they are many.

    Under `max_terms`, each partition keeps as many as might be among them.
    """
    # Were the names held by one worker, Dask would send it every partition.
    documents, names = sum(sizes.values()), list(map(draft_name, sizes))
    merge = partial(_merged, shuffle, count, documents, names)
    parts = runner.hold_each("Merging terms", merge, shuffle.partitions)
    bounds = runner.call(partial(_bounds, count, documents, runner.width), *parts)
    ranges = [Partition(number) for number in range(len(bounds) + 1)]
    ordered = runner.hold_each("Sorting terms", partial(_in_range, bounds), ranges, *parts)
    return runner.hold(_joined, *ordered), runner.hold(_dropped, *parts)


def _merged(
    shuffle: Shuffle, count: Count, documents: int, names: list[str], partition: Partition
) -> _Merged:
    total = TermSum()
    for terms, frequency, tokens in (rows.columns for rows in shuffle.read(names, partition)):
        total.add(Totals(Strings.from_arrow(terms), frequency.to_numpy(), tokens.to_numpy(), 1, 0))
    found = replace(total.result(), documents=documents)
    is_wanted = count.within_limits(found.frequency, documents)
    rows = np.flatnonzero(is_wanted)
    rows = rows[sort_order(found.terms.take(rows))]
    rows = count.most_used(rows, found.frequency, lambda: found.occurrences)
    dropped = np.flatnonzero((places_of(rows, len(is_wanted)) < 0) & (found.frequency > 0))
    fits = len(dropped) * shuffle.count <= MOST_DROPPED
    used = found.frequency[found.frequency > 0]
    extremes = np.array([used.min(), used.max()]) if len(used) else used
    return _Merged(found.take(rows), found.terms.take(dropped) if fits else None, extremes)


def _bounds(count: Count, documents: int, ranges: int, *parts: _Merged) -> list[str]:
    """Give the terms that cut all that are kept into about equal ranges."""
    terms = max((part.kept.terms for part in parts), key=len)
    if not len(terms):
        extremes = np.concatenate([part.extremes for part in parts])
        if len(extremes):
            raise count.leaves_nothing(extremes, documents)
        raise InputError(
            "There are no terms to count. Check the text column, and the steps that drop tokens."
        )
    return [terms[len(terms) * number // ranges] for number in range(1, ranges)]


def _in_range(bounds: list[str], own: Partition, *parts: _Merged) -> Totals:
    def cut(totals: Totals) -> Totals:
        cuts = [0, *(bisect_left(totals.terms, it) for it in bounds), len(totals.terms)]
        return totals.take(np.arange(cuts[own.number], cuts[own.number + 1]))

    found = _joined(*(cut(part.kept) for part in parts))
    return found.take(sort_order(found.terms))


def _joined(*parts: Totals) -> Totals:
    return replace(
        parts[0],
        terms=Strings.concat([part.terms for part in parts]),
        frequency=np.concatenate([part.frequency for part in parts]),
        occurrences=np.concatenate([part.occurrences for part in parts]),
    )


def _dropped(*parts: _Merged) -> Strings | None:
    found = [part.dropped for part in parts if part.dropped is not None]
    return Strings.concat(found) if len(found) == len(parts) else None
