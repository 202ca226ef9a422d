"""Term matrices and document vectors that lie in a folder of shards."""

import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, ClassVar, NoReturn, Self

import numpy as np
import pandas as pd

from lexloom.core.compute.arrays import check_memory
from lexloom.core.files.paths import PathLike, as_location, check_saved_name
from lexloom.core.files.scratch import Scratch
from lexloom.core.messages.errors import InputError, NotStreamableError
from lexloom.core.messages.options import flag
from lexloom.core.messages.wording import counted
from lexloom.core.metadata.documents import Documents, join_documents
from lexloom.core.sparse.csr import Counts, stack_rows
from lexloom.core.text.inputs import Texts
from lexloom.objects.document_vectors import DocumentVectors
from lexloom.objects.matrix import TermMatrix
from lexloom.recipe.base import Recipe
from lexloom.recipe.encoding import Embedded
from lexloom.recipe.file_format import digest
from lexloom.recipe.matrix_steps import Bm25, Tfidf, Weighting
from lexloom.scale.folders import CONTENTS, Folder, Staging, check_replaceable
from lexloom.scale.jobs import Job
from lexloom.scale.shards import Contents, Each, PackedCounts, Shard
from lexloom.scale.sources import Source


@dataclass
class Home:
    """Where the shards are, or how to make them. A result and its weightings share one."""

    recipe: Recipe
    source: Source | None = None
    write: Callable[[Job, Staging], Contents] | None = None
    found: tuple[Folder, Contents] | None = None
    scratch: Scratch | None = None
    lock: Any = field(default_factory=threading.RLock)

    def __reduce__(self) -> tuple[Any, ...]:
        return Home, (self.recipe, None, None, self.shards())

    def __deepcopy__(self, memo: object) -> Self:
        return self  # A copy would lose its temporary folder along with the original.

    def shards(self) -> tuple[Folder, Contents]:
        """Give the shards, after making them in a temporary folder if they were never saved."""
        with self.lock:
            if self.found is None:
                self.scratch = Scratch()
                try:
                    self.save(str(self.scratch.path / "shards"), None)
                except BaseException:
                    self.scratch.remove()
                    raise
        assert self.found
        return self.found

    def save(self, target: str, weighting: Weighting | None, bundle: bool = False) -> Contents:
        """Make the shards at `target`, or copy them there."""
        check_replaceable(target)
        with self.lock, ExitStack() as held:
            if self.found:
                folder, contents = self.found
                staging = held.enter_context(Staging.held(target, digest(contents.names)))
                shards = staging.shards()
                for name in contents.names:
                    folder.copy(name, shards)
            else:
                assert self.source
                assert self.write
                job, staging = held.enter_context(self.source.staged(target, self.recipe))
                contents = self.write(job, staging)
            staging.publish(weighted := contents.weighted(weighting), contents.names, bundle)
            self.found = self.found or (Folder(target), contents)
        return weighted


