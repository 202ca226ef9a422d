"""Training word vectors by skip-gram or CBOW with negative sampling (Mikolov and others, 2013)."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import islice
from math import sqrt
from threading import Event, Lock

import numpy as np

from lexloom.core.compute.arrays import Array, frozen
from lexloom.core.compute.lanes import aligned_zeros
from lexloom.core.compute.threads import thread_count
from lexloom.core.messages.progress import task
from lexloom.embeddings.descent import GROUP, STRIP
from lexloom.embeddings.windows import CERTAIN, LINE, Desk, Network, Text, learn

RATES = {"skipgram": 0.025, "cbow": 0.05}
"""The usual first learning rates."""

LONG_RUN = 20_000_000
"""A run that reads fewer tokens than this ends unfinished at the usual rate."""

RARE = 50
"""Subsampling's lowest threshold. In a tiny corpus every word is frequent, yet none can be spared."""

PIECE = 256
"""Tokens that are read in order. Pieces are shuffled, so a corpus sorted by topic does no harm."""

JOB_COST = 1 << 27
"""About the multiplications in a few milliseconds, which is how long Ctrl-C has to wait."""

SPARE_ROWS = 4
"""Two rows for a thread's sums, and two that keep it away from the next thread's."""

UNSHARED = 32
"""Uses of a common word's vector, by all threads together, that the others have yet to see.

Cores that are far apart take longer to hand a vector over than CBOW takes to update it, so each
thread works on copies. With more unshared uses, or as many at a higher rate, the sum of the
threads' moves overshoots.
"""

COMMON = 1500
"""A word that a run meets this often is common: its copies are merged many times."""

MOST_COMMON = 1 << 12
"""This bounds the memory that each thread takes."""

SPREAD = 0.8
"""The range of the first values, for one dimension. Smaller ones waste the start of a short run."""

Job = tuple[Array, Array, int, float]
"""The last arguments of `learn`."""


