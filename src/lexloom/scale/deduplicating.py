"""Dropping a scan's duplicates, with the results of `Corpus.drop_duplicates`.

1. Each batch is stored as it is by then, and gives a sample of its shingles.
2. Its texts' signatures go to partitions by hash, where equal ones link the possible duplicates.
3. Texts that are linked, however indirectly, go to one partition, where the usual rule decides.
"""

import zlib
from collections.abc import Iterable, Iterator
from functools import partial
from math import ceil
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa

from lexloom.compare.near_copies import NearCopies
from lexloom.compare.shingles import Shingles
from lexloom.compare.signatures import KEY, WIDTH, commonness, links, signatures
from lexloom.core.compute.arrays import Array, check_memory, offsets_of
from lexloom.core.text.strings import Strings
from lexloom.objects.corpus import Corpus
from lexloom.recipe.document_steps import DropDuplicates
from lexloom.scale.batches import Draft, Key, Picked
from lexloom.scale.folders import Folder
from lexloom.scale.jobs import Job
from lexloom.scale.parts import Stored
from lexloom.scale.shards import OwnRows
from lexloom.scale.shuffles import Partition, Shuffle

BLOCK = 16_000_000
"""The bytes of text that are compared at once. A partition of texts has half as many."""

_SAMPLE_SHARE, _LEAST_STRIDE = 200, 4
_SAMPLE_BYTES = 24e6, 500e6
_SIGNATURES_A_PARTITION = 2e6
_BYTES_A_WORD = 5
_SIGNATURES = pa.schema({"signature": pa.list_(pa.int64(), WIDTH)})
_TEXTS = pa.schema({"number": pa.int64(), "name": pa.large_string(), "text": pa.large_string()})
_COPIES = pa.schema({"number": pa.int64(), "of": pa.large_string()})
_VERDICT = "copies.draft"


class _Batch(NamedTuple):
    """A stored batch, and the number of its first document."""

    part: Stored
    start: int
    rows: Array | None = None
    """The documents that may be duplicates."""
    families: Array | None = None

    @property
    def size(self) -> int:
        return self.part.size


def without_duplicates(job: Job, step: DropDuplicates, folder: Folder) -> Job:
    """Make the passes that find the duplicates, and add the step that drops them."""
    sample_bytes = np.clip(job.text_bytes / _SAMPLE_SHARE, *_SAMPLE_BYTES)
    stride = max(ceil(job.text_bytes / sample_bytes), _LEAST_STRIDE)
    job, samples = job.stored(folder, partial(_sample, step.overlap, stride))
    assert job.sizes is not None
    starts = offsets_of(np.array([job.sizes.get((it.number, 0), 0) for it in job.tasks], np.int64))
    batches = [_Batch(task.part, int(start)) for task, start in zip(job.tasks, starts)]  # type: ignore[arg-type]  # noqa: B905
    if (saved := folder.find(_VERDICT)) is None:
        table = job.runner.hold(_commonness, samples, stride)
        suspects, families = _families(job, batches, table, step.overlap, folder, int(starts[-1]))
        cuts = suspects.searchsorted(starts)
        batches = [
            batch._replace(rows=suspects[first:last] - batch.start, families=families[first:last])
            for batch, first, last in zip(batches, cuts, cuts[1:], strict=False)
            if last > first
        ]
        share = len(suspects) / max(starts[-1], 1)
        folder.write(_VERDICT, saved := OwnRows(_copies(job, batches, step.overlap, folder, share)))
    numbers = saved.table["number"].to_numpy()
    cuts, picks = numbers.searchsorted(starts), {}
    for task, start, size, first, last in zip(
        job.tasks, starts, np.diff(starts), cuts, cuts[1:], strict=False
    ):
        kept = np.ones(size, bool)
        kept[numbers[first:last] - start] = False
        # Pickled, a slice would take the whole column along.
        picks[task.number, 0] = Picked(kept, saved.table["of"].take(np.arange(first, last)))
    return job.knowing(picks).adding(step)


def _sample(threshold: float, stride: int, key: Key, draft: Draft) -> Array:
    assert isinstance(draft.content, Corpus)
    rows = np.arange(zlib.crc32(repr(key).encode()) % stride, len(draft.content), stride)
    return Shingles.of(draft.content._texts.take(rows)).sets(threshold).hashes


def _commonness(samples: list[Array], stride: int) -> Array:
    return commonness(np.concatenate([np.empty(0, np.uint64), *samples]), stride)


def _families(
    job: Job, batches: list[_Batch], table: Array, threshold: float, folder: Folder, count: int
) -> tuple[Array, Array]:
    """Give the documents that may be duplicates, in order, and a number that linked ones share."""
    most = count + (1 - threshold) * sum(it.size for it in batches) / _BYTES_A_WORD
    partitions = ceil((most + 1) / _SIGNATURES_A_PARTITION)
    shuffle, runner = Shuffle(folder / "signatures", _SIGNATURES, partitions), job.runner
    shuffle.folder.create()
    runner.map("Making signatures", partial(_sign, shuffle, threshold), batches, table)
    names = runner.share([it.part.name for it in batches])
    link = partial(_links, shuffle, threshold)
    pairs = runner.fetch(
        runner.add_up("Matching signatures", link, shuffle.partitions, _Linked, names)
    )
    return _components(pairs)


