"""A corpus that is read a batch at a time, and its tokens."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property, partial
from operator import methodcaller
from typing import Any, ClassVar, NoReturn, Self

import pandas as pd

from lexloom.annotate.entities.mentions import checked_lists
from lexloom.annotate.languages import is_auto, main_language, other_language
from lexloom.core.files.paths import PathLike, as_location, check_output
from lexloom.core.messages.errors import LexloomError, NotStreamableError, gathering_warnings
from lexloom.core.messages.options import k_or_top, whole_number
from lexloom.core.messages.progress import task
from lexloom.core.messages.wording import counted
from lexloom.core.metadata.documents import Documents
from lexloom.core.metadata.groups import find_groups
from lexloom.core.text.sorting import sort_order
from lexloom.explore.dictionaries import categories_of
from lexloom.explore.frequencies import GroupCounts
from lexloom.language.codes import check_assumed, language_code
from lexloom.language.folding import fold_word
from lexloom.objects.corpus import Corpus, check_count_options, concat, held_out_step
from lexloom.objects.document_vectors import DocumentVectors
from lexloom.objects.matrix import TermMatrix
from lexloom.objects.measures import measure_step
from lexloom.objects.replay import Streamed, replay
from lexloom.objects.token_files import writer_of
from lexloom.objects.token_verbs import TokenVerbs
from lexloom.objects.tokens import Tokens
from lexloom.reading.documents import Reading
from lexloom.reading.finding import Source as Paths
from lexloom.reading.options import Header
from lexloom.reading.spooling import spooled
from lexloom.reading.writing import write_table, writer_for
from lexloom.recipe.base import AnyStep, DocumentStep, Recipe
from lexloom.recipe.document_steps import (
    Chunks,
    DropDuplicates,
    Filter,
    Head,
    Measure,
    Sample,
    Segment,
    Sentences,
    WithMeta,
)
from lexloom.recipe.matrix_steps import Count
from lexloom.recipe.text_steps import Replace
from lexloom.recipe.token_steps import TokenStep, word_counts
from lexloom.scale.cluster import checked_client
from lexloom.scale.fitting import last_of, totals_of, write_counts, write_vectors
from lexloom.scale.results import Home, ShardedMatrix, ShardedVectors, joined
from lexloom.scale.sources import Source
from lexloom.scale.sums import GroupSum, TermSum

BATCH_BYTES = 16_000_000

_OPENING = 1000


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


class _Scan(Streamed):
    """What a corpus and its tokens can both do in batches."""

    _in_memory: ClassVar[type]

    def __init__(self, source: Source) -> None:
        self._source = source

    @cached_property
    def recipe(self) -> Recipe:
        """The steps so far."""
        steps = (it for it in self._source.recipe if not isinstance(it, WithMeta))
        return Recipe(tuple(it.record() if isinstance(it, DocumentStep) else it for it in steps))

    @property
    def language(self) -> str:
        """The language's code."""
        return self._source.language

    @property
    def files(self) -> tuple[str, ...]:
        """The files that are read. No output may replace them."""
        return tuple(self._source.reading.paths)

    @property
    def names(self) -> list[Any]:
        """Each document's name. Like `meta` and `len()`, it takes a pass over the files."""
        return self._gathered("Reading", None)[1].index.tolist()

    @property
    def meta(self) -> pd.DataFrame:
        """The metadata of all documents."""
        documents = self._gathered("Reading", None, with_meta=True)[1]
        return documents.table.set_axis(documents.index)

    def __len__(self) -> int:
        with self._source.job() as job:
            return sum(job.run("Reading").sizes.values())

    def __bool__(self) -> bool:
        return True

    def filter(self, mask: str | Mapping[str, Any]) -> Self:
        """Keep the documents that meet a condition, or that have a dict's values."""
        if isinstance(mask, Mapping):
            scalar = pd.api.types.is_scalar
            mask = {name: it if scalar(it) else sorted(it, key=repr) for name, it in mask.items()}
        elif not isinstance(mask, str):
            raise NotStreamableError(
                "A scan is filtered by a condition, a column's name or a dict, as in "
                'filter("year > 2020").'
            )
        return self._with(Filter.by(mask))

    def head(self, n: int = 5) -> Self:
        """Keep the first `n` documents, and read no further than they reach."""
        return self._with(Head.of(n=n))

    def sample(self, n: int, seed: int = 0) -> Self:
        """Keep the documents that `Corpus.sample` would."""
        return self._with(Sample.of(n=n, seed=seed))

    def with_meta(self, /, **columns: Any) -> Self:
        """Add metadata columns that have one value for all documents."""
        if not all(map(pd.api.types.is_scalar, columns.values())):
            raise NotStreamableError("A scan's new column takes one value for all documents.")
        return self._with(WithMeta(columns))

    def entities(self, *, extra: Mapping[str, Iterable[str]] | None = None) -> pd.DataFrame:
        """Do as `Tokens.entities`, a batch at a time."""
        return self._found("entities", extra=checked_lists(extra))

    def noun_phrases(self) -> pd.DataFrame:
        """Do as `Tokens.noun_phrases`, a batch at a time."""
        return self._found("noun_phrases")

    def relations(self) -> pd.DataFrame:
        """Do as `Tokens.relations`, a batch at a time."""
        return self._found("relations")

    def batches(self) -> Iterator[Any]:
        """Give each batch in memory, in this process, with its names and metadata."""
        return (self._finish(corpus) for corpus in self._corpora() if len(corpus))

    def collect(self) -> Any:
        """Give all of it in memory."""
        with task("Collecting"):
            corpora = list(self._corpora())
        widest = max(corpora, key=lambda corpus: corpus._documents.table.shape[1])
        whole = concat([corpus for corpus in corpora if len(corpus)] or [widest])
        documents = whole._documents if self.recipe.picks else joined([whole._documents])
        documents = replace(documents, files=self.files)
        return self._finish(whole._but(_documents=documents))

    def __iter__(self) -> NoReturn:
        raise NotStreamableError(
            "This needs all texts in memory at once. Use lx.read(), or go through batches()."
        )

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or hasattr(type(self), name) or not hasattr(self._in_memory, name):
            return object.__getattribute__(self, name)
        raise NotStreamableError(
            f"{name} cannot stream: it needs all documents in memory. Use it on collect(), "
            "perhaps after filter(), or on each of batches()."
        )

    def __repr__(self) -> str:
        files = counted(len(self._source.reading.files), "file")
        steps = f": {self.recipe}" if len(self.recipe) else ""
        return f"{type(self).__name__} of {files}, language {self.language}{steps}"

    @property
    def _language(self) -> str:
        return self._source.language

    @cached_property
    def _other_language(self) -> str | None:
        """The language that the first texts are clearly in, of those that pass the filters."""
        if not self._source.is_assumed:
            return None
        opening = self._opening()
        # A filter may need a measure that is too costly to take twice.
        with suppress(LexloomError):
            for step in self._source.recipe:
                if isinstance(step, Filter | WithMeta):
                    opening = opening._then(step)
                elif isinstance(step, Measure) and "language" in step.tables:
                    opening = opening.measure("language")
            return other_language(opening._texts)
        return None

    def _opening(self) -> Corpus:
        """Give the first documents, as they are read. A fault in them is told by the real pass."""
        first = Recipe((Head.of(n=_OPENING),))
        source = replace(self._source, recipe=first, client=None, if_empty=None, is_assumed=False)
        with suppress(LexloomError), gathering_warnings():
            return Scan(source).collect()  # type: ignore[no-any-return]
        return Corpus([])

    def _in(self, language: str | None) -> Self:
        code = "en" if language is None else language_code(language)
        return type(self)(replace(self._source, language=code, is_assumed=language is None))

    @cached_property
    def _empty(self) -> Any:
        return self._finish(Corpus([], language=self.language))

    def _finish(self, corpus: Corpus) -> Any:
        return corpus._but(_recipe=self.recipe)

    def _with(self, step: AnyStep) -> Self:
        return type(self)(self._source.then(step))

    def _corpora(self) -> Iterator[Corpus]:
        with replace(self._source, client=None).job(placed=True) as job:
            yield from (it._but(_is_assumed=self._source.is_assumed) for it in job.corpora())

    def _gathered(
        self, label: str, make: Callable[[Any], Any] | None, *, with_meta: bool = False
    ) -> tuple[list[Any], Documents]:
        with self._source.job() as job:
            results, documents = job.gather(label, make, with_meta)
        return results, joined(documents)

    def _found(self, verb: str, **options: Any) -> pd.DataFrame:
        """Do a verb that lists what a model of English finds."""
        check_assumed(verb, self._other_language)
        return self._rows(f"Finding {verb.replace('_', ' ')}", methodcaller(verb, **options))

    def _rows(self, label: str, make: Callable[[Any], pd.DataFrame]) -> pd.DataFrame:
        """Stack the tables that `make` gives for each batch, whose documents have their names."""
        with self._source.job(placed=True) as job:
            tables = job.gather(label, partial(_of_batch, self.recipe, make), False)[0]
        return pd.concat(tables, ignore_index=True) if tables else make(self._empty)

    def _transformed(self, fitted: Any) -> ShardedMatrix | ShardedVectors:
        if isinstance(fitted, DocumentVectors):
            return self._embedded(fitted.recipe, is_fitted=True)
        return self._counted(fitted.recipe, fitted._learned()._but(_dropped=fitted._dropped))

    def _embedded(self, recipe: Recipe, *, is_fitted: bool) -> ShardedVectors:
        write = partial(write_vectors, recipe=recipe, is_fitted=is_fitted)
        return ShardedVectors(Home(recipe, self._source, write))

    def _counted(self, recipe: Recipe, fitted: TermMatrix | None = None) -> ShardedMatrix:
        write = partial(write_counts, recipe=recipe, fitted=fitted)
        return ShardedMatrix(Home(recipe, self._source, write))


