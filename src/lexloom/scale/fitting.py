"""The passes that learn a recipe's last step from a scan, and write its shards."""

import threading
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from lexloom.core.compute.arrays import Array
from lexloom.core.metadata.documents import Documents
from lexloom.core.sparse.csr import Counts, Rows
from lexloom.core.text.phrases import places_of, spelled
from lexloom.core.text.strings import Strings
from lexloom.features.counting import count_all
from lexloom.features.merging import in_columns
from lexloom.objects.corpus import Corpus
from lexloom.objects.document_vectors import DocumentVectors
from lexloom.objects.matrix import TermMatrix
from lexloom.objects.replay import replay
from lexloom.reading.origins import Place
from lexloom.recipe.base import AnyStep, Recipe
from lexloom.recipe.encoding import Embedded
from lexloom.recipe.matrix_steps import Count
from lexloom.recipe.token_steps import word_counts
from lexloom.recipe.vector_steps import Embed
from lexloom.scale.batches import Draft, Key, draft_name
from lexloom.scale.folders import Folder, Staging
from lexloom.scale.jobs import Job, Outcome, filled
from lexloom.scale.runners import shown, with_notes
from lexloom.scale.shards import Contents, OwnCounts, PackedCounts, Shard
from lexloom.scale.shuffles import Shuffle
from lexloom.scale.sums import TermSum, Totals
from lexloom.scale.vocabulary import merged_terms, send_terms, term_shuffle

_building = threading.Lock()


class _Move(NamedTuple):
    """A draft to turn into a shard."""

    draft: str
    shard: str
    place: Place
    size: int


def write_counts(job: Job, staging: Staging, recipe: Recipe, fitted: TermMatrix | None) -> Contents:
    """Count each batch in its own terms, merge those, and move the counts to the shared columns."""
    count = recipe.find(Count)
    assert count
    steps = recipe.replayed[: next(n for n, step in enumerate(recipe.replayed) if step is count)]
    is_fitted = fitted is not None
    listed = count if is_fitted else count.with_listed_terms() if count.vocabulary else None
    make = partial(_own_counts, steps, listed)
    runner, doing = job.runner, {"make": make, "folder": staging.drafts}
    if listed:  # Then there are no more terms than the client has already.
        outcome = job.run("Counting terms", gist=_totals, new_sum=TermSum, **doing)
        moves = _moves(outcome, staging)
        chosen = runner.hold(_among_listed, outcome.total, runner.share(count), is_fitted)
    else:
        shuffle = term_shuffle(job, staging.drafts)
        outcome = job.run("Counting terms", gist=partial(_sent, shuffle), **doing)
        moves = _moves(outcome, staging)
        merged = merged_terms(runner, shuffle, outcome.sizes, count)
        chosen = runner.hold(_learned, count, *merged, outcome.total)
        del merged  # It takes as much memory as the chosen terms.
    step, dropped, frequency, tokens = shown([runner.fetch(chosen)])[0]
    job.runner.map("Writing shards", _write_counts, moves, chosen, staging.drafts, staging.shards())
    nothing = np.empty(0, np.int64)
    rows = Rows(nothing, np.empty(0, np.int32), np.zeros(1, np.int64), len(step.terms))
    learned = TermMatrix._assemble(
        _counts=Counts(rows, nothing),
        _documents=Documents(0),
        _dropped=dropped if fitted is None else fitted._dropped,
        _recipe=recipe if is_fitted else Recipe((*recipe.steps[:-1], step)),
        _is_new=is_fitted,
    )
    return _contents(learned, moves, frequency, tokens)


def write_vectors(job: Job, staging: Staging, recipe: Recipe, is_fitted: bool) -> Contents:
    """Embed each batch, after the passes that the weights need."""
    *steps, embed = recipe.replayed
    # A missing model is told before any work, and one that is there is read once for all threads.
    nothing = last_of(recipe.replayed, Corpus([]))
    if not is_fitted and isinstance(embed, Embed) and embed.weights != "mean":
        embed = _weighted(job, steps, embed)
    make = partial(last_of, [*steps, embed])
    outcome = job.run("Embedding", make=make, gist=_unknown, folder=staging.drafts)
    moves, unknown = _moves(outcome, staging), job.runner.fetch(outcome.total)
    job.runner.map("Writing shards", _write_shard, moves, staging.drafts, staging.shards())
    learned = DocumentVectors._assemble(
        _embedded=nothing,
        _documents=Documents(0),
        _recipe=recipe if is_fitted else Recipe((*recipe.steps[:-1], embed)),
    )
    return _contents(learned, moves, None, 0, unknown)


