"""Several recipes for the same texts. What they have in common is done once."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from lexloom.compare.dense import unit_vectors
from lexloom.core.compute.arrays import Array, check_vector
from lexloom.core.savable import Savable, require
from lexloom.core.sparse.csr import Counts, Rows
from lexloom.core.text.phrases import spelled
from lexloom.features.merging import in_columns
from lexloom.features.phrase_tree import PhraseTree
from lexloom.learn.products import dense_rows
from lexloom.recipe.base import AnyStep, Recipe
from lexloom.recipe.encoding import Embedded, Encode
from lexloom.recipe.matrix_steps import Count, NoTermsError, Weighting
from lexloom.recipe.token_steps import Ngrams


@dataclass(frozen=True, eq=False)
class Block(Savable, saved_as="Block"):
    """A named recipe that ends in counts, weights or vectors."""

    name: str
    recipe: Recipe
    centre: Array | None = None
    spread: float = 1.0
    """What vectors of length 1 are divided by, once `centre` is taken from them."""

    @cached_property
    def count(self) -> Count | None:
        """The step that knows the terms, unless these are vectors."""
        return self.recipe.find(Count)

    @cached_property
    def weighting(self) -> Weighting | None:
        """The step after counting, if there is one."""
        return self.recipe.find(Weighting)

    @cached_property
    def steps(self) -> tuple[AnyStep, ...]:
        """The steps before weighting."""
        return self.recipe.steps[:-1] if self.weighting else self.recipe.steps

    @property
    def width(self) -> int:
        """The number of columns."""
        last = self.steps[-1]
        return last.width if isinstance(last, Encode) else len(last.terms)  # type: ignore[attr-defined]

    def run(self, step: AnyStep, data: Any) -> Any:
        """Apply one of the steps. N-grams that are only counted are never made."""
        last = self.steps[-1]
        if not isinstance(last, Count) or not isinstance(joining := self.steps[-2], Ngrams):
            return step.apply(data)
        if step is not last:
            return data if step is joining else step.apply(data)
        settings = (joining.low, joining.high, joining.across_gaps)
        assert self.count
        counts = self._phrases.count(data, *settings, self.count.binary)
        return last.apply(joining.apply(data)) if counts is None else counts

    @cached_property
    def _phrases(self) -> PhraseTree:
        assert self.count
        return PhraseTree(spelled(self.count.terms))

    def known(self, data: Any) -> Any:
        """Leave out of a user's counts the columns whose terms this block has forgotten."""
        if not self.count or self.count.has_term.all():
            return data
        places = np.where(self.count.has_term, np.arange(self.width, dtype=np.int32), -1)
        return in_columns(data, places, self.width)

    def rows(self, data: Counts | Embedded, held: Array | None = None) -> Rows:
        """Give what a model reads. The weights learn nothing from the `held` documents."""
        if isinstance(data, Embedded):
            rows = unit_vectors(data.matrix)
            if self.centre is not None:
                rows = (rows - self.centre) * rows.any(axis=1, keepdims=True) / self.spread
            return dense_rows(rows)
        if not self.weighting:
            return data.rows
        return (self.weighting if held is None else self._without(data, held)).apply(data)

    def standardized(self, data: Counts | Embedded) -> Block:
        """Learn to scale vectors alike for any encoder: those of some differ only slightly."""
        if not isinstance(data, Embedded) or not data.matrix.any():
            return self
        rows = unit_vectors(data.matrix[data.matrix.any(axis=1)])
        centre = rows.mean(axis=0, dtype=np.float64).astype(np.float32)
        return replace(self, centre=centre, spread=max(1 - float(centre @ centre), 1e-3) ** 0.5)

    def _without(self, counts: Counts, held: Array) -> Weighting:
        assert self.weighting
        assert self.count
        lengths = np.delete(counts.lengths, held)
        frequency = counts.frequency - counts.take(held).frequency
        step = self.weighting.fit_totals(len(lengths), frequency, int(lengths.sum()))
        step.idf_values[frequency < (self.count.min_docs or 1)] = 0
        return step

    def _validate(self) -> None:
        require(len(self.recipe) == len(self.recipe.replayed) > 0)
        require(self.steps[0].takes in ("texts", "lists"))
        require(isinstance(self.steps[-1], Count | Encode))
        require(self.spread > 0)
        if self.centre is not None:
            check_vector(self.centre, np.float32, self.width)
        if self.weighting:
            self.weighting.check_width(self.width)