class Sharded[Whole: (TermMatrix, DocumentVectors)]:
    """A result that is too large to hold. It is worked out when it is first saved or read."""

    _whole: ClassVar[type]

    def __init__(self, home: Home, weighting: Weighting | None = None) -> None:
        self._home, self._weighting = home, weighting

    def __len__(self) -> int:
        return int(self._contents.sizes.sum())

    def __bool__(self) -> bool:
        return True

    @property
    def shape(self) -> tuple[int, int]:
        """The numbers of rows and columns."""
        return len(self), self._learned.shape[1]

    @property
    def recipe(self) -> Recipe:
        """The steps that made this."""
        return self._learned.recipe

    @property
    def names(self) -> list[Any]:
        """Each document's name."""
        return self._documents.index.tolist()

    @property
    def meta(self) -> pd.DataFrame:
        """The metadata of all documents."""
        return self._documents.table.set_axis(self._documents.index).copy()

    @property
    def matrix(self) -> Any:
        """All the values, in memory."""
        return self.collect().matrix

    def to_pandas(self) -> pd.DataFrame:
        """Give all the values as a dense table."""
        return self.collect().to_pandas()

    def shards(self) -> Iterator[Whole]:
        """Give the rows a shard at a time, each with its names and metadata, in the same columns."""
        folder = self._home.shards()[0]  # As a generator, this keeps a temporary folder alive.
        for name in self._contents.names:
            yield self._shard(folder.read(name))

    def collect(self) -> Whole:
        """Read all shards into one result in memory."""
        raise NotImplementedError

    def transform(self, texts: Texts) -> Any:
        """Put new texts, or a scan, through the same steps."""
        return self._learned.transform(texts)

    def save(self, path: PathLike, *, bundle: bool = False) -> Self:
        """Write a folder of shards, which `lx.load` opens, and give the result that lies there.

        The folder appears once it is complete. A run that stopped resumes from its finished batches.
        """
        target = as_location(check_saved_name(path))
        contents = self._home.save(target, self._weighting, flag("bundle", bundle))
        return type(self)(Home(contents.learned.recipe, found=(Folder(target), contents)))

    def _export(self, target: PathLike | None, write: Callable[[Self], Any]) -> Any:
        """Make the shards beside `target`, only for `write` to turn them into that file."""
        home = self._home
        assert home.source

        def make(job: Job, staging: Staging) -> Self:
            assert home.write
            contents = home.write(job, staging)
            return type(self)(Home(home.recipe, found=(staging.new, contents)), self._weighting)

        return home.source.export(target, home.recipe, make, write)

    def __iter__(self) -> NoReturn:
        raise NotStreamableError("This needs the rows in memory. Use collect(), or shards().")

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or hasattr(type(self), name) or not hasattr(self._whole, name):
            return object.__getattribute__(self, name)
        raise NotStreamableError(
            f"{name} needs the rows in memory. Use it on collect(), or on each of shards()."
        )

    def __repr__(self) -> str:
        steps = self._home.recipe.then(*filter(None, [self._weighting]))
        if self._home.found is None:
            return f"{type(self).__name__}, not yet worked out: {steps}"
        size = f"{self.shape[0]:,} by {self.shape[1]:,}"
        return f"{type(self).__name__} of {size} in {counted(len(self._contents.names), 'shard')}: {steps}"

    @cached_property
    def _contents(self) -> Contents:
        return self._home.shards()[1].weighted(self._weighting)

    @property
    def _learned(self) -> Whole:
        return self._contents.learned  # type: ignore[return-value]

    @cached_property
    def _documents(self) -> Documents:
        return joined([shard._documents for shard in self._with_progress()])

    def _with_progress(self) -> Iterator[Whole]:
        """Do as `shards`, under a bar. In a user's own loop, one would cover what that prints."""
        return iter(
            Each("Reading shards", self._home.shards()[0], self._contents.names, self._shard)
        )

    def _shard(self, shard: Shard) -> Any:
        content = getattr(shard, "content", None)
        if isinstance(content, PackedCounts) and self._whole is TermMatrix:
            # Its terms are distinctive among all documents, not among those of the shard.
            rows = {"_counts": content.counts(), "_is_new": True}
        else:
            rows = {"_embedded": content}
        try:
            made = self._learned._but(_documents=shard.documents, **rows)
            made._validate()
        except AttributeError, ValueError:
            raise InputError("A shard does not belong with the others. Save them again.") from None
        return made