class Scan(_Scan):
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

    def quality(self, **limits: float | None) -> pd.DataFrame:
        """Do as `Corpus.quality`, a batch at a time."""
        nothing = self._empty.quality(**limits)
        tables, documents = self._gathered("Judging texts", methodcaller("quality", **limits))
        return _stacked(tables or [nothing], documents)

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
        tables, documents = self._gathered("Telling languages", Corpus.languages)
        return _stacked(tables or [self._empty.languages()], documents)

    def statistics(self) -> pd.DataFrame:
        """Do as `Corpus.statistics`, a batch at a time."""
        tables, documents = self._gathered("Measuring", Corpus.statistics)
        return _stacked(tables or [self._empty.statistics()], documents)

    def sentiment(self, *, words: Mapping[str, float] | None = None) -> pd.DataFrame:
        """Do as `Corpus.sentiment`, a batch at a time."""
        check_assumed("sentiment", self._other_language)
        nothing = self._empty.sentiment(words=words)
        tables, documents = self._gathered("Scoring", methodcaller("sentiment", words=words))
        return _stacked(tables or [nothing], documents)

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


class TokenScan(_Scan, TokenVerbs):
    """The tokens of a scan."""

    _in_memory = Tokens

    def __init__(self, source: Source) -> None:
        super().__init__(source)
        self._stream, self._recipe = self._empty._stream, self.recipe

    def count(self, **options: Any) -> ShardedMatrix:
        """Do as `Tokens.count`. The limits are applied to the counts of all batches together."""
        check_count_options(options)
        return self._counted(self.recipe.then(Count.of(**options).respelled(fold_word)))

    @k_or_top
    def frequencies(
        self, by: Any = None, *, period: str | None = None, top: int | None = None
    ) -> pd.DataFrame:
        """Do as `Tokens.frequencies`. `by` is one or more of the metadata's columns."""
        top, steps = None if top is None else whole_number("top", top), self.recipe.replayed
        if by is None and period is None:
            with self._source.job() as job:
                outcome = job.run("Counting terms", make=partial(totals_of, steps), new_sum=TermSum)
                return job.runner.call(_frequency_table, outcome.total, top)
        columns = [by] if isinstance(by, str) or by is None else list(by)
        if not all(isinstance(name, str | None) for name in columns):
            raise NotStreamableError(
                "A scan is grouped by columns of its metadata. Name them in by."
            )
        with self._source.job(placed=True) as job:
            make = partial(_group_counts, steps, by and columns, period)
            counts = job.runner.fetch(job.run("Counting terms", make=make, new_sum=GroupSum).total)
        return self._empty.frequencies() if counts is None else counts.table(top)  # type: ignore[no-any-return]

    def lookup(
        self, dictionary: Mapping[str, Any] | PathLike, *, share: bool = False
    ) -> pd.DataFrame:
        """Do as `Tokens.lookup` for each document, a batch at a time."""
        dictionary = categories_of(dictionary)  # Its words may come from iterators.
        nothing = self._empty.lookup(dictionary, share=share)
        make = partial(_looked_up, self.recipe, dictionary, share)
        tables, documents = self._gathered("Looking up words", make)
        return _stacked(tables or [nothing], documents)

    def export(self, path: PathLike) -> None:
        """Do as `Tokens.export`, a batch at a time."""
        rows_of, write = writer_of(path, self.files)
        rows_of(self._empty)
        make = partial(_of_batch, self.recipe, rows_of)
        self._source.export_rows(path, "Listing tokens", make, self.recipe, write)

    def _then(self, step: TokenStep) -> Self:
        return self._with(self._empty._then(step).recipe[-1])

    def _finish(self, corpus: Corpus) -> Tokens:
        return _tokens(self.recipe, corpus)