def train(
    ids: Array,
    offsets: Array,
    counts: Array,
    *,
    dimensions: int,
    window: int,
    negative: int,
    epochs: int,
    model: str,
    seed: int,
    subsample: float = 1e-3,
    learning_rate: float | None = None,
) -> Array:
    """Give a vector for each word, learned from `ids`, which `offsets` cuts into documents.

    `counts` has the frequency of every word, the highest first. The caller has checked the settings.
    """
    random = np.random.default_rng(seed)
    ids, offsets = np.ascontiguousarray(ids, np.int32), np.ascontiguousarray(offsets, np.int64)
    text = Text(frozen(ids), frozen(offsets), _chances(counts, subsample), _noise(counts, random))
    tokens, window = len(ids) * epochs, min(window, CERTAIN - 1)
    rate = _default_rate(model, tokens, negative) if learning_rate is None else learning_rate

    reach = min(window, int(np.diff(offsets).max(initial=1)))
    token_cost = reach * (negative + GROUP) * (dimensions + 50)  # A step has a fixed cost too.
    job_size = max(1, min(JOB_COST // token_cost, tokens // 100))  # The rate falls between jobs.
    threads = max(1, min(thread_count(), tokens * token_cost // (8 * JOB_COST)))

    words, stride, strips = len(counts), -(-dimensions // LINE) * LINE, -(-dimensions // STRIP)
    patience = max(int(UNSHARED / max(rate / RATES[model], 1) / threads), 1)
    cbow = model == "cbow"
    has_copies = cbow and threads > 1 and patience >= 4  # Or merging costs as much.
    common = int((counts[:MOST_COMMON] >= COMMON / epochs).sum()) if has_copies else 0
    desk_rows = SPARE_ROWS + 4 * common
    table = aligned_zeros(2 * words + desk_rows * threads, stride)
    vectors = table[:words, :dimensions]
    vectors[:] = (random.random(vectors.shape, np.float32) - 0.5) * (SPREAD / sqrt(dimensions))
    before = vectors[:, 0].copy()
    network = Network(
        table.ravel(), words, stride, strips, window, negative, cbow, common, patience
    )
    desks = [_desk(network, reach, row, random) for row in range(2 * words, len(table), desk_rows)]
    shared = table[: 2 * words].reshape(2, words, stride)[:, :common]
    copies = [table[desk.copies :][: 4 * common].reshape(2, *shared.shape) for desk in desks]
    for versions in copies:
        versions[:] = shared

    with task("Training word vectors", tokens) as advance:
        jobs = _jobs(offsets, epochs, job_size, rate, random)
        _share(lambda desk, job: advance(learn(text, network, desk, *job)), desks, jobs)
    for own, base in copies:
        shared += own - base
    learned = vectors[:, 0] != before
    if cbow:
        # The output vectors add which words occur together (Levy and others, 2015).
        vectors[learned] += table[words : 2 * words, :dimensions][learned]
    return _centred(vectors, learned)


def _default_rate(model: str, tokens: int, negative: int) -> float:
    """Give the model's usual rate, or up to four times that for a short run."""
    most = 4 * sqrt(5 / max(negative, 5))  # More negatives make each step larger already.
    return RATES[model] * max(min(sqrt(LONG_RUN / max(tokens, 1)), most), 1)


def _centred(vectors: Array, learned: Array) -> Array:
    """Take out the direction that all learned vectors share, which makes any two look alike.

    A word that never had a neighbour keeps its random vector, and so resembles nothing.
    """
    vectors = vectors.copy()
    if np.count_nonzero(learned) > 1:
        rows = learned[:, np.newaxis]
        mean = vectors.mean(axis=0, dtype=np.float64, where=rows).astype(np.float32)
        np.subtract(vectors, mean, out=vectors, where=rows)
    return vectors


def _chances(counts: Array, subsample: float) -> Array:
    """Give each word's chance to be kept, by the formula of the original word2vec program."""
    if not subsample:
        return np.full(len(counts), CERTAIN, np.uint32)
    ratio = max(subsample * counts.sum(), RARE) / np.maximum(counts, 1)
    chances: Array = np.minimum(np.sqrt(ratio) + ratio, 1) * CERTAIN
    return chances.astype(np.uint32)


def _noise(counts: Array, random: np.random.Generator) -> Array:
    """Shuffle the words, each repeated in proportion to its count to the power of 3/4."""
    size = 1 << max(12, (16 * len(counts)).bit_length())
    ends = np.cumsum(counts**0.75)
    repeats = np.diff(np.rint(ends * (size / ends[-1])).astype(np.int64), prepend=0)
    noise = np.repeat(np.arange(len(counts), dtype=np.int32), repeats)
    random.shuffle(noise)
    return noise


def _desk(network: Network, reach: int, row: int, random: np.random.Generator) -> Desk:
    """Set up a thread whose own rows of the weights start at `row`."""
    # Each array is longer than it need be, so that no two threads write to one cache line.
    return Desk(
        kept=np.zeros(PIECE + 2 * reach + LINE, np.int64),
        targets=np.zeros(GROUP + LINE, np.int64),
        rates=np.zeros(STRIP + 2 * LINE, np.float32),
        state=random.integers(1 << 63, size=1 + LINE, dtype=np.uint64),
        uses=np.zeros(2 * network.common + 2 + LINE, np.int32),
        spare=row * network.stride,
        copies=row + SPARE_ROWS,
    )


def _jobs(
    offsets: Array, epochs: int, size: int, rate: float, random: np.random.Generator
) -> Iterator[Job]:
    """Deal out the text about `size` tokens at a time, shuffled, at a rate that falls to zero."""
    length = min(size, PIECE)
    starts = np.arange(0, offsets[-1], length, dtype=np.int64)
    documents = np.searchsorted(offsets, starts, "right") - 1
    for epoch in range(epochs):
        order = random.permutation(len(starts))
        for first in range(0, len(order), size // length):
            chosen = order[first : first + size // length]
            left = 1 - (epoch + first / len(order)) / epochs
            yield starts[chosen], documents[chosen], length, rate * left


def _share(work: Callable[[Desk, Job], None], desks: list[Desk], jobs: Iterator[Job]) -> None:
    """Do the jobs on one thread a desk. When any thread stops, all do after their current job."""
    lock, stopped = Lock(), Event()

    def serve(desk: Desk) -> None:
        try:
            while not stopped.is_set():
                with lock:
                    job = next(jobs, None)
                if job is None:
                    return
                work(desk, job)
        finally:
            stopped.set()

    # The first job compiles the loop, and no other thread should be left waiting for that.
    for job in islice(jobs, 1):
        work(desks[0], job)
    # This thread works too: on Windows, one that only waits does not notice Ctrl-C.
    with ThreadPoolExecutor(len(desks), "lexloom") as pool:
        try:
            others = [pool.submit(serve, desk) for desk in desks[1:]]
            serve(desks[0])
        finally:
            stopped.set()
    for other in others:
        other.result()