class ShardedMatrix(Sharded[TermMatrix]):
    """The term matrix of a scan: shards of rows with one vocabulary.

    >>> path = getfixture("tmp_path") / "notes.txt"
    >>> _ = path.write_text("red fox\\nred hen\\n")
    >>> weights = lx.scan(path, unit="line").count().tfidf().save(path.with_suffix(".lexloom"))
    >>> weights.terms, [shard.matrix.shape for shard in weights.shards()]
    (['fox', 'hen', 'red'], [(2, 3)])
    """

    _whole = TermMatrix

    @property
    def terms(self) -> list[str]:
        """The term of each column."""
        return self._learned.terms

    @property
    def dropped_terms(self) -> list[str]:
        """The terms that the limits of `count` left out."""
        return self._learned.dropped_terms

    @property
    def document_frequency(self) -> pd.Series:
        """The number of documents that have each term."""
        index = self._learned._term_index()
        return pd.Series(self._contents.frequency, index, name="documents", copy=True)

    @property
    def idf(self) -> pd.Series:
        """Each term's inverse document frequency; before weighting, the one `tfidf()` would use."""
        return self._learned.idf if self._learned._weighting else self.tfidf().idf

    def tfidf(
        self, *, tf: str = Tfidf.tf, idf: str | None = Tfidf.idf, norm: str | None = Tfidf.norm
    ) -> ShardedMatrix:
        """Weigh as `TermMatrix.tfidf` does. The texts are not read again for this."""
        return self._weighted(Tfidf.of(tf=tf, idf=idf, norm=norm))

    def bm25(self, *, k1: float = Bm25.k1, b: float = Bm25.b) -> ShardedMatrix:
        """Weigh as `TermMatrix.bm25` does."""
        return self._weighted(Bm25.of(k1=k1, b=b))

    def collect(self) -> TermMatrix:
        """Read all shards into one `TermMatrix`."""
        check_memory(32 * self._stored, "The whole matrix", "Go through its shards() instead.")
        shards = list(self._with_progress())
        rows = stack_rows([shard._counts.rows for shard in shards])
        counts = Counts(rows, np.concatenate([shard._counts.lengths for shard in shards]))
        documents = joined([shard._documents for shard in shards])
        return self._learned._but(_counts=counts, _documents=documents)

    @property
    def _stored(self) -> int:
        """The number of cells that are not zero."""
        return int(np.asarray(self._contents.frequency).sum())

    def _weighted(self, step: Weighting) -> ShardedMatrix:
        step.check_follows(self._weighting or self._home.recipe.find(Weighting))
        return ShardedMatrix(self._home, step)


class ShardedVectors(Sharded[DocumentVectors]):
    """The document vectors of a scan, in shards."""

    _whole = DocumentVectors

    @property
    def coverage(self) -> pd.Series:
        """The share of each document's tokens that have a vector."""
        coverage = np.concatenate([shard._embedded.coverage for shard in self._with_progress()])
        return pd.Series(coverage, self._documents.index.copy(), name="coverage")

    @property
    def _unknown(self) -> int:
        return self._contents.unknown

    def collect(self) -> DocumentVectors:
        """Read all shards into one `DocumentVectors`."""
        size = 8 * self.shape[0] * self.shape[1]
        check_memory(size, "The whole matrix", "Go through its shards() instead.")
        shards = list(self._with_progress())
        matrix = np.concatenate([shard._embedded.matrix for shard in shards])
        coverage = np.concatenate([shard._embedded.coverage for shard in shards])
        documents = joined([shard._documents for shard in shards])
        return self._learned._but(_embedded=Embedded(matrix, coverage), _documents=documents)


def open_shards(path: str) -> ShardedMatrix | ShardedVectors:
    """Open a folder of shards."""
    folder = Folder(path)
    names = set(folder.names())
    contents = folder.read(CONTENTS) if CONTENTS in names else None
    if not isinstance(contents, Contents):
        raise InputError(
            f"{path} is a folder, but not one of saved shards. For texts, use lx.read()."
        )
    if missing := [name for name in contents.names if name not in names]:
        raise InputError(f"{path} lacks its shard {missing[0]}. Copy the whole folder again.")
    kind = ShardedMatrix if isinstance(contents.learned, TermMatrix) else ShardedVectors
    return kind(Home(contents.learned.recipe, found=(folder, contents)))


def joined(parts: list[Documents]) -> Documents:
    """Put batches end to end. Names that only count the documents are the default ones."""
    whole = join_documents(parts)
    is_default = whole.index.equals(pd.RangeIndex(whole.count))
    return replace(whole, names=None if is_default else whole.names, files=())
