"""What every object that holds documents can do."""

from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import numpy as np
import pandas as pd

from lexloom.core.compute.arrays import Array
from lexloom.core.files.edits import editing
from lexloom.core.files.paths import PathLike, check_output, check_saved_name
from lexloom.core.files.remote import is_url
from lexloom.core.messages.errors import InputTypeError, UnknownNameError, warn
from lexloom.core.messages.options import flag
from lexloom.core.messages.wording import visible
from lexloom.core.metadata.documents import Documents
from lexloom.core.savable import ReadOnlyList, Savable
from lexloom.objects.hints import misplaced
from lexloom.recipe import file_format
from lexloom.recipe.base import Pick, Recipe
from lexloom.recipe.document_steps import Filter, Head, Sample, Split

PREVIEW_ROWS = 5


class Result(Savable):
    """An immutable object that prints a summary and can be saved."""

    def save(self, path: PathLike, *, bundle: bool = False) -> None:
        """Write this object to one file, which `lx.load` opens. The file appears whole or not at all.

        A published model is only named in it, unless `bundle` is set.
        """
        # Opening a file, changing it and saving it again is an edit, if it stays the same kind of thing.
        inputs = [] if file_format.holds(path, type(self)) else self._inputs()
        target = check_saved_name(check_output(path, inputs))
        with editing(target, self._inputs()):
            file_format.write(self, target, bundle=flag("bundle", bundle))

    @property
    def files(self) -> tuple[Path | str, ...]:
        """The files that this was read from, and the URLs. No output may replace them."""
        return tuple(str(file) if is_url(file) else Path(file) for file in self._inputs())

    def _inputs(self) -> tuple[str, ...]:
        raise NotImplementedError

    def _read_from(self, files: Iterable[str]) -> Self:
        raise NotImplementedError

    def _headline(self) -> str:
        raise NotImplementedError

    def _preview(self) -> pd.DataFrame:
        raise NotImplementedError

    def __repr__(self) -> str:
        preview = self._shown_preview()
        return self._headline() + ("" if preview.empty else f"\n{preview.to_string()}")

    def _repr_html_(self) -> str:
        from html import escape

        table = self._shown_preview().to_html(classes="tex2jax_ignore mathjax_ignore")
        return f"<pre>{escape(self._headline())}</pre>{table}"

    def _shown_preview(self) -> pd.DataFrame:
        return self._preview().map(_shortened).rename(index=_shortened, columns=_shortened)

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError(f"A {type(self).__name__} cannot be changed. Its verbs give new ones.")

    if not TYPE_CHECKING:  # Or type checkers would accept any name.

        def __getattr__(self, name: str) -> Any:
            if not hasattr(type(self), name) and (error := misplaced(type(self).__name__, name)):
                raise error
            return object.__getattribute__(self, name)

    def _but(self, **changes: object) -> Self:
        return self._assemble(**{**self.__getstate__(), **changes})


