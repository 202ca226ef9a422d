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
from lexloom.core.messages.errors import InputError
from lexloom.core.messages.options import flag
from lexloom.core.sparse.csr import Rows
from lexloom.learn.committee import (
    Member,
    Task,
    Validation,
    calibrate_member,
    fit_members,
    weigh_members,
)
from lexloom.learn.folds import numbered, units_of
from lexloom.objects.collection import Collection, Result
from lexloom.objects.comparable import Comparable
from lexloom.objects.corpus import Corpus
from lexloom.objects.matrix import TermMatrix
from lexloom.objects.splitting import sources_of
from lexloom.objects.tokens import Tokens
from lexloom.recipe.base import Recipe
from lexloom.recipe.blocks import Block, Blocks
from lexloom.recipe.document_steps import Filter
from lexloom.recipe.token_steps import Tokenize
from lexloom.supervised import candidates
from lexloom.supervised.labels import as_classes, as_numbers, labelled

Part = tuple[Block, Any]
"""A fitted block, and the counts or vectors of the training documents."""


@dataclass(frozen=True)
class Trainer:
    """What the user asked for. `auto` has no members until it has chosen."""

    kind: type[Result]
    """The class of the model that is made."""
    name: str
    members: tuple[Member, ...]
    regression: bool
    balanced: bool

    @classmethod
    def checked(
        cls, kind: type[Result], name: str, regression: bool, balanced: bool, settings: Any
    ) -> Trainer:
        regression, balanced = flag("regression", regression), flag("balanced", balanced)
        if regression and balanced:
            raise InputError("A regression has no classes to balance. Leave out one of the two.")
        member = candidates.named_member(name, regression, settings)
        return cls(kind, name, (member,) if member else (), regression, balanced)

    def prepared(self, data: Any) -> Any:
        """Give a `Corpus` or a `Comparable`."""
        if isinstance(data, Tokens):
            counts = data.count()
            return counts if self.name == "nb" else counts.tfidf(tf=candidates.TFIDF.tf)
        return data if isinstance(data, Comparable) else Corpus(data)

    def examples(self, data: Any, labels: Any) -> tuple[Any, Array, pd.Index | None]:
        """Give the documents that have a label, their targets, and the classes."""
        if not len(data):
            raise InputError("There are no documents to learn from.")
        rows, given = labelled(data._documents, labels)
        data = data if len(rows) == len(data) else data._take(rows, Filter())
        return (data, as_numbers(given), None) if self.regression else (data, *as_classes(given))

    def fit(self, data: Any, targets: Array, classes: pd.Index | None) -> Any:
        if isinstance(data, Comparable):
            block = self.block_of(data._but(_recipe=data.recipe.without_excluded()))
            fitted = [(block, block.known(content_of(data)))]
            return self.fit_features(fitted, data, targets, classes)
        start = (*data.recipe.replayed, Tokenize(language=data.language))
        tokens = start[-1].apply(data._texts)
        if self.members:
            plain = candidates.plain_blocks(start, self.name).fit(tokens)
            return self.fit_features(plain, data, targets, classes)
        count = 0 if classes is None else len(classes)
        blocks = candidates.automatic_blocks(start, tokens, count)
        tried = candidates.for_texts(blocks, count)
        return self.fit_features(blocks.fit(tokens), data, targets, classes, tried)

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
        parts = [part for part in fitted if part]
        wanted = tried or self.members
        members = _on_blocks(wanted, [bool(part) for part in fitted])
        if not parts or (wanted and not members):
            raise InputError("The texts have no terms to learn from. Check the text column.")
        task = _task(parts, source, targets, 0 if classes is None else len(classes))
        validation = self._validate(task, members)
        shared = {
            **self._learn(task, parts, validation, source),
            "_name": self.name,
            "_choice": _described(validation, [block.name for block, _ in parts]),
            "_examples": len(targets),
            "_files": source._inputs(),
        }
        if classes is None:
            mean, lowest, highest = map(float, (targets.mean(), targets.min(), targets.max()))
            return self.kind._assemble(**shared, _mean=mean, _lowest=lowest, _highest=highest)
        return self.kind._assemble(
            **shared,
            _classes=classes,
            _sizes=np.bincount(targets).astype(np.int64),
            _calibration=validation.calibration,
            _is_balanced=self.balanced,
        )

    def _validate(self, task: Task, members: Sequence[Member]) -> Validation:
        if self.name != "auto":
            return calibrate_member(task, members[0])
        if not members:
            members = candidates.for_rows(task.features(None)[0], task.classes, task.is_dense)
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


def content_of(data: Comparable) -> Any:
    """Give the counts of a term matrix, or the vectors of document vectors."""
    return data._counts if isinstance(data, TermMatrix) else data._embedded  # type: ignore[attr-defined]


def _task(parts: Sequence[Part], source: Collection, targets: Array, classes: int) -> Task:
    block, first = parts[0]
    rows = first.rows if block.count else block.rows(first)
    copies = equal_rows(rows.with_values(rows.values.astype(np.float64)))
    copies = numbered(np.where(lengths_of(rows.offsets) > 0, copies, -1))
    strata = targets if classes else np.zeros_like(copies)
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