def _stacked(tables: list[pd.DataFrame], documents: Documents) -> pd.DataFrame:
    return pd.concat(tables).set_axis(documents.index)


def _tokens(recipe: Recipe, corpus: Corpus) -> Tokens:
    stream, documents = replay(recipe.replayed, corpus)
    return Tokens._assemble(_stream=stream, _documents=documents, _recipe=recipe)


def _of_batch(recipe: Recipe, make: Callable[[Any], Any], corpus: Corpus) -> Any:
    has_tokens = any(step.gives == "tokens" for step in recipe.replayed)
    return make(_tokens(recipe, corpus) if has_tokens else corpus)


def _looked_up(recipe: Recipe, dictionary: Any, share: bool, corpus: Corpus) -> pd.DataFrame:
    return _tokens(recipe, corpus).lookup(dictionary, share=share)


def _frequency_table(totals: Any, top: int | None) -> pd.DataFrame:
    order = sort_order(totals.terms)
    columns = (totals.terms.take(order), totals.occurrences[order], totals.frequency[order])
    return GroupCounts.of_all(totals.tokens, *columns).table(top)


def _group_counts(steps: list[AnyStep], by: Any, period: str | None, corpus: Corpus) -> GroupCounts:
    for name in by or ():  # As many names as the batch has documents could pass for labels.
        corpus._documents.column(name, "by")
    stream = last_of(steps, corpus)
    return GroupCounts.of(stream, word_counts(stream), find_groups(corpus._documents, by, period))
