"""What classifiers and regressors have in common."""

from collections.abc import Callable, Iterable
from functools import cached_property, partial
from typing import Any, Self

import numpy as np
import pandas as pd

from lexloom.compare.spaces import neighbour_table
from lexloom.core.compute.arrays import Array, check_vector
from lexloom.core.messages.errors import InputError, InputTypeError, warn
from lexloom.core.messages.options import whole_number
from lexloom.core.messages.wording import counted
from lexloom.core.metadata.documents import Documents
from lexloom.core.savable import require
from lexloom.core.sparse.csr import Counts, Rows
from lexloom.core.text.expansion import tally
from lexloom.core.text.inputs import Texts
from lexloom.core.text.phrases import spelled
from lexloom.core.text.strings import Strings
from lexloom.language.shapes import is_word
from lexloom.learn.committee import Member
from lexloom.learn.linear import outputs_for
from lexloom.learn.products import product
from lexloom.learn.voting import Voters
from lexloom.objects.collection import Collection, Result
from lexloom.objects.comparable import Comparable
from lexloom.objects.corpus import Corpus
from lexloom.objects.document_vectors import DocumentVectors
from lexloom.objects.matrix import TermMatrix
from lexloom.objects.replay import Streamed, check_language, replay
from lexloom.objects.tokens import Tokens
from lexloom.recipe.base import Recipe
from lexloom.recipe.blocks import Block, Blocks
from lexloom.recipe.short_route import one_short_text
from lexloom.recipe.token_steps import CharNgrams
from lexloom.supervised.explanations import explanation, strongest_terms
from lexloom.supervised.trainer import Trainer, content_of

_ONE = Documents(1)