def _weighted(job: Job, steps: Sequence[AnyStep], embed: Embed) -> Embed:
    words = job.run("Counting words", make=partial(_words, steps, embed), new_sum=TermSum)
    filled(words.sizes)
    totals = job.runner.fetch(words.total)
    embed = embed.with_weights(totals.terms, totals.frequency, totals.occurrences, totals.documents)
    if embed.weights != "sif":
        return embed
    moments = job.run("Finding the common direction", make=partial(_moments, [*steps, embed]))
    return embed.with_direction(job.runner.fetch(moments.total))


def last_of(steps: Sequence[AnyStep], corpus: Corpus) -> Any:
    """Give what the last step makes of a batch."""
    return replay(steps, corpus)[0]


def totals_of(steps: Sequence[AnyStep], corpus: Corpus) -> Totals:
    """Sum up a batch for a table of frequencies, whose `tokens` are all words."""
    stream = last_of(steps, corpus)
    terms, counts = count_all(stream)
    return replace(Totals.of(spelled(terms), counts), tokens=int(word_counts(stream).sum()))


def _moves(outcome: Outcome, staging: Staging) -> list[_Move]:
    return [
        _Move(draft_name(key), f"{number:06}-{staging.key}.shard", outcome.places[key], size)
        for number, (key, size) in enumerate(filled(outcome.sizes).items())
    ]


def _contents(learned: Any, moves: list[_Move], *statistics: Any) -> Contents:
    sizes = np.array([move.size for move in moves], np.int64)
    return Contents(learned, tuple(move.shard for move in moves), sizes, *statistics)


def _columns(count: Count, terms: Strings) -> Array:
    with _building:  # Each thread would build its own table of millions of terms.
        count.columns_of_terms(terms.between(0, 0))
    return count.columns_of_terms(terms)


def _own_counts(steps: Sequence[AnyStep], listed: Count | None, corpus: Corpus) -> OwnCounts:
    found, counts = count_all(last_of(steps, corpus))
    terms, frequency = spelled(found), counts.frequency
    if listed:
        kept = np.flatnonzero(_columns(listed, terms) >= 0)
        counts = in_columns(counts, places_of(kept, len(terms)), len(kept))
        terms, frequency = terms.take(kept), frequency[kept]
    return OwnCounts(terms, frequency, PackedCounts.of(counts))


def _totals(key: Key, draft: Draft) -> Totals:
    own: Any = draft.content
    counts = own.counts.counts()
    counts.__dict__["frequency"] = own.frequency
    return Totals.of(own.terms, counts)


def _sent(shuffle: Shuffle, key: Key, draft: Draft) -> int:
    send_terms(shuffle, key, totals := _totals(key, draft))
    return totals.tokens


type _Chosen = tuple[tuple[Count, Any, Array, int], list[str]]
"""The learned step, the dropped terms and the rows' statistics, with any warnings."""


def _among_listed(totals: Totals, count: Count, is_fitted: bool) -> _Chosen:
    if is_fitted:
        frequency = count.by_column(_columns(count, totals.terms), totals.frequency)
        return (count, None, frequency, totals.tokens), []
    found = (totals.terms, totals.frequency, lambda: totals.occurrences, totals.documents)
    (step, _, dropped), notes = with_notes(count.choose, *found)
    return (step, dropped, step.frequency, totals.tokens), notes


def _learned(count: Count, kept: Totals, dropped: Strings | None, tokens: int) -> _Chosen:
    rows = np.arange(len(kept.terms))
    if len(chosen := count.most_used(rows, kept.frequency, lambda: kept.occurrences)) < len(rows):
        others, kept = kept.terms.take(np.delete(rows, chosen)), kept.take(chosen)
        dropped = None if dropped is None else Strings.concat([dropped, others])
    step = replace(count, terms=kept.terms, frequency=kept.frequency, documents=kept.documents)
    return (step, dropped, step.frequency, tokens), []


def _write_counts(move: _Move, chosen: Any, drafts: Folder, shards: Folder) -> None:
    (count, *_), _ = chosen
    draft = drafts.read(move.draft)
    own = draft.content
    counts = in_columns(own.counts.counts(None), _columns(count, own.terms), len(count.terms))
    if count.binary:
        counts = Counts(counts.rows.with_values(np.ones_like(counts.rows.values)), counts.lengths)
    shards.write(move.shard, Shard(draft.placed(move.place), PackedCounts.of(counts)))


def _write_shard(move: _Move, drafts: Folder, shards: Folder) -> None:
    draft = drafts.read(move.draft)
    shards.write(move.shard, Shard(draft.placed(move.place), draft.content))


def _unknown(key: Key, draft: Draft) -> int:
    assert isinstance(draft.content, Embedded)
    return draft.content.unknown


def _words(steps: Sequence[AnyStep], embed: Embed, corpus: Corpus) -> Totals:
    return Totals.of(*embed.count(last_of(steps, corpus)))


def _moments(steps: Sequence[AnyStep], corpus: Corpus) -> Array:
    return last_of(steps, corpus).moments()  # type: ignore[no-any-return]
