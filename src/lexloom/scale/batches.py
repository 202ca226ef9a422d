"""What a worker does with each batch of a part."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import count, islice, zip_longest
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa

from lexloom.core.compute.arrays import Array
from lexloom.core.messages.errors import InputError, gathering_warnings
from lexloom.core.messages.spelling import Message
from lexloom.core.metadata.documents import Documents
from lexloom.core.savable import Savable
from lexloom.objects.corpus import Corpus
from lexloom.reading.documents import Content
from lexloom.reading.origins import (
    Origin,
    Place,
    metadata_of,
    names_of,
)
from lexloom.recipe.base import AnyStep
from lexloom.recipe.document_steps import DropDuplicates, Screen, Selection
from lexloom.scale.folders import Folder
from lexloom.scale.parts import Part, Stored
from lexloom.scale.runners import Runner, Sum
from lexloom.scale.sums import PlainSum

Key = tuple[int, int]
"""The number of a part, and of a batch in it."""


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

    def bare(self) -> Draft:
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


class Picked(NamedTuple):
    """Which of a batch's documents a step keeps."""

    is_kept: Array
    details: pa.Array | pa.ChunkedArray | None = None
    """One for each of the others, such as the name of the document that is kept in its place."""
    reasons: list[str] | None = None

    @classmethod
    def by(cls, step: Screen, corpus: Corpus) -> Picked:
        """Judge a batch."""
        faults, is_kept = step.faults(corpus._texts, corpus.language), np.ones(len(corpus), bool)
        is_kept[faults.index.to_numpy(np.int64)] = False
        return cls(is_kept, pa.array(faults["detail"].tolist()), faults["reason"].tolist())


Watch = Callable[[Key, AnyStep, Corpus, Corpus, Picked | None], None]
"""Is shown a batch before and after a step."""


@dataclass(frozen=True)
class Task:
    """A part, with what earlier passes found for its batches."""

    number: int
    part: Part | Stored
    found: tuple[dict[int, Any], ...] = ()
    """For each time that they are placed, their `Place`; for each pick that took a pass, `Picked`."""
    wanted: frozenset[int] | None = None
    """The batches to read, if not all."""

    @property
    def size(self) -> int:
        return self.part.size

    def batches(self, skip: int = 0) -> Iterator[list[Content]]:
        """Read each batch but the first `skip`. One that is not wanted is empty."""
        if self.wanted is None:
            return self.part.batches(skip)
        read = zip(range(skip, max(self.wanted) + 1), self.part.batches(skip), strict=False)
        return (contents if index in self.wanted else [] for index, contents in read)


@dataclass(frozen=True)
class Work:
    """What a pass does with each batch. `None` among the steps is where to apply a place."""

    language: str
    steps: tuple[AnyStep | None, ...]
    make: Callable[[Corpus], Any] | None = None
    gist: Callable[[Key, Draft], Any] | None = None
    """Gives what is added up. By default that is all that `make` gave."""
    new_sum: Callable[[], Sum] = PlainSum
    folder: Folder | None = None
    """Where to keep each draft, and to look for those of an earlier run."""
    keeps_meta: bool = True
    watch: Watch | None = None
    """Is called in the passes that keep drafts, which do each step once."""

    def corpus(self, task: Task, index: int, contents: list[Any]) -> tuple[Corpus, list[Origin]]:
        """Make a batch's corpus."""
        origins: list[Origin] = []
        if isinstance(task.part, Stored):
            corpus = contents[0] if contents else Corpus([])
        else:
            reading = task.part.reading
            texts, origins = reading.join(reading.without_side_tables(contents))
            corpus = Corpus(texts, language=self.language)
        found = iter(task.found)
        for step in self.steps if len(corpus) else ():
            before, picked = corpus, None
            if step is None:
                documents, origins = _placed(corpus._documents, origins, next(found)[index]), []
                corpus = corpus._but(_documents=documents)
                continue
            if isinstance(step, Screen | Selection | DropDuplicates):
                picked = Picked.by(step, corpus) if isinstance(step, Screen) else next(found)[index]
                if len(picked.is_kept) != len(corpus):
                    raise InputError(
                        "A measure gave other values when it was called again. On a scan, "
                        "it must give the same each time."
                    )
                corpus = corpus._take(np.flatnonzero(picked.is_kept), step.record())
            else:
                corpus = corpus._then(step)
            if self.watch and self.folder:
                self.watch((task.number, index), step, before, corpus, picked)
        return corpus, origins

    def drafts(self, task: Task) -> Iterator[tuple[Key, Draft]]:
        """Give the draft of each batch of a part."""
        done = 0
        while self.folder and (draft := self.folder.find(draft_name((task.number, done)))):
            yield (task.number, done), draft
            if draft.is_last:
                return
            done += 1
        batches = task.batches(done)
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


def draft_name(key: Key) -> str:
    """Name a draft's file."""
    return f"{key[0]}-{key[1]}.draft"


def sizes_of(runner: Runner, tasks: Iterable[Task], work: Work, most: int | None) -> dict[Key, int]:
    """Count each batch's documents, in order, and stop at the batch that makes them `most`."""
    sizes: dict[Key, int] = {}
    waiting, shared, wave = iter(tasks), runner.share(work), 1
    while some := list(islice(waiting, None if most is None else wave)):
        for found in runner.map("Counting documents", _sizes, some, shared, most):
            for key, size in found.items():
                sizes[key] = size
                if most is not None and (most := most - size) <= 0:
                    return sizes
        wave *= 2
    return sizes


def _sizes(task: Task, work: Work, most: int | None) -> dict[Key, int]:
    sizes, total = {}, 0
    for key, draft in work.drafts(task):
        sizes[key] = draft.documents.count
        total += draft.documents.count
        if most is not None and total >= most:
            break
    return sizes
