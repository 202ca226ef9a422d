"""What a scan reads, and the start of each job on it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from hashlib import sha256
from operator import attrgetter
from typing import Any, NamedTuple

import pyarrow as pa

from lexloom.core.files.paths import PathLike, as_location
from lexloom.core.files.scratch import Scratch
from lexloom.core.messages.errors import InputError, TooLargeError
from lexloom.core.messages.spelling import option
from lexloom.core.release import __version__
from lexloom.objects.corpus import Corpus
from lexloom.reading.documents import Reading
from lexloom.reading.sizes import stamps_of
from lexloom.recipe.file_format import digest
from lexloom.scale.cluster import connected
from lexloom.scale.folders import Staging
from lexloom.scale.jobs import Call, Job, Task, Work, draft_name, no_gist
from lexloom.scale.planning import plan
from lexloom.scale.runners import Runner
from lexloom.scale.shards import Each, OwnRows

MOST_BATCHES = 1_000_000


class Verb(NamedTuple):
    """One of a corpus's verbs, to call on each batch."""

    call: Call
    settings: str
    needs_places: bool = False
    """Whether it reads names or metadata."""
    renumbers: bool = False


@dataclass(frozen=True)
class Source:
    """Files, the verbs that make each batch's corpus, and where the work is done."""

    reading: Reading
    language: str
    batch_bytes: int
    client: Any
    verbs: tuple[Verb, ...] = ()

    def then(self, verb: Verb) -> "Source":
        """Add a verb."""
        return replace(self, verbs=(*self.verbs, verb))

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
        key = digest(__version__, tuple(stamps), self._settings(), settings)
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
            tuple((file.absolute, file.name) for file in reading.files),
            tuple(
                sha256(it.content).hexdigest() for it in reading.files if it.named and it.content
            ),
            (reading.text, reading.encoding, reading.unit, reading.sheet),
            pattern and (pattern.pattern, pattern.flags),
            (self.language, self.batch_bytes, *(verb.settings for verb in self.verbs)),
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

        def check_input() -> None:
            for file, before, now in zip(files, stamps, stamps_of(files), strict=True):
                if before != now:
                    raise InputError(f"{file.shown} changed while it was read. Run this again.")

        parts = plan(self.reading, sizes, self.batch_bytes, runner)
        tasks = tuple(Task(number, part) for number, part in enumerate(parts))
        job = Job(runner, self.reading, tasks, Work(self.language, ()), check_input)
        for verb in self.verbs:
            job = (job.placed() if verb.needs_places else job).then(verb.call, verb.renumbers)
        return job


def _own_rows(rows_of: Callable[[Corpus], pa.Table], corpus: Corpus) -> OwnRows:
    return OwnRows(rows_of(corpus))
