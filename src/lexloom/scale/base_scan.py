"""What a scan and its tokens can both do in batches."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import cached_property, partial
from operator import methodcaller
from typing import Any, ClassVar, NoReturn, Self

import pandas as pd

from lexloom.annotate.entities.mentions import checked_lists
from lexloom.annotate.languages import other_language
from lexloom.core.messages.errors import LexloomError, NotStreamableError, gathering_warnings
from lexloom.core.messages.progress import task
from lexloom.core.messages.wording import counted
from lexloom.core.metadata.documents import Documents
from lexloom.language.codes import check_assumed, language_code
from lexloom.objects.corpus import Corpus, concat
from lexloom.objects.document_vectors import DocumentVectors
from lexloom.objects.matrix import TermMatrix
from lexloom.objects.replay import Streamed, replay
from lexloom.objects.tokens import Tokens
from lexloom.recipe.base import AnyStep, DocumentStep, Recipe
from lexloom.recipe.document_steps import (
    Filter,
    Head,
    Measure,
    Sample,
    WithMeta,
)
from lexloom.scale.fitting import write_counts, write_vectors
from lexloom.scale.results import Home, ShardedMatrix, ShardedVectors, joined
from lexloom.scale.sources import Source

_OPENING = 1000


class BaseScan(Streamed):
    """A source, with the verbs that pick documents and gather results."""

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
            return BaseScan(source).collect()  # type: ignore[no-any-return]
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
            tables = job.gather(label, partial(of_batch, self.recipe, make), False)[0]
        return pd.concat(tables, ignore_index=True) if tables else make(self._empty)

    def _row_each(self, label: str, make: Callable[[Any], pd.DataFrame]) -> pd.DataFrame:
        """Do the same for tables with a row for each document, which takes no pass for the names."""
        nothing = make(self._empty)  # A wrong option is told before any work.
        tables, documents = self._gathered(label, partial(of_batch, self.recipe, make))
        stacked: pd.DataFrame = pd.concat(tables or [nothing])
        return stacked.set_axis(documents.index)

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


def tokens_of(recipe: Recipe, corpus: Corpus) -> Tokens:
    """Cut a batch into tokens."""
    stream, documents = replay(recipe.replayed, corpus)
    return Tokens._assemble(_stream=stream, _documents=documents, _recipe=recipe)


def of_batch(recipe: Recipe, make: Callable[[Any], Any], corpus: Corpus) -> Any:
    """Call `make` on a batch: on its tokens, if the recipe makes those."""
    has_tokens = any(step.gives == "tokens" for step in recipe.replayed)
    return make(tokens_of(recipe, corpus) if has_tokens else corpus)
