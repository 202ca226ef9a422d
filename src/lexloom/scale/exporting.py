"""Writing the rows that a pass has left in drafts: as one table, or as a folder of them."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from lexloom.core.compute.arrays import offsets_of
from lexloom.core.files.paths import suffix_of
from lexloom.objects.corpus import Corpus
from lexloom.reading.casting import Target, TypeCensus, common_types
from lexloom.reading.writing import Typed, target_for, write_table
from lexloom.scale.batches import Draft, Key, draft_name
from lexloom.scale.folders import Folder, Staging
from lexloom.scale.jobs import Job, filled
from lexloom.scale.shards import Each, OwnRows


@dataclass(frozen=True)
class Drafted:
    """A table whose pieces lie in a folder."""

    folder: Folder
    sizes: dict[str, int]
    """The rows of each piece, in order."""
    types: list[pa.DataType] | None

    def whole(self) -> Typed:
        """Give all the pieces, to be read in turn."""
        return Typed(Each("Writing", self.folder, list(filled(self.sizes)), _table_in), self.types)


class _Shard(NamedTuple):
    path: str
    pieces: list[tuple[str, int, int]]
    """Each draft's name, and the first and last of its rows."""
    size: int


def drafted(
    job: Job, staging: Staging, label: str, rows_of: Callable[[Corpus], pa.Table]
) -> Drafted:
    """Make each batch's rows, and meanwhile settle the columns' types for the output's format."""
    gist = partial(_survey, target_for(staging.target.path))
    make = partial(_own_rows, rows_of)
    outcome = job.run(label, make=make, gist=gist, keeps_meta=False, folder=staging.drafts)
    surveys = sorted(job.runner.fetch(outcome.total) or (), key=lambda survey: survey[0])
    types = common_types(it for *_, it in surveys if it) or None
    return Drafted(staging.drafts, {draft_name(key): rows for key, rows, _ in surveys}, types)


def write_shards(job: Job, staging: Staging, table: Drafted, count: int) -> int:
    """Write a folder of `count` files with about as many rows each, and give the number of all."""
    offsets, names = offsets_of(np.array(list(table.sizes.values()))), list(filled(table.sizes))
    total, folder, suffix = int(offsets[-1]), staging.shards(), suffix_of(staging.target.path)
    count, shards = min(count, total), []
    for number, (first, last) in enumerate(
        pairwise(total * it // count for it in range(count + 1))
    ):
        own = range(offsets.searchsorted(first, "right") - 1, offsets.searchsorted(last))
        pieces = [(names[it], max(first - offsets[it], 0), last - offsets[it]) for it in own]
        shards.append(_Shard(f"{folder.path}/shard-{number:05}{suffix}", pieces, last - first))
    job.runner.map("Writing shards", partial(_write_shard, table.folder, table.types), shards)
    staging.publish(None, [shard.path.rpartition("/")[2] for shard in shards])
    return total


@dataclass(frozen=True)
class _Rows:
    folder: Folder
    shard: _Shard

    def __iter__(self) -> Iterator[pa.Table]:
        return (self.folder.read(name).content.table[a:b] for name, a, b in self.shard.pieces)


def _write_shard(folder: Folder, types: list[pa.DataType] | None, shard: _Shard) -> None:
    write_table(Typed(_Rows(folder, shard), types), shard.path)


def _own_rows(rows_of: Callable[[Corpus], pa.Table], corpus: Corpus) -> OwnRows:
    return OwnRows(rows_of(corpus))


def _table_in(draft: Draft) -> pa.Table:
    assert isinstance(draft.content, OwnRows)
    return draft.content.table


def _survey(
    target: Target | None, key: Key, draft: Draft
) -> list[tuple[Key, int, TypeCensus | None]]:
    table = _table_in(draft)
    return [(key, len(table), target and TypeCensus.of(table, target))]