class Collection(Result):
    """Documents with names, metadata and a recipe."""

    _documents: Documents
    _recipe: Recipe

    _is_new = False
    """Whether the documents came from `transform`, so that the recipe learned nothing from them."""

    def __len__(self) -> int:
        return self._documents.count

    @cached_property
    def names(self) -> list[Any]:
        """Each document's name."""
        return ReadOnlyList(self._documents.index.tolist())

    @property
    def meta(self) -> pd.DataFrame:
        """A copy of the metadata, with a row for each document under its name."""
        return self._documents.table.set_axis(self._index()).copy()

    @property
    def recipe(self) -> Recipe:
        """The steps that made this."""
        return self._recipe

    def filter(self, mask: Any) -> Self:
        """Keep the documents that meet a condition on their metadata.

        `mask` may also be a column's name or a sequence of True and False, or a dict from columns
        to a value or a list of values. A condition is never run as code.

        >>> corpus = lx.Corpus(["old", "new"], meta={"year": [1990, 2020], "shop": ["a", "b"]})
        >>> corpus.filter("year > 2000 and shop in ['a', 'b']").to_list()
        ['new']
        """
        return self._pick(Filter.by(mask))

    def head(self, n: int = 5) -> Self:
        """Keep the first `n` documents.

        >>> lx.Corpus(["a", "b", "c"]).head(2).to_list()
        ['a', 'b']
        """
        return self._pick(Head.of(n=n))

    def sample(self, n: int, seed: int = 0) -> Self:
        """Keep `n` documents at random, in their order, or all if there are no more.

        >>> len(lx.sample().sample(10))
        10
        """
        return self._pick(Sample.of(n=n, seed=seed))

    def with_meta(self, /, **columns: Any) -> Self:
        """Add or replace metadata columns: sequences matched by position, or one value for all.

        >>> lx.Corpus(["a", "b"]).with_meta(stars=[1, 5], shop="north").meta
           stars   shop
        0      1  north
        1      5  north
        """
        return self._but(_documents=self._documents.with_columns(columns))

    def split(
        self,
        test: float = 0.2,
        *,
        stratify: Any = None,
        by: Any = None,
        time: Any = None,
        seed: int = 0,
    ) -> tuple[Self, Self]:
        """Give a part to train on, and about the share `test` to test on.

        The split is random and keeps identical texts together. `stratify` gives both parts the
        same mix of labels, `by` keeps groups whole, and `time` tests on the latest documents.

        >>> [part.to_list() for part in lx.Corpus(list("abcd")).split(0.25, time=[1, 9, 2, 3])]
        [['a', 'c', 'd'], ['b']]
        """
        from lexloom.objects.splitting import split_rows

        training, testing = split_rows(self, test, stratify, by, time, seed)
        return self._take(training, Split(0)), self._take(testing, Split(1))

    def save(self, path: PathLike, *, bundle: bool = False) -> None:
        super().save(path, bundle=bundle)
        if any(step.is_blind for step in self._recipe if isinstance(step, Pick)):
            warn(
                f"{path} may hold words of the documents that were left out, since their texts "
                "were not at hand. To keep those words out, filter the texts and make it again."
            )

    def _position(self, name: Any) -> int:
        """Find the document that stands in square brackets."""
        if isinstance(name, slice | list | pd.Series | np.ndarray):
            raise InputTypeError(
                "Square brackets take one document's name. For several, use filter(mask)."
            )
        try:
            return self._documents.position(name)
        except UnknownNameError:
            if isinstance(name, str) and name in self._documents.table.columns:
                message = f'No document is named {name!r}. For the column, use meta["{name}"].'
                raise UnknownNameError(message) from None
            raise

    def _inputs(self) -> tuple[str, ...]:
        return self._documents.files

    def _read_from(self, files: Iterable[str]) -> Self:
        return self._but(_documents=replace(self._documents, files=tuple(files)))

    def _index(self) -> pd.Index:
        """The names, as an index that users may rename."""
        return self._documents.index.copy()

    def _pick(self, step: Pick) -> Self:
        return self._take(step.apply(self._documents), step.record())

    def _take(self, rows: Array, step: Pick | None = None) -> Self:
        """Pick documents. A pick without a `step` is for use inside the library alone."""
        taken = self._but(_documents=self._documents.take(rows), **self._content_at(rows))
        if step is None:
            return taken._but(_recipe=self._recipe.then(Filter()))
        needs_texts = any(it.needs_texts for it in self._recipe)
        texts = taken._own_texts() if needs_texts else None
        is_blind = (needs_texts and texts is None) or self._lacks_own_terms()
        is_blind = is_blind and len(rows) < len(self) and not self._is_new
        step = replace(step, own=taken._own_terms(), texts=texts, is_blind=is_blind)
        return taken._but(_recipe=self._recipe.then(step))

    def _own_texts(self) -> Any:
        """Give the clean texts or ready tokens that the recipe learned from, if they are at hand."""
        return getattr(self, "_texts", None)

    def _lacks_own_terms(self) -> bool:
        """Tell whether the recipe has learned words that `_own_terms` cannot trace to documents."""
        return False

    def _own_terms(self) -> Any:
        """Give a `Pick` its `own`, if the recipe has learned terms from these documents."""

    def _content_at(self, rows: Array) -> dict[str, object]:
        """Give the attributes that hold the documents' content, cut down to `rows`."""
        raise NotImplementedError


def _shortened(value: object) -> object:
    """Fit users' text on one line, with control characters shown and not obeyed."""
    if not isinstance(value, str):
        return value
    line = visible(" ".join(value[:400].split()))
    return line if len(line) <= 60 else f"{line[:59]}…"