def _sign(shuffle: Shuffle, threshold: float, batch: _Batch, table: Array) -> None:
    if not shuffle.has(batch.part.name):
        sets = Shingles.of(batch.part.corpus()._texts).sets(threshold)
        found = signatures(sets, table, threshold, batch.start)
        column = pa.FixedSizeListArray.from_arrays(found.reshape(-1), WIDTH)
        shuffle.write(batch.part.name, [column], found[:, KEY])


def _links(shuffle: Shuffle, threshold: float, partition: Partition, names: list[str]) -> Array:
    found = (rows[0].flatten().to_numpy() for rows in shuffle.read(names, partition))
    return links(np.concatenate([np.empty(0, np.int64), *found]).reshape(-1, WIDTH), threshold)


class _Linked:
    """Adds pairs of documents, and keeps just enough of them to connect the same ones."""

    def __init__(self) -> None:
        self._pairs, self._waiting = [np.empty((0, 2), np.int64)], 0

    def add(self, value: Array) -> None:
        self._pairs.append(value)
        self._waiting += len(value)
        if self._waiting > 2 * len(self._pairs[0]):
            self.result()

    def result(self) -> Array:
        pairs = np.column_stack(_components(np.concatenate(self._pairs)))
        self._pairs, self._waiting = [pairs[pairs[:, 0] != pairs[:, 1]]], 0
        return self._pairs[0]


def _components(pairs: Array) -> tuple[Array, Array]:
    """Give the documents of some pairs in order, and the first one that each is connected with."""
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    places, documents = pd.factorize(pairs.reshape(-1), sort=True)
    edges = np.ones(len(pairs), bool), (places[::2], places[1::2])
    labels = connected_components(coo_array(edges, (len(documents),) * 2), directed=False)[1]
    return documents, documents[np.unique(labels, return_index=True)[1][labels]]


def _copies(
    job: Job, batches: list[_Batch], threshold: float, folder: Folder, share: float
) -> pa.Table:
    """List the duplicates in order, each with the name of the document that is kept in its place."""
    partitions = ceil((share * sum(it.size for it in job.tasks) + 1) / (BLOCK / 2))
    shuffle, runner = Shuffle(folder / "suspects", _TEXTS, partitions), job.runner
    shuffle.folder.create()
    runner.map("Gathering similar texts", partial(_send, shuffle), batches)
    names = runner.share([it.part.name for it in batches])
    judge = partial(_judged, shuffle, threshold)
    found = runner.map("Comparing texts", judge, shuffle.partitions, names)
    return pa.concat_tables(found).sort_by("number")


def _send(shuffle: Shuffle, batch: _Batch) -> None:
    if not shuffle.has(batch.part.name):
        corpus, rows = batch.part.corpus(), batch.rows
        assert rows is not None
        assert batch.families is not None
        names = pa.array(corpus._documents.index[rows].astype(str), pa.large_string())
        columns = [pa.array(rows + batch.start), names, corpus._texts.take(rows).to_arrow()]
        shuffle.write(batch.part.name, columns, pd.util.hash_array(batch.families))


def _judged(shuffle: Shuffle, threshold: float, partition: Partition, names: list[str]) -> pa.Table:
    """Compare each block of a partition with all that was kept before it, and then within itself."""
    kept: list[pa.Table] = []
    copies = [_COPIES.empty_table()]
    for block in _blocks(shuffle.read(names, partition)):
        room = bool(kept) and kept[-1].nbytes < BLOCK
        last = kept.pop() if room else block.slice(0, 0)
        for earlier in [*kept, last]:
            both = pa.concat_tables([earlier, block]).combine_chunks()
            leaders = NearCopies(Strings.from_arrow(both["text"]), threshold).leaders()
            # A text in the block may yet be dropped itself, until it has met all earlier ones.
            limit = np.arange(len(both)) if earlier is last else len(earlier)
            is_copy = (leaders < limit)[len(earlier) :]
            kept_names = both["name"].take(leaders[len(earlier) :][is_copy])
            copies.append(pa.table([block["number"].filter(is_copy), kept_names], schema=_COPIES))
            block = block.filter(~is_copy)
        kept.append(pa.concat_tables([last, block]))
        size = sum(it.nbytes for it in kept)
        check_memory(size, "One family of similar texts", "Drop duplicates in parts of the input.")
    return pa.concat_tables(copies)


def _blocks(pieces: Iterable[pa.RecordBatch]) -> Iterator[pa.Table]:
    held, size = [], 0
    for piece in pieces:
        held.append(piece)
        if (size := size + piece.nbytes) >= BLOCK:
            yield pa.Table.from_batches(held)
            held, size = [], 0
    if held:
        yield pa.Table.from_batches(held)
