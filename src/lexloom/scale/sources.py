"""What a scan reads, and the start of each job on it."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field, replace
from functools import partial
from hashlib import sha256
from itertools import count, islice, takewhile, tee
from typing import Any

import pyarrow as pa

from lexloom.core.files.paths import PathLike, as_location
from lexloom.core.files.scratch import Scratch
from lexloom.core.messages.errors import InputError, TooLargeError
from lexloom.core.messages.spelling import option
from lexloom.core.release import __version__
from lexloom.core.text.strings import Strings
from lexloom.objects.corpus import Corpus
from lexloom.reading.documents import Reading
from lexloom.reading.formats import PROSE_READERS
from lexloom.reading.sizes import stamps_of, unpacked_size
from lexloom.reading.writing import Typed
from lexloom.recipe.base import AnyStep, Cut, DocumentStep, Pick, Recipe, Regroup
from lexloom.recipe.document_steps import DropDuplicates, Head, Measure, Selection
from lexloom.recipe.file_format import digest
from lexloom.recipe.text_steps import Redact
from lexloom.scale.batches import Task, Work, sizes_of
from lexloom.scale.cluster import connected
from lexloom.scale.deduplicating import without_duplicates
from lexloom.scale.exporting import Drafted, drafted, write_shards
from lexloom.scale.folders import Folder, Staging, check_replaceable
from lexloom.scale.jobs import Job
from lexloom.scale.parts import Part
from lexloom.scale.planning import plan, plan_as_needed
from lexloom.scale.runners import Runner

MOST_BATCHES = 1_000_000


@dataclass(frozen=True)
class Source:
    """Files, the steps that they go through, and where the work is done."""

    reading: Reading
    language: str
    batch_bytes: int
    client: Any
    recipe: Recipe = field(default_factory=Recipe)
    """Unlike a result's, it has the user's own values and functions."""
    is_assumed: bool = False
    """Whether English stands for a language that nobody gave."""
    if_empty: str | None = None
    """The error for a pass that leaves no documents, if that is one."""
    watch: Callable[..., None] | None = None
    """A `Watch` whose first argument is the folder of the job's drafts."""

    def then(self, step: AnyStep) -> Source:
        """Add a step."""
        return replace(self, recipe=self.recipe.then(step))

    @property
    def corpus_steps(self) -> list[AnyStep]:
        """The steps that make each batch's corpus.

        A document's result depends on it alone, so documents are picked before they are tokenized,
        and by their positions before they are cleaned or measured.
        """
        steps: list[AnyStep] = []
        settled = 0
        for step in self.recipe:
            if isinstance(step, DocumentStep) or step.gives == "texts":
                place = settled if isinstance(step, Selection) else len(steps)
                steps.insert(place, step)
                settled = place + 1 if isinstance(step, Regroup) else settled
        return steps

    @contextmanager
    def job(self, *, placed: bool = False) -> Iterator[Job]:
        """Start a job. If it is `placed`, each batch has its names and metadata."""
        with connected(self.client) as runner, ExitStack() as held:
            folder = None
            if self.recipe.find(DropDuplicates):
                folder = Folder(str(held.enter_context(Scratch())))
                runner.check_folder(folder.path, "Name one in the environment variable TMPDIR.")
            job = self._planned(runner, stamps_of(self.reading.files), folder)
            yield job.placed() if placed else job

    @contextmanager
    def staged(
        self, target: str, settings: Any, *, is_file: bool = False
    ) -> Iterator[tuple[Job, Staging]]:
        """Start a job that keeps its finished batches beside `target`, or resume one."""
        stamps = stamps_of(self.reading.files)
        # No one can tell whether a function, or anything that it uses, has changed.
        has_functions = any(isinstance(it, Measure) and it.functions for it in self.recipe)
        key = (
            None
            if has_functions
            else digest(__version__, tuple(stamps), self._settings(), settings)
        )
        with (
            connected(self.client) as runner,
            Staging.held(target, key, is_file=is_file) as staging,
        ):
            if self.recipe.find(Redact) and not runner.is_remote:  # It may hold unmasked texts.
                staging.make_private()
            runner.check_folder(staging.drafts.path, "Save to one, or to a store.")
            yield self._planned(runner, stamps, staging.drafts), staging

    def export(
        self,
        target: PathLike | None,
        settings: Any,
        make: Callable[[Job, Staging], Any],
        write: Callable[[Any], Any],
    ) -> Any:
        """Have a worker `write` one file from the pieces that `make` gives.

        Without a target they wait in a temporary folder, and the client writes them.
        """
        with ExitStack() as held:
            path = str(held.enter_context(Scratch()) / "output") if target is None else target
            job, staging = held.enter_context(
                self.staged(as_location(path), settings, is_file=True)
            )
            made = make(job, staging)
            return write(made) if target is None else job.runner.call(write, job.runner.share(made))

    def export_rows(
        self,
        target: PathLike | None,
        label: str,
        rows_of: Callable[[Corpus], pa.Table],
        settings: Any,
        write: Callable[[Typed], Any],
    ) -> Any:
        """Export a table that has some rows for each batch. `settings` stand for `rows_of`."""

        def make(job: Job, staging: Staging) -> Typed:
            return drafted(job.placed(), staging, label, rows_of).whole()

        return self.export(target, settings, make, write)

    def export_texts(
        self,
        target: PathLike | None,
        rows_of: Callable[[Corpus], pa.Table],
        write: Callable[[Typed], int],
        shards: int | None = None,
        after: Callable[[Job, Folder], None] = lambda job, drafts: None,
    ) -> int:
        """Export a row for each document, perhaps as a folder of `shards`, and count them.

        `rows_of` must not give the names of pieces, whose numbering would take another pass.
        `after` is called once the rows are drafted.
        """

        def make(job: Job, staging: Staging) -> Drafted:
            table = drafted(
                job if job.has_metadata else job.placed(), staging, "Preparing", rows_of
            )
            after(job, staging.drafts)
            return table

        if shards is None or target is None:
            return int(self.export(target, rows_of.__name__, lambda *it: make(*it).whole(), write))
        check_replaceable(folder := as_location(target), self.reading.paths)
        with self.staged(folder, rows_of.__name__) as (job, staging):
            return write_shards(job, staging, make(job, staging), shards)

    def _settings(self) -> tuple[Any, ...]:
        """Give all that a batch depends on, but for the content of files on disk."""
        reading, pattern = self.reading, self.reading.name_pattern
        return (
            tuple((file.absolute, file.name, file.reader.__name__) for file in reading.files),
            tuple(
                sha256(it.content).hexdigest() for it in reading.files if it.named and it.content
            ),
            repr(reading.options),
            pattern and (pattern.pattern, pattern.flags),
            (self.language, self.batch_bytes),
            # The saved form of a step on documents lacks the user's values.
            tuple(_in_full(it) if isinstance(it, DocumentStep) else it for it in self.corpus_steps),
            repr(self.watch),
        )

    def _planned(self, runner: Runner, stamps: list[tuple[int, ...]], folder: Folder | None) -> Job:
        files, sizes = self.reading.files, [stamp[0] for stamp in stamps]
        if runner.is_remote and any(file.content is not None or file.is_piped for file in files):
            raise InputError(
                "Workers read their own files, so a cluster takes neither standard input, a pipe nor a "
                "zip file. Put the files in a folder that all machines share."
            )
        if sum(sizes) > MOST_BATCHES * self.batch_bytes:
            raise TooLargeError(
                option("batch_bytes", self.batch_bytes)
                + f" makes over {MOST_BATCHES:,} batches, which is the "
                "limit. It counts bytes, not documents: raise it."
            )

        def check(documents: int) -> None:
            for file, before, now in zip(files, stamps, stamps_of(files), strict=True):
                if before != now:
                    raise InputError(f"{file.shown} changed while it was read. Run this again.")
            if self.if_empty and not documents:
                raise InputError(self.if_empty)

        work = Work(self.language, (), watch=self.watch and partial(self.watch, folder))
        text_bytes = sum(map(unpacked_size, files, sizes, strict=True))
        job = Job(runner, self.reading, (), work, check, text_bytes)
        first = next((it for it in self.recipe if isinstance(it, Pick)), None)
        if isinstance(first, Head) and len({it.reader in PROSE_READERS for it in files}) == 1:
            job = self._up_to(first, job, plan_as_needed(self.reading, sizes, runner))
        else:
            parts = plan(self.reading, sizes, self.batch_bytes, runner)
            job = replace(job, tasks=tuple(map(Task, count(), parts)))
        for place, step in enumerate(self.corpus_steps):
            if isinstance(step, DropDuplicates):
                assert folder
                job = without_duplicates(job, step, folder / f"step-{place}")
            else:
                job = job.then(step)
        return job

    def _up_to(self, head: Head, job: Job, parts: Iterator[Part]) -> Job:
        """Leave out all that follows the batch in which `head` has its documents."""
        before = takewhile(lambda it: it is not head, self.corpus_steps)
        steps = tuple(
            it for it in before if isinstance(it, Cut) or not isinstance(it, DocumentStep)
        )
        ahead, behind = tee(map(Task, count(), parts))
        batches = sizes_of(job.runner, ahead, replace(job.work, steps=steps), max(head.n, 1))
        return replace(job, tasks=tuple(islice(behind, max(batches)[0] + 1))).only(batches)


def _in_full(step: AnyStep) -> tuple[Any, ...]:
    values = step.__getstate__().values()
    return type(step).__name__, *(it if isinstance(it, Strings) else repr(it) for it in values)
