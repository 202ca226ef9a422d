"""A pass over all batches of a scan.

A batch cannot know its documents' numbers, or its columns' types, before all have been read. So a
pass gives each batch's `Place`, which is applied afterwards, or in a later pass if a verb needs it.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import count, zip_longest
from operator import attrgetter, itemgetter
from typing import Any, NamedTuple

import pandas as pd

from lexloom.core.messages.errors import InputError, gathering_warnings, warn
from lexloom.core.messages.spelling import Message
from lexloom.core.metadata.documents import Documents
from lexloom.core.savable import Savable
from lexloom.objects.corpus import Corpus
from lexloom.reading.documents import Content, Reading
from lexloom.reading.origins import (
    Origin,
    Place,
    examples_of,
    layout_of,
    metadata_of,
    names_of,
    places,
)
from lexloom.scale.folders import Folder
from lexloom.scale.parts import Part
from lexloom.scale.runners import Runner, Sum
from lexloom.scale.sums import PlainSum

Key = tuple[int, int]
"""The number of a part, and of a batch in it."""
Call = Callable[[Corpus], Corpus]

_MOST_ALIKE = 3


@dataclass(frozen=True, eq=False)
class Draft(Savable, saved_as="Draft"):
    """A batch that has been worked on, and has yet to be placed."""

    documents: Documents
    origins: tuple[Origin, ...]
    """Empty once they have become names and metadata."""
    notes: tuple[str, ...]
    content: Savable | None
    is_last: bool
    spellings: tuple[tuple[str, ...], ...] = ()
    """Each note's wording on the command line, then its flags. A file keeps only text."""

    @property
    def messages(self) -> tuple[str, ...]:
        """The notes with their spellings."""
        pairs = zip_longest(self.notes, self.spellings, fillvalue=())
        return tuple(Message(str(note), *spelling) for note, spelling in pairs)

    def placed(self, place: Place) -> Documents:
        """Give the documents as they are in the whole corpus."""
        return _placed(self.documents, self.origins, place).without_originals()

    def bare(self) -> "Draft":
        """Give the draft without metadata."""
        origins = (
            it if it.columns is None else replace(it, columns=None, originals=None)
            for it in self.origins
        )
        return replace(
            self, documents=replace(self.documents, columns=None), origins=tuple(origins)
        )


def _placed(documents: Documents, origins: Sequence[Origin], place: Place) -> Documents:
    if origins:
        names = names_of(origins, place)
        index = None if names is None else pd.Index(names, dtype=str)
        meta, originals = metadata_of(origins, place)
        documents = Documents(documents.count, index, meta, originals=originals)
    if documents.names is not None:
        return documents
    return replace(documents, names=pd.RangeIndex(place.start, place.start + documents.count))


@dataclass(frozen=True)
class Task:
    """A part, with the places that earlier passes found for its batches."""

    number: int
    part: Part
    places: tuple[dict[int, Place], ...] = ()

    @property
    def size(self) -> int:
        return self.part.size


@dataclass(frozen=True)
class Work:
    """What a pass does with each batch. `None` among the calls is where to apply a place."""

    language: str
    calls: tuple[Call | None, ...]
    make: Callable[[Corpus], Any] | None = None
    gist: Callable[[Key, Draft], Any] | None = None
    """Gives what is added up. By default that is all that `make` gave."""
    new_sum: Callable[[], Sum] = PlainSum
    folder: Folder | None = None
    """Where to keep each draft, and to look for those of an earlier run."""
    keeps_meta: bool = True

    def corpus(
        self, task: Task, index: int, contents: list[Content]
    ) -> tuple[Corpus, list[Origin]]:
        """Make a batch's corpus."""
        reading = task.part.reading
        texts, origins = reading.join(reading.without_side_tables(contents))
        corpus, known = Corpus(texts, language=self.language), iter(task.places)
        for call in self.calls:
            if call is None:
                place = next(known)[index]
                documents, origins = _placed(corpus._documents, origins, place), []
                corpus = corpus._but(_documents=documents)
            elif len(corpus):
                corpus = call(corpus)
        return corpus, origins

    def drafts(self, task: Task) -> Iterator[tuple[Key, Draft]]:
        """Give the draft of each batch of a part."""
        done = 0
        while self.folder and (draft := self.folder.find(draft_name((task.number, done)))):
            yield (task.number, done), draft
            if draft.is_last:
                return
            done += 1
        batches = task.part.batches(done)
        for index in count(done):
            with gathering_warnings() as notes:
                contents = next(batches, None)
                is_last = contents is None or task.part.is_one_batch
                corpus, origins = self.corpus(task, index, contents or [])
                del contents
                content = self.make(corpus) if self.make and len(corpus) else None
            documents = corpus._documents.without_originals()
            spellings = tuple((note.shell, *note.flags) for note in map(Message.of, notes))
            draft = Draft(documents, tuple(origins), tuple(notes), content, is_last, spellings)
            del corpus
            draft = draft if self.keeps_meta else draft.bare()
            if self.folder:
                self.folder.write(draft_name((task.number, index)), draft, lasting=False)
            yield (task.number, index), draft
            if is_last:
                return


def no_gist(key: Key, draft: Draft) -> None:
    """Add nothing up."""


def draft_name(key: Key) -> str:
    """Name a draft's file."""
    return f"{key[0]}-{key[1]}.draft"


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

    def filled(self) -> dict[Key, int]:
        """Give `sizes`, for work that needs at least one document."""
        if not self.sizes:
            raise InputError("The scan has no documents left. Check its filter().")
        return self.sizes


@dataclass(frozen=True)
class Job:
    """The parts of a scan, and the verbs that each batch's corpus goes through."""

    runner: Runner
    reading: Reading
    tasks: tuple[Task, ...]
    work: Work
    check_input: Callable[[], None]
    is_placed: bool = False

    def then(self, call: Call, renumbers: bool) -> "Job":
        """Add a verb."""
        work = replace(self.work, calls=(*self.work.calls, call))
        return replace(self, work=work, is_placed=self.is_placed and not renumbers)

    def placed(self) -> "Job":
        """Make a pass, so that later verbs see each document's name and metadata."""
        if self.is_placed:
            return self
        by_part: list[dict[int, Place]] = [{} for _ in self.tasks]
        for (part, index), place in self.run("Reading the metadata").places.items():
            by_part[part][index] = place
        tasks = (replace(it, places=(*it.places, by_part[it.number])) for it in self.tasks)
        work = replace(self.work, calls=(*self.work.calls, None))
        return replace(self, tasks=tuple(tasks), work=work, is_placed=True)

    def corpora(self) -> Iterator[Corpus]:
        """Give each batch's corpus, in this thread."""
        for task in self.tasks:
            for index, contents in enumerate(task.part.batches()):
                with gathering_warnings():  # The pass that placed them gave these.
                    corpus = self.work.corpus(task, index, contents)[0]
                yield corpus
        self.check_input()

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
        self.check_input()
        batches = dict(sorted(census.batches.items()))
        _show([note for batch in batches.values() for note in batch.notes])
        if None in work.calls:
            found, start = [], 0
            for batch in batches.values():
                found.append(Place(start))
                start += batch.documents
        else:
            origins = [batch.origins for batch in batches.values()]
            found = places(
                origins, self.reading.name_pattern, [it for _, it in _fewer(census.examples)]
            )
        sizes = {key: batch.documents for key, batch in batches.items() if batch.documents}
        total = runner.hold(attrgetter("total"), harvest)
        return Outcome(total, dict(zip(batches, found, strict=True)), sizes)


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
