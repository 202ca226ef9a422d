"""A pass over all batches of a scan.

A batch cannot know its documents' numbers, or its columns' types, before all have been read. So a
pass gives each batch's `Place`, which is applied afterwards, or in a later pass if a step needs it.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from operator import attrgetter, itemgetter
from typing import Any, NamedTuple, cast

import numpy as np

from lexloom.core.compute.arrays import offsets_of
from lexloom.core.messages.errors import InputError, gathering_warnings, warn
from lexloom.core.messages.spelling import Message
from lexloom.core.metadata.documents import Documents
from lexloom.objects.corpus import Corpus
from lexloom.reading.documents import Reading
from lexloom.reading.origins import (
    Origin,
    Place,
    examples_of,
    layout_of,
    places,
)
from lexloom.recipe.base import AnyStep, Cut, DocumentStep, Regroup
from lexloom.recipe.document_steps import Head, Selection
from lexloom.recipe.text_steps import Redact, Replace
from lexloom.scale.batches import Draft, Key, Picked, Task, Work, draft_name, sizes_of
from lexloom.scale.folders import Folder
from lexloom.scale.parts import Part, Stored
from lexloom.scale.runners import Runner, Sum

_MOST_ALIKE = 3


class _Batch(NamedTuple):
    documents: int
    origins: Sequence[Origin]
    notes: tuple[str, ...]


@dataclass
class _Census:
    """What the client needs to place the batches. It holds no text."""

    batches: dict[Key, _Batch] = field(default_factory=dict)
    examples: list[tuple[Key, Origin]] = field(default_factory=list)


class _Harvest(NamedTuple):
    census: _Census
    total: Any


class _HarvestSum:
    def __init__(self, new_sum: Callable[[], Sum]) -> None:
        self._census, self._sum = _Census(), new_sum()
        self._most_examples = 32

    def add(self, value: _Harvest) -> None:
        self._census.batches |= value.census.batches
        self._census.examples += value.census.examples
        if len(self._census.examples) > self._most_examples:
            self._census.examples = _fewer(self._census.examples)
            self._most_examples += len(self._census.examples)
        if value.total is not None:
            self._sum.add(value.total)

    def result(self) -> _Harvest:
        return _Harvest(self._census, self._sum.result())


def _fewer(examples: list[tuple[Key, Origin]]) -> list[tuple[Key, Origin]]:
    """Keep one example of each layout, at the first batch that had it."""
    examples = sorted(examples, key=itemgetter(0))
    firsts = {layout_of(example): key for key, example in reversed(examples)}
    return [(firsts[layout_of(it)], it) for it in examples_of([it for _, it in examples])]


def _harvest(task: Task, work: Work) -> _Harvest:
    total = _HarvestSum(work.new_sum)
    for key, draft in work.drafts(task):
        census = _Census(
            {key: _Batch(draft.documents.count, draft.bare().origins, draft.messages)},
            [(key, example) for example in examples_of(draft.origins)],
        )
        gist = work.gist(key, draft) if work.gist and draft.documents.count else draft.content
        total.add(_Harvest(census, gist))
    return total.result()


class Outcome(NamedTuple):
    """What a pass found."""

    total: Any
    """The sum over all batches, held by the runner."""
    places: dict[Key, Place]
    sizes: dict[Key, int]
    """The batches that have documents, in order."""


def filled[Name](sizes: dict[Name, int]) -> dict[Name, int]:
    """Give the sizes of the batches, for work that needs at least one document."""
    if not sizes:
        raise InputError(
            Message("The scan has no documents left. Check its filter().", "No documents are left.")
        )
    return sizes


@dataclass(frozen=True)
class Job:
    """The parts of a scan, and the steps that each batch's corpus goes through."""

    runner: Runner
    reading: Reading
    tasks: tuple[Task, ...]
    work: Work
    check: Callable[[int], None]
    """Is called after each pass, with the number of documents that it left."""
    text_bytes: int = 0
    """About how much text the files hold."""
    is_placed: bool = False
    sizes: dict[Key, int] | None = None
    """The documents of each batch, if no step may have changed them since they were counted."""
    shown: set[str] = field(default_factory=set)
    """The warnings that earlier passes gave."""

    def then(self, step: AnyStep) -> Job:
        """Add a step, after the passes that it needs."""
        # Masking is told by the documents' names, and reaches the columns that make up the texts.
        is_masked = isinstance(step, Redact | Replace) and (
            self.work.watch or len(self.reading.options.texts) > 1
        )
        job = self.placed() if isinstance(step, DocumentStep) or is_masked else self
        return (job._selected(step) if isinstance(step, Selection) else job).adding(step)

    def adding(self, step: AnyStep) -> Job:
        """Add a step that needs no more passes."""
        work = replace(self.work, steps=(*self.work.steps, step))
        is_placed = self.is_placed and not isinstance(step, Cut)
        sizes = None if isinstance(step, Regroup) else self.sizes
        return replace(self, work=work, is_placed=is_placed, sizes=sizes)

    @property
    def has_metadata(self) -> bool:
        """Whether the batches have been placed at least once."""
        return None in self.work.steps or isinstance(self.tasks[0].part, Stored)

    def stored(self, folder: Folder, gist: Callable[[Key, Draft], Any]) -> tuple[Job, Any]:
        """Keep each batch in a folder, where later passes start from. Hold the list of gists too."""
        work = {"make": _itself, "gist": partial(_with_bytes, gist), "keeps_meta": False}
        outcome = self.placed().run("Storing the texts", folder=folder.create(), **work)
        weights = self.runner.call(_sizes_in, outcome.total) or [0]
        names = map(draft_name, outcome.sizes or outcome.places)
        parts = (Stored(folder, name, size) for name, size in zip(names, weights, strict=False))
        job = replace(
            self,
            tasks=tuple(Task(number, part) for number, part in enumerate(parts)),
            work=replace(self.work, steps=()),
            is_placed=True,
            sizes={(number, 0): size for number, size in enumerate(outcome.sizes.values())},
        )
        return job, self.runner.hold(_gists_in, outcome.total)

    def placed(self) -> Job:
        """Make a pass, so that later steps see each document's name and metadata."""
        if self.is_placed:
            return self
        outcome = self.run("Reading the metadata")
        work = replace(self.work, steps=(*self.work.steps, None))
        return replace(self.knowing(outcome.places), work=work, is_placed=True, sizes=outcome.sizes)

    def _selected(self, step: Selection) -> Job:
        """Count the documents, and hand each batch its own among those that the step picks."""
        most = step.n if isinstance(step, Head) else None
        sizes = self.sizes or sizes_of(self.runner, self.tasks, self.work, most)
        starts = offsets_of(np.array(list(sizes.values()), np.int64))
        rows = step.apply(Documents(int(starts[-1])))
        parts = np.split(rows, rows.searchsorted(starts[1:-1]))
        owns = {key: own - start for key, own, start in zip(sizes, parts, starts, strict=False)}
        kept = [key for key, own in owns.items() if len(own)] or list(owns)[:1]
        picks = {key: Picked(np.isin(np.arange(sizes[key]), owns[key])) for key in kept}
        return self.knowing(picks).only(picks)

    def only(self, batches: Iterable[Key]) -> Job:
        """Read no other batches from here on."""
        wanted = _by_part(dict.fromkeys(batches))
        tasks = (it for it in self.tasks if it.number in wanted)
        return replace(
            self, tasks=tuple(replace(it, wanted=frozenset(wanted[it.number])) for it in tasks)
        )

    def knowing(self, found: Mapping[Key, Any]) -> Job:
        """Hand each batch what a pass has found for it."""
        own = _by_part(found)
        tasks = (replace(it, found=(*it.found, own.get(it.number, {}))) for it in self.tasks)
        return replace(self, tasks=tuple(tasks))

    def corpora(self) -> Iterator[Corpus]:
        """Give each batch's corpus, in this thread."""
        left = 0
        for task in self.tasks:
            for index, contents in enumerate(task.batches()):
                with gathering_warnings() as notes:
                    corpus = self.work.corpus(task, index, contents)[0]
                self._show(notes)
                left += len(corpus)
                yield corpus
        self.check(left)

    def gather(
        self, label: str, make: Callable[[Corpus], Any] | None, with_meta: bool
    ) -> tuple[list[Any], list[Documents]]:
        """Bring what `make` gives for each batch to the client, with the batch's documents."""
        outcome = self.run(label, make=make, gist=partial(_kept, with_meta))
        drafts = sorted(self.runner.fetch(outcome.total) or [], key=itemgetter(0))
        bare = {} if with_meta else {"examples": (), "per_file": None}
        documents = [draft.placed(replace(outcome.places[key], **bare)) for key, draft in drafts]  # type: ignore[arg-type]
        return [draft.content for _, draft in drafts], documents or [Documents(0)]

    def run(self, label: str, **doing: Any) -> Outcome:
        """Make a pass. `doing` sets the attributes of `Work`."""
        work, runner = replace(self.work, **doing), self.runner
        new_sum = partial(_HarvestSum, work.new_sum)
        harvest = runner.add_up(label, _harvest, self.tasks, new_sum, runner.share(work))
        census = runner.call(attrgetter("census"), harvest)
        batches = dict(sorted(census.batches.items()))
        self.check(sum(batch.documents for batch in batches.values()))
        self._show([note for batch in batches.values() for note in batch.notes])
        if self.has_metadata:
            found, start = [], 0
            for batch in batches.values():
                found.append(Place(start))
                start += batch.documents
        else:
            origins = [batch.origins for batch in batches.values()]
            examples = [it for _, it in _fewer(census.examples)]
            found = places([*origins, self._unread(origins)], self.reading.name_pattern, examples)
            del found[-1]
        sizes = {key: batch.documents for key, batch in batches.items() if batch.documents}
        total = runner.hold(attrgetter("total"), harvest)
        return Outcome(total, dict(zip(batches, found, strict=True)), sizes)

    def _unread(self, batches: Sequence[Sequence[Origin]]) -> list[Origin]:
        """Stand in for the files that `head` never reaches, since their names make columns too."""
        read = [origin for batch in batches for origin in batch if origin.size]
        files, last = self.reading.files, cast(Part, self.tasks[-1].part).file
        later = files[[file.path for file in files].index(last.path) + 1 :] if read else ()
        return [Origin(file.name, file.path, whole=read[-1].whole) for file in later]

    def _show(self, notes: list[str]) -> None:
        _show([note for note in notes if note not in self.shown])
        self.shown.update(notes)


