"""A corpus that is read a batch at a time."""

import re
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from operator import methodcaller
from typing import Any

import pandas as pd

from lexloom.annotate.languages import is_auto, main_language
from lexloom.core.files.paths import PathLike, as_location, check_output
from lexloom.core.messages.options import whole_number
from lexloom.language.codes import check_assumed, language_code
from lexloom.objects.corpus import Corpus, check_count_options, held_out_step
from lexloom.objects.measures import measure_step
from lexloom.reading.documents import Reading
from lexloom.reading.finding import Source as Paths
from lexloom.reading.options import Header
from lexloom.reading.spooling import spooled
from lexloom.reading.writing import write_table, writer_for
from lexloom.recipe.base import AnyStep
from lexloom.recipe.document_steps import (
    Chunks,
    DropDuplicates,
    Segment,
    Sentences,
)
from lexloom.recipe.text_steps import Replace
from lexloom.scale.base_scan import BaseScan
from lexloom.scale.cluster import checked_client
from lexloom.scale.results import ShardedMatrix
from lexloom.scale.sources import Source
from lexloom.scale.token_scans import TokenScan

BATCH_BYTES = 16_000_000


def scan(
    source: Paths,
    text: str | Sequence[str] | None = None,
    *,
    format: str | None = None,
    header: Header = "auto",
    delimiter: str | None = None,
    encoding: str | None = None,
    errors: str = "strict",
    language: str | None = None,
    name_pattern: str | re.Pattern[str] | None = None,
    sheet: str | None = None,
    unit: str = "file",
    whole_page: bool = False,
    client: Any = None,
    batch_bytes: int = BATCH_BYTES,
) -> Scan:
    """Do as `lx.read` for a corpus that is too large for memory. Nothing is read until it must be.

    `client` is a `dask.distributed.Client`, or a scheduler's address, to do the work there.
    Results do not depend on it, or on `batch_bytes`.

    >>> path = getfixture("tmp_path") / "notes.txt"
    >>> _ = path.write_text("red fox\\nred hen\\n")
    >>> lx.scan(path, unit="line").tokenize().frequencies(top=1)
      term  count  documents  share
    0  red      2          2    0.5
    """
    reading = Reading.checked(
        source,
        text=text,
        format=format,
        header=header,
        delimiter=delimiter,
        encoding=encoding,
        errors=errors,
        name_pattern=name_pattern,
        sheet=sheet,
        unit=unit,
        whole_page=whole_page,
    )
    return scan_of(reading, language, client, batch_bytes)


def scan_of(reading: Reading, language: str | None, client: Any, batch_bytes: int) -> Scan:
    """Scan files that have been listed."""
    code = "en" if language is None or is_auto(language) else language_code(language)
    batch_bytes = whole_number("batch_bytes", batch_bytes)
    if client is not None:
        checked_client(client)
    made = Scan(Source(spooled(reading, 0), code, batch_bytes, client, is_assumed=language is None))
    return made._in(main_language(made._opening()._texts)) if is_auto(language) else made


class Scan(BaseScan):
    """Texts that are read a batch at a time. `lx.scan` makes one."""

    _in_memory = Corpus

    def tokenize(
        self, style: str = "unicode", *, pattern: str | re.Pattern[str] | None = None
    ) -> TokenScan:
        """Do as `Corpus.tokenize`, a batch at a time."""
        return TokenScan(self._source.then(self._empty.tokenize(style, pattern=pattern).recipe[-1]))

    def clean(self, **options: bool) -> Scan:
        """Do as `Corpus.clean`, a batch at a time."""
        return self._with(self._empty.clean(**options).recipe[-1])

    def sentences(self, *, abbreviations: Any = ()) -> Scan:
        """Do as `Corpus.sentences`, a batch at a time."""
        return self._with(Sentences.of(abbreviations=abbreviations))

    def chunks(self, words: int = 1000, *, overlap: int = 0, sentences: bool = False) -> Scan:
        """Do as `Corpus.chunks`, a batch at a time."""
        return self._with(Chunks.of(words=words, overlap=overlap, sentences=sentences))

    def replace(self, pattern: str | re.Pattern[str], replacement: str) -> Scan:
        """Do as `Corpus.replace`, a batch at a time."""
        return self._with(Replace.of(pattern=pattern, replacement=replacement))

    def redact(self, **kinds: bool) -> Scan:
        """Do as `Corpus.redact`, a batch at a time."""
        return self._with(self._redaction(kinds))

    def redactions(self, **kinds: bool) -> pd.DataFrame:
        """Do as `Corpus.redactions`, a batch at a time."""
        self._redaction(kinds)
        return self._rows("Finding personal data", methodcaller("redactions", **kinds))

    def drop_duplicates(self, threshold: float | None = None, *, against: Any = None) -> Scan:
        """Do as `Corpus.drop_duplicates`, across all files. The work spills to disk."""
        if against is None:
            return self._with(DropDuplicates.of(threshold=threshold))
        return self._with(held_out_step(threshold, against))

    def quality(self, *, posts: bool = False, **limits: float | None) -> pd.DataFrame:
        """Do as `Corpus.quality`, a batch at a time."""
        return self._row_each("Judging texts", methodcaller("quality", posts=posts, **limits))

    def _redaction(self, kinds: dict[str, bool]) -> AnyStep:
        step = self._empty.redact(**kinds).recipe[-1]
        check_assumed("redact", self._other_language if step.people else None)
        return step  # type: ignore[no-any-return]

    def segment(self, pattern: str | re.Pattern[str], *, keep_match: bool = True) -> Scan:
        """Do as `Corpus.segment`, a batch at a time."""
        return self._with(Segment.of(pattern=pattern, keep_match=keep_match))

    def measure(self, /, *tables: str, **own: Callable[[Corpus], Any] | Mapping[str, Any]) -> Scan:
        """Do as `Corpus.measure`. A function is called on each batch, perhaps on several at once."""
        step = measure_step(tables, own)
        check_assumed("sentiment", self._other_language if "sentiment" in step.tables else None)
        return self._with(step)

    def count(self, **options: Any) -> ShardedMatrix:
        """Count lower-cased words: short for `.tokenize().words().lower().count(...)`."""
        check_count_options(options)
        return self.tokenize().words().lower().count(**options)

    def languages(self) -> pd.DataFrame:
        """Do as `Corpus.languages`, a batch at a time."""
        return self._row_each("Telling languages", Corpus.languages)

    def statistics(self) -> pd.DataFrame:
        """Do as `Corpus.statistics`, a batch at a time."""
        return self._row_each("Measuring", Corpus.statistics)

    def sentiment(self, *, words: Mapping[str, float] | None = None) -> pd.DataFrame:
        """Do as `Corpus.sentiment`, a batch at a time."""
        check_assumed("sentiment", self._other_language)
        return self._row_each("Scoring", methodcaller("sentiment", words=words))

    def summaries(self, sentences: int = 3) -> Scan:
        """Do as `Corpus.summaries` for each text, a batch at a time."""
        check_assumed("summaries", self._other_language)
        return self._with(self._empty.summaries(sentences).recipe[-1])

    def export(self, path: PathLike, *, shards: int | None = None) -> None:
        """Write the names, texts and metadata as one table, as `Corpus.export` does.

        With `shards`, the path is a folder of so many files, which all workers write.
        """
        shards = None if shards is None else whole_number("shards", shards)
        writer_for(path if shards else check_output(path, self.files))
        write = partial(write_table, path=as_location(path))
        self._source.export_texts(path, Corpus._exported, write, shards)
