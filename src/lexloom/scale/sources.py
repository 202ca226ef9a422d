"""What a scan reads, and the start of each job on it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import partial, reduce
from hashlib import sha256
from itertools import count, islice, takewhile, tee
from operator import attrgetter
from typing import Any

import pyarrow as pa

from lexloom.core.files.paths import PathLike, as_location
from lexloom.core.files.scratch import Scratch
from lexloom.core.messages.errors import InputError, TooLargeError
from lexloom.core.messages.spelling import option
from lexloom.core.release import __version__
from lexloom.objects.corpus import Corpus
from lexloom.reading.documents import Reading
from lexloom.reading.formats import PROSE_READERS
from lexloom.reading.sizes import stamps_of
from lexloom.recipe.base import AnyStep, Cut, DocumentStep, Pick, Recipe, Regroup
from lexloom.recipe.document_steps import Head, Measure, Selection
from lexloom.recipe.file_format import digest
from lexloom.scale.batches import Task, Work, draft_name, no_gist, sizes_of
from lexloom.scale.cluster import connected
from lexloom.scale.folders import Staging
from lexloom.scale.jobs import Job
from lexloom.scale.parts import Part
from lexloom.scale.planning import plan, plan_as_needed
from lexloom.scale.runners import Runner
from lexloom.scale.shards import Each, OwnRows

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
        with connected(self.client) as runner:
            job = self._planned(runner, stamps_of(self.reading.files))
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
            runner.check_folder(staging.drafts.path)
            yield self._planned(runner, stamps), staging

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
        if target is None:
            with (
                Scratch() as folder,
                self.staged(str(folder / "output"), settings, is_file=True) as (job, staging),
            ):
                return write(make(job, staging))
        with self.staged(as_location(target), settings, is_file=True) as (job, staging):
            return job.runner.call(write, job.runner.share(make(job, staging)))

    def export_rows(
        self,
        target: PathLike | None,
        label: str,
        rows_of: Callable[[Corpus], pa.Table],
        settings: Any,
        write: Callable[[Each], Any],
    ) -> Any:
        """Export a table that has some rows for each batch. `settings` stand for `rows_of`."""

        def make(job: Job, staging: Staging) -> Each:
            work = {"make": partial(_own_rows, rows_of), "gist": no_gist, "keeps_meta": False}
            sizes = job.placed().run(label, folder=staging.drafts, **work).filled()
            return Each(
                "Writing", staging.drafts, list(map(draft_name, sizes)), attrgetter("content.table")
            )

        return self.export(target, settings, make, write)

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
            tuple(
                f"{it.verb}{vars(it)}" if isinstance(it, DocumentStep) else it
                for it in self.corpus_steps
            ),
        )

    def _planned(self, runner: Runner, stamps: list[tuple[int, ...]]) -> Job:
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

        job = Job(runner, self.reading, (), Work(self.language, ()), check)
        first = next((it for it in self.recipe if isinstance(it, Pick)), None)
        if isinstance(first, Head) and len({it.reader in PROSE_READERS for it in files}) == 1:
            job = self._up_to(first, job, plan_as_needed(self.reading, sizes, runner))
        else:
            parts = plan(self.reading, sizes, self.batch_bytes, runner)
            job = replace(job, tasks=tuple(map(Task, count(), parts)))
        return reduce(Job.then, self.corpus_steps, job)

    def _up_to(self, head: Head, job: Job, parts: Iterator[Part]) -> Job:
        """Leave out all that follows the batch in which `head` has its documents."""
        before = takewhile(lambda it: it is not head, self.corpus_steps)
        steps = tuple(
            it for it in before if isinstance(it, Cut) or not isinstance(it, DocumentStep)
        )
        ahead, behind = tee(map(Task, count(), parts))
        batches = sizes_of(job.runner, ahead, replace(job.work, steps=steps), max(head.n, 1))
        return replace(job, tasks=tuple(islice(behind, max(batches)[0] + 1))).only(batches)


def _own_rows(rows_of: Callable[[Corpus], pa.Table], corpus: Corpus) -> OwnRows:
    return OwnRows(rows_of(corpus))