class Model(Result):
    """Recipes for features, and weights for them or training documents to compare with."""

    _name: str
    _blocks: Blocks
    _members: tuple[Member, ...]
    _choice: pd.DataFrame
    _weights: tuple[Array, ...]
    """For each block, its columns by the outputs."""
    _biases: Array
    _voters: Voters | None
    _voter_names: pd.Index | None
    _examples: int
    _files: tuple[str, ...] = ()

    unsaved = ("_files",)

    @property
    def recipes(self) -> dict[str, Recipe]:
        """The steps that make each block of features."""
        return {block.name: block.recipe for block in self._blocks.parts}

    @property
    def choice(self) -> pd.DataFrame:
        """The models that were tried, with the `share` that each has in the answers.

        Their `validation` scores served to choose. For a fair estimate, use `evaluate`.
        """
        return self._choice.copy()

    def retrain(self, data: Any, labels: Any) -> Self:
        """Learn from other documents alone, with the features and settings of this model."""
        if isinstance(data, Comparable):
            raise InputTypeError(
                "retrain() learns the terms anew, so it needs texts, not a matrix."
            )
        is_balanced = getattr(self, "_is_balanced", False)
        separator = getattr(self, "_separator", "")
        name = self._name if self._examples else self._members[0].kind
        trainer = Trainer(name, self._members, not self._class_count, is_balanced, None, separator)
        trainer, data, targets, classes = trainer.examples(self._kept(data), labels)
        check_language((block.steps[-1] for block in self._blocks.parts), data)
        fitted = self._blocks.fit(replay(self._blocks.start, data)[0])
        return trainer.fit_features(fitted, data, targets, classes)  # type: ignore[no-any-return]

    def neighbours(self, texts: Texts) -> pd.DataFrame:
        """List the training documents that decide the answers of a `knn` model."""
        if self._voters is None or self._voter_names is None:
            raise InputError('Only model="knn" has neighbours. Use explain() for this one.')
        (data,), documents = self._features(texts)
        best = self._voters.nearest(self._blocks.parts[0].rows(data))
        table = neighbour_table(best, documents.index, self._voter_names)
        return table.assign(label=self._labels_of(self._voters.targets[best.columns]))

    @property
    def _class_count(self) -> int:
        return 0

    @property
    def _output_count(self) -> int:
        return outputs_for(self._class_count)

    def _labels_of(self, targets: Array) -> Array:
        return targets

    def _features(self, texts: Texts) -> tuple[list[Any], Documents]:
        """Give each block's counts or vectors."""
        blocks = self._blocks
        if (text := one_short_text(texts)) is not None and (counts := blocks.apply_to_one(text)):
            return counts, _ONE
        if isinstance(texts, Comparable):
            return [blocks.parts[0].known(content_of(self._as_trained(texts)))], texts._documents
        check_language((block.steps[-1] for block in blocks.parts), texts)
        started, documents = replay(blocks.start, texts)
        return blocks.apply(started), documents

    def _kept(self, texts: Texts) -> Any:
        """Give texts as a collection, which can be read twice and has metadata."""
        if isinstance(texts, Collection | Streamed):
            return texts
        return Tokens.from_lists(texts) if self._blocks.takes == "lists" else Corpus(texts)

    def _as_trained(self, given: Comparable) -> Comparable:
        first, *others = self._blocks.parts
        kind = TermMatrix if first.count else DocumentVectors
        if others or not isinstance(given, kind):
            raise InputTypeError(f"This model needs texts, not a {type(given).__name__}.")
        return kind._assemble(_recipe=first.recipe)._comparable(given)

    def _outputs(self, texts: Texts, *, with_meta: bool = False) -> tuple[Array, Array, Documents]:
        """Give the raw outputs, whether each document has a known term, and the documents."""
        (outputs, known), documents = self._each(texts, self._outputs_of, with_meta)
        return outputs, known, documents

    def _each(
        self, texts: Texts, make: Callable[[list[Any]], tuple[Array, ...]], with_meta: bool
    ) -> tuple[tuple[Array, ...], Documents]:
        """Give the arrays that `make` gives for the texts' features, a batch at a time for a scan."""
        if not isinstance(texts, Streamed):
            data, documents = self._features(texts)
            return make(data), documents
        of_batch = partial(self._of_batch, make)
        parts, documents = texts._gathered("Predicting", of_batch, with_meta=with_meta)
        return tuple(
            map(np.concatenate, zip(*(parts or [of_batch([])]), strict=True), strict=True)
        ), documents

    def _of_batch(self, make: Callable[[list[Any]], tuple[Array, ...]], texts: Texts) -> Any:
        return make(self._features(texts)[0])

    def _outputs_of(self, data: list[Any]) -> tuple[Array, Array]:
        outputs, known = self._biases, np.zeros(1, bool)
        for place, (block, own) in enumerate(zip(self._blocks.parts, data, strict=True)):
            rows = block.rows(own)
            outputs = outputs + (
                self._voters.outputs(rows) if self._voters else product(rows, self._weights[place])
            )
            if block in self._whole_terms:
                is_counted = isinstance(own, Counts)
                known = known | (self._has_word(place, rows) if is_counted else own.coverage > 0)
        return outputs, known

    def _has_word(self, place: int, rows: Rows) -> Array:
        """Mark the rows with a known term that is more than punctuation."""
        worded = self._worded[place]
        if len(rows) == 1:
            return np.array([worded[rows.columns].any()])
        return tally(rows.columns, rows.offsets, worded) > 0

    @cached_property
    def _worded(self) -> dict[int, Array]:
        terms = {n: block.count.terms for n, block in enumerate(self._blocks.parts) if block.count}
        marks = {place: is_word(spelled(own)) for place, own in terms.items()}
        return {place: own if own.any() else ~own for place, own in marks.items()}

    @cached_property
    def _whole_terms(self) -> list[Block]:
        """The blocks of words and phrases, or else all. Nearly any text has known characters."""
        parts = self._blocks.parts
        return [block for block in parts if not block.recipe.find(CharNgrams)] or list(parts)

    def _warn_of_unknown(self, known: Array) -> None:
        if not known.all():
            warn(
                f"No known term is in {counted(int((~known).sum()), 'text')} of {len(known):,}, "
                "so the answer there is a guess. The known column of predictions() marks them."
            )

    def _one(self, text: Texts) -> list[Any]:
        data, documents = self._features(text)
        if documents.count != 1:
            raise InputError(f"explain() takes one text, not {documents.count:,}.")
        return data

    def _explanation(self, text: Texts, data: list[Any], contrast: Array, k: int) -> pd.DataFrame:
        blocks = zip(self._blocks.parts, self._weights, strict=True)
        return explanation(text, data, blocks, contrast, whole_number("k", k))

    def _top_terms(self, contrast: Array, k: int) -> pd.Series:
        blocks = zip(self._blocks.parts, self._weights, strict=False)
        worded = [own for own in blocks if own[0].count and own[0] in self._whole_terms]
        if not worded:
            raise InputError("This model has no weights for terms. Use explain() on a text.")
        return strongest_terms(worded, contrast, k)

    def _inputs(self) -> tuple[str, ...]:
        return self._files

    def _read_from(self, files: Iterable[str]) -> Self:
        return self._but(_files=tuple(files))

    def _preview(self) -> pd.DataFrame:
        return self._choice.round(3)

    def _validate(self) -> None:
        parts, outputs = self._blocks.parts, self._output_count
        check_vector(self._biases, np.float64, outputs)
        require(np.isfinite(self._biases).all() and self._members)
        require(all(len(member.mix) == len(parts) for member in self._members))
        if self._voters:
            require(len(parts) == 1 and self._voters.rows.width == parts[0].width)
            require(self._voters.classes == self._class_count)
            require(self._voters.is_dense == (parts[0].count is None))
            require(
                self._voter_names is not None and len(self._voter_names) == len(self._voters.rows)
            )
            return
        for block, weights in zip(parts, self._weights, strict=True):
            require(weights.dtype == np.float32 and weights.shape == (block.width, outputs))
            require(np.isfinite(weights).all())


def texts_of(data: Any, rows: Array) -> Strings | None:
    """Give some of the texts that an object still has."""
    texts = getattr(data, "_texts", None)
    return texts.take(rows) if isinstance(texts, Strings) else None
