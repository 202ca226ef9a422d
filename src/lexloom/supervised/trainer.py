"""The way from documents and their targets to a model: features, validation, the final fit."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import compress
from typing import Any

import numpy as np
import pandas as pd

from lexloom.compare.duplicates import equal_rows
from lexloom.core.compute.arrays import Array, lengths_of
from lexloom.core.messages.errors import InputError, InputTypeError
from lexloom.core.messages.options import flag
from lexloom.core.messages.spelling import option
from lexloom.core.savable import SAVED_TYPES
from lexloom.core.sparse.csr import Rows
from lexloom.learn.calibration import best_cutoff
from lexloom.learn.committee import (
    Member,
    Task,
    Validation,
    calibrate_member,
    fit_members,
    weigh_members,
)
from lexloom.learn.folds import numbered, strata_of, units_of
from lexloom.objects.collection import Collection
from lexloom.objects.comparable import Comparable
from lexloom.objects.corpus import Corpus
from lexloom.objects.encoders import BaseEncoder
from lexloom.objects.matrix import TermMatrix
from lexloom.objects.splitting import sources_of
from lexloom.objects.tokens import Tokens
from lexloom.recipe.base import Recipe
from lexloom.recipe.blocks import Block, Blocks
from lexloom.recipe.document_steps import Filter
from lexloom.recipe.token_steps import Tokenize
from lexloom.supervised import candidates
from lexloom.supervised.familiarity import centroids_of
from lexloom.supervised.label_lists import as_lists, separator_in
from lexloom.supervised.labels import as_classes, as_marks, as_numbers, labelled

Part = tuple[Block, Any]
"""A fitted block, and the counts or vectors of the training documents."""


@dataclass(frozen=True)
class Trainer:
    """What the user asked for. `auto` has no members until it has chosen."""

    name: str
    members: tuple[Member, ...]
    regression: bool
    balanced: bool
    vectors: BaseEncoder | bool | None = None
    """An encoder for one more block; `False` for none, and `None` to leave it to `auto`."""
    separator: str | None = None
    """What parts several labels in a cell. It is `None` until the labels have been seen."""

    @classmethod
    def checked(
        cls,
        name: str,
        regression: bool,
        balanced: bool,
        vectors: Any,
        separator: Any,
        settings: Any,
    ) -> Trainer:
        regression, balanced = flag("regression", regression), flag("balanced", balanced)
        if regression and balanced:
            raise InputError("A regression has no classes to balance. Leave out one of the two.")
        if not (vectors is False or isinstance(vectors, BaseEncoder | None)):
            raise InputTypeError(
                "vectors must be an encoder, such as lx.Encoder.load(), or False. To learn from "
                "finished DocumentVectors, pass them in place of the texts."
            )
        if not isinstance(separator, str | None):
            raise InputTypeError(f'separator must be a text such as ";", not {separator!r}.')
        member = candidates.named_member(name, regression, settings)
        return cls(name, (member,) if member else (), regression, balanced, vectors, separator)

    def prepared(self, data: Any) -> Any:
        """Give a `Corpus` or a `Comparable`."""
        if isinstance(self.vectors, BaseEncoder) and isinstance(data, Tokens | Comparable):
            raise InputTypeError(f"An encoder needs the texts, not {type(data).__name__}.")
        if isinstance(data, Tokens):
            counts = data.count()
            return counts if self.name == "nb" else counts.tfidf(tf=candidates.TFIDF.tf)
        return data if isinstance(data, Comparable) else Corpus(data)

    def examples(self, data: Any, labels: Any) -> tuple[Trainer, Any, Array, pd.Index | None]:
        """Give the trainer with its separator, the labelled documents, their targets and the classes."""
        if not len(data):
            raise InputError("There are no documents to learn from.")
        rows, given = labelled(data._documents, labels)
        data = data if len(rows) == len(data) else data._take(rows, Filter())
        if self.regression:
            return self, data, as_numbers(given), None
        separator = separator_in(given) if self.separator is None else self.separator
        if (lists := as_lists(given, separator)) is None:
            return replace(self, separator=""), data, *as_classes(given)
        if self.balanced or self.name == "knn":
            wrong = option("balanced", True) if self.balanced else option("model", '"knn"')
            raise InputError(wrong + " is for one label a text, and these have several.")
        return replace(self, separator=separator), data, *as_marks(lists)

    def fit(self, data: Any, targets: Array, classes: pd.Index | None) -> Any:
        if isinstance(data, Comparable):
            block = self.block_of(data._but(_recipe=data.recipe.without_excluded()))
            fitted = [(block, block.known(content_of(data)))]
            return self.fit_features(fitted, data, targets, classes)
        cleaning, count = data.recipe.replayed, 0 if classes is None else len(classes)
        start = (*cleaning, Tokenize.for_language(data.language))
        tokens, added = start[-1].apply(data._texts), None
        if isinstance(self.vectors, BaseEncoder):
            self.vectors._check_language(data)
            added = candidates.vector_block(self.vectors, cleaning, data.language)
        elif self.vectors is None and not self.members and not data._other_language:
            added = candidates.pretrained_block(cleaning, tokens, count)
        more = (added,) if added else ()
        if self.members:
            words = candidates.plain_blocks(start, self.name).parts
            blocks = Blocks(more if more and self.name == "knn" else words + more)
            tried = [replace(self.members[0], mix=(1.0,) * len(blocks.parts))]
        else:
            blocks = Blocks(candidates.automatic_blocks(start, tokens, count).parts + more)
            blocks, tried = candidates.for_texts(blocks, targets, count)
        fitted_blocks = blocks.fit(tokens if blocks.start == start else blocks.started(data._texts))
        return self.fit_features(fitted_blocks, data, targets, classes, tried)

    def block_of(self, data: Comparable) -> Block:
        """Describe a user's own features. `auto` weighs raw counts."""
        block = Block("given", Recipe(tuple(data.recipe.replayed)))
        if self.members or block.weighting or not block.count:
            return block
        return Block(block.name, block.recipe.then(candidates.TFIDF.fit(content_of(data))))

    def fit_features(
        self,
        fitted: Sequence[Part | None],
        source: Collection,
        targets: Array,
        classes: pd.Index | None,
        tried: Sequence[Member] = (),
    ) -> Any:
        """Fit on blocks and their counts or vectors."""
        fitted = [
            part if part and (part[0].count or part[1].matrix.any()) else None for part in fitted
        ]
        parts = [part for part in fitted if part]
        wanted = tried or self.members
        members = _on_blocks(wanted, [bool(part) for part in fitted])
        if not parts or (wanted and not members):
            raise InputError("The texts have no terms to learn from. Check the text column.")
        if self.name == "auto":
            parts = [(block.standardized(data), data) for block, data in parts]
        task = _task(parts, source, targets, 0 if classes is None else len(classes))
        validation = self._validate(task, members)
        learned = self._learn(task, parts, validation, source)
        shared = {
            **learned,
            "_name": self.name,
            "_choice": _described(validation, [block.name for block, _ in parts]),
            "_examples": len(targets),
            "_files": source._inputs(),
        }
        if classes is None:
            mean, lowest, highest = map(float, (targets.mean(), targets.min(), targets.max()))
            return _model("Regressor", **shared, _mean=mean, _lowest=lowest, _highest=highest)
        kept = [part for part in parts if part[0] in learned["_blocks"].parts]
        shared |= {
            "_classes": classes,
            "_sizes": np.bincount(targets) if targets.ndim == 1 else targets.sum(axis=0),
            "_calibration": validation.calibration,
            "_is_balanced": self.balanced,
            "_held_out": validation.held_out,
            "_centroids": centroids_of(kept, task),
        }
        if targets.ndim == 1:
            return _model("Classifier", **shared)
        assert validation.held_out
        return _model(
            "MultiLabelClassifier",
            **shared,
            _cutoff=best_cutoff(validation.held_out.logits, validation.held_out.targets),
            _always_labels=bool(targets.any(axis=1).all()),
            _separator=self.separator or "",
        )

    def _validate(self, task: Task, members: Sequence[Member]) -> Validation:
        is_multilabel = task.targets.ndim == 2
        if self.name != "auto" and not is_multilabel:
            return calibrate_member(task, members[0])
        if not members:
            rows = task.features(None)[0]
            members = candidates.for_rows(rows, task.classes, task.is_dense, is_multilabel)
        return weigh_members(task, members, keep_shares=bool(self.members))

    def _learn(
        self, task: Task, parts: Sequence[Part], validation: Validation, source: Collection
    ) -> dict[str, Any]:
        """Fit the members that have a share on all documents, and keep only the blocks they use."""
        members = [member for member in validation.members if member.factor]
        used = np.any([member.mix for member in members], axis=0).tolist()
        parts, members = list(compress(parts, used)), _on_blocks(members, used)
        task = replace(task, features=partial(_rows_of, parts))
        weights: list[Array] = []
        voters, biases = None, np.zeros(1)
        if self.name == "knn":
            voters = task.voters(task.features(None)[0], np.arange(len(source)), members[0].setting)
        else:
            weights, biases = fit_members(task, members, stops_early=self.name == "auto")
        return {
            "_blocks": Blocks(tuple(block for block, _ in parts)),
            "_members": tuple(members),
            "_weights": tuple(weights),
            "_biases": validation.biases + biases,
            "_voters": voters,
            "_voter_names": source._index() if voters else None,
        }