@dataclass(frozen=True, eq=False)
class Blocks(Savable, saved_as="Blocks"):
    """The features of a model. All begin with the same cleaning."""

    parts: tuple[Block, ...]

    @cached_property
    def start(self) -> tuple[AnyStep, ...]:
        """The steps that clean, and that tokenize if all blocks do that alike. It may be empty."""
        steps = self.parts[0].steps
        cleaning = sum(step.gives == "texts" for step in steps)
        are_alike = all(block.steps[cleaning] == steps[cleaning] for block in self.parts[1:])
        return steps[: cleaning + (are_alike and steps[cleaning].gives == "tokens")]

    @property
    def takes(self) -> str:
        """What the first step takes: "texts" or "lists"."""
        return self.parts[0].steps[0].takes

    def started(self, cleaned: Any) -> Any:
        """Do the rest of `start` on what a result was made from: cleaned texts, or ready tokens."""
        is_due = self.start and (self.start[-1].takes, self.start[-1].gives) == ("texts", "tokens")
        return self.start[-1].apply(cleaned) if is_due else cleaned

    @cached_property
    def _forks(self) -> list[tuple[int, int]]:
        """For each block, an earlier one and the number of first steps that the two share."""
        forks = [(0, len(self.start))]
        for place, block in enumerate(self.parts[1:], 1):
            depths = [_shared(block.steps, other.steps) for other in self.parts[:place]]
            forks.append((depths.index(max(depths)), max(depths)))
        return forks

    def apply(self, started: Any) -> list[Any]:
        """Give each block's counts or vectors, from what `start` gives."""
        return self._through(started, Block.run)

    def apply_to_one(self, text: str) -> list[Counts] | None:
        """Do as `start` and `apply` for one short text, if every step can."""
        tokens = self.start[0].apply_to_one(text) if len(self.start) == 1 else None
        counts = self._through(tokens, lambda _, step, data: data and step.apply_to_one(data))
        return counts if all(counts) else None

    def _through(self, started: Any, run: Callable[[Block, AnyStep, Any], Any]) -> list[Any]:
        trails: list[list[Any]] = []
        for block, (origin, depth) in zip(self.parts, self._forks, strict=True):
            trail = trails[origin][:depth] if trails else [started] * depth
            for step in block.steps[depth:]:
                trail.append(run(block, step, trail[-1] if trail else started))
            trails.append(trail)
        return [trail[-1] for trail in trails]

    def fit(self, started: Any) -> list[tuple[Block, Any] | None]:
        """Learn each block anew, and give it with its counts or vectors. One without terms is `None`."""
        trails: list[list[tuple[AnyStep, Any]]] = []
        fitted: list[tuple[Block, Any] | None] = []
        for block, (origin, depth) in zip(self.parts, self._forks, strict=True):
            trail = trails[origin][:depth] if trails else [(step, started) for step in self.start]
            trails.append(trail)
            try:
                for step in block.steps[len(trail) :]:
                    trail.append(step.fit_apply(trail[-1][1] if trail else started))
            except NoTermsError:
                fitted.append(None)
                continue
            data: Any = trail[-1][1]
            steps = [step for step, _ in trail]
            steps += [block.weighting.fit(data)] if block.weighting else []
            fitted.append((Block(block.name, Recipe(tuple(steps))), data))
        return fitted

    def _validate(self) -> None:
        require(self.parts and all(depth >= len(self.start) for _, depth in self._forks))


def _shared(steps: Sequence[AnyStep], others: Sequence[AnyStep]) -> int:
    same = 0
    while same < min(len(steps), len(others)) and steps[same] == others[same]:
        same += 1
    return same