def _by_part(found: Mapping[Key, Any]) -> dict[int, dict[int, Any]]:
    by_part: dict[int, dict[int, Any]] = {}
    for (part, index), value in found.items():
        by_part.setdefault(part, {})[index] = value
    return by_part


def _itself(corpus: Corpus) -> Corpus:
    return corpus


def _with_bytes(gist: Callable[[Key, Draft], Any], key: Key, draft: Draft) -> list[Any]:
    assert isinstance(draft.content, Corpus)
    return [(key, len(draft.content._texts.data), gist(key, draft))]


def _sizes_in(found: list[Any] | None) -> list[int]:
    return [size for _, size, _ in sorted(found or (), key=itemgetter(0))]


def _gists_in(found: list[Any] | None) -> list[Any]:
    return [gist for _, _, gist in found or ()]


def _kept(with_meta: bool, key: Key, draft: Draft) -> list[tuple[Key, Draft]]:
    return [(key, draft if with_meta else draft.bare())]


def _show(notes: list[str]) -> None:
    """Thousands of batches may each have their own version of one note."""
    alike: dict[str, list[str]] = {}
    for note in dict.fromkeys(notes):
        alike.setdefault(" ".join(re.sub(r"[\d,]+", "", note).split()[:2]), []).append(note)
    for versions in alike.values():
        more = len(versions) - _MOST_ALIKE
        for note in versions[:_MOST_ALIKE]:
            is_last = more > 0 and note is versions[_MOST_ALIKE - 1]
            warn(note + f" Later batches gave {more:,} more such notes." if is_last else note)