def _model(kind: str, **attributes: Any) -> Any:
    """Build a model by its saved name, since models in turn train through this module."""
    return SAVED_TYPES[kind]._assemble(**attributes)


def content_of(data: Comparable) -> Any:
    """Give the counts of a term matrix, or the vectors of document vectors."""
    return data._counts if isinstance(data, TermMatrix) else data._embedded  # type: ignore[attr-defined]


def _task(parts: Sequence[Part], source: Collection, targets: Array, classes: int) -> Task:
    block, first = parts[0]
    rows = first.rows if block.count else block.rows(first)
    copies = equal_rows(rows.with_values(rows.values.astype(np.float64)))
    copies = numbered(np.where(lengths_of(rows.offsets) > 0, copies, -1))
    strata = strata_of(targets, classes)
    units, _ = units_of(sources_of(source, strata), copies, strata)
    return Task(partial(_rows_of, parts), targets, classes, units, copies, block.count is None)


def _on_blocks(members: Sequence[Member], kept: Sequence[bool]) -> list[Member]:
    """Give the members as they are once only some blocks are left."""
    cut = (replace(member, mix=tuple(compress(member.mix, kept))) for member in members)
    return [member for member in cut if any(member.mix)]


def _rows_of(parts: Sequence[Part], held: Array | None) -> list[Rows]:
    return [block.rows(data, held) for block, data in parts]


def _described(validation: Validation, names: Sequence[str]) -> pd.DataFrame:
    rows = [
        (
            member.kind,
            candidates.setting_of(member),
            ", ".join(compress(names, member.mix)),
            mark,
            member.share,
        )
        for member, mark in zip(validation.members, validation.marks, strict=True)
    ]
    table = pd.DataFrame(rows, columns=["model", "setting", "features", "validation", "share"])
    return table.dropna(axis=1)
