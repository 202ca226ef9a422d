"""What everything that turns texts into vectors can do."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any, Self

import pandas as pd

from lexloom.annotate.languages import other_language
from lexloom.core.compute.arrays import Array
from lexloom.core.messages.errors import InputTypeError
from lexloom.core.messages.wording import counted
from lexloom.core.text.inputs import Texts
from lexloom.core.text.strings import Strings
from lexloom.objects.collection import Result
from lexloom.objects.document_vectors import DocumentVectors
from lexloom.objects.replay import Streamed, TextSource, replay
from lexloom.recipe.base import AnyStep, Recipe
from lexloom.recipe.encoding import AnyEncode


class BaseEncoder(Result):
    """Anything from texts to rows. One that reads whole texts gives only its `_step`."""

    _files: tuple[str, ...] = ()

    unsaved = ("_files",)

    def embed(self, texts: Texts, *, weights: str = "mean") -> DocumentVectors:
        """Give each document a vector. Word vectors are averaged: plainly, or by "tfidf" or "sif".

        Texts are prepared as those were that the vectors were trained on. `Tokens` are taken as
        they are, but stems count as the words that they came from.
        """
        if isinstance(texts, Streamed):
            self._check_language(texts)
            recipe = self.embed(texts._empty, weights=weights).recipe
            return texts._embedded(recipe, is_fitted=False)  # type: ignore[no-any-return]
        step = self._step.weighted(weights)
        done, language = [], "en"
        if isinstance(texts, TextSource):
            done, language = texts.recipe.replayed, texts._language  # type: ignore[attr-defined]
        if done and done[-1].gives == "tokens":
            tokens = self._fitting(texts)
            data, documents, recipe = tokens._stream, tokens._documents, tokens.recipe
            source = tokens._texts
        else:
            cleaning = [it for it in done if it.gives == "texts"]
            recipe = Recipe(tuple(self._preparation(cleaning, language)))
            data, documents = replay(recipe.steps, texts)
            if done == cleaning == list(recipe.steps[: len(done)]) and isinstance(
                texts, TextSource
            ):
                recipe = texts.recipe.then(*recipe.steps[len(done) :])  # With its picks and cuts.
            source = data if step.takes == "texts" else data.source.texts
        self._check_language(texts if isinstance(texts, TextSource) else source)
        step, embedded = step.fit_apply(data)
        documents = replace(documents, files=documents.files + self._files)
        return DocumentVectors._assemble(
            _embedded=embedded,
            _documents=documents,
            _recipe=recipe.then(step),
            _texts=source,
            _language=language,
        )

    @property
    def _step(self) -> AnyEncode:
        """The step that does the work, and that results keep in their recipes."""
        raise NotImplementedError

    def _check_language(self, texts: Any) -> None:
        """Refuse texts that are said to be in a language that the model does not suit, or clearly are."""
        step, found = self._step, None
        if step.only_language == "en":
            found = (
                other_language(texts)
                if isinstance(texts, Strings)
                else getattr(texts, "_other_language", None)
            )
        step.check_language(found or getattr(texts, "_language", "en"))

    def _preparation(self, cleaning: list[AnyStep], language: str) -> list[AnyStep]:
        """Give all the steps from raw text to what `_step` takes, a corpus's own cleaning first."""
        return cleaning

    def _fitting(self, tokens: Any) -> Any:
        """Give a user's `Tokens` as `_step` takes them."""
        raise InputTypeError(
            "This encoder reads whole texts, not tokens. Leave out the steps that cut them."
        )

    def _look_up(self, words: Iterable[str]) -> tuple[Array, Array]:
        """Give the vectors of single words, and mark those that have one."""
        embedded = self.embed(list(words))._embedded
        return embedded.matrix, embedded.coverage > 0

    def _first_words(self, count: int) -> list[str]:
        """List some common words of its own, if it has any."""
        return []

    def _headline(self) -> str:
        return f"{type(self).__name__} in {counted(self._step.width, 'dimension')}: {self._step}"

    def _preview(self) -> pd.DataFrame:
        return pd.DataFrame()

    def _inputs(self) -> tuple[str, ...]:
        return self._files

    def _read_from(self, files: Iterable[str]) -> Self:
        return self._but(_files=tuple(files))
