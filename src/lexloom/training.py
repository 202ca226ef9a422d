"""From labelled documents to a model, and to a fair estimate of its quality."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from lexloom import choosing
from lexloom.classifier import Classifier
from lexloom.collection import Collection
from lexloom.comparable import Comparable
from lexloom.compare.duplicates import equal_rows
from lexloom.core import progress
from lexloom.core.arrays import Array, lengths_of
from lexloom.core.errors import InputError, InputTypeError, warn
from lexloom.core.groups import find_groups
from lexloom.core.options import flag, whole_number
from lexloom.core.stream import Stream
from lexloom.corpus import Corpus
from lexloom.evaluation import Evaluation, RegressionEvaluation
from lexloom.labels import as_classes, as_numbers, labelled
from lexloom.learn.calibration import Calibration
from lexloom.learn.committee import Member, Task, calibration_of, fit_members, weigh_members
from lexloom.learn.folds import deal, numbered
from lexloom.learn.linear import outputs_for
from lexloom.model import Model, content_of, texts_of
from lexloom.recipe.base import Recipe
from lexloom.recipe.blocks import Block, Blocks
from lexloom.recipe.token_steps import Tokenize
from lexloom.regressor import Regressor
from lexloom.replay import replay
from lexloom.splitting import copies_in
from lexloom.tokens import Tokens

Fitted = Sequence[tuple[Block, Any] | None]


def train(
    data: Any,
    labels: Any,
    model: str = "auto",
    *,
    regression: bool = False,
    balanced: bool = False,
    **settings: Any,
) -> Any:
    """Learn to predict `labels`, a column's name or a sequence, and give a `Classifier`.

    `data` is texts, `Tokens`, a `TermMatrix` or `DocumentVectors`. The models are auto, nb (`alpha`),
    knn (`k`), svm and logistic (`C`). `balanced` takes all classes to be equally likely.
    With `regression` it gives a `Regressor`, by auto, ridge (`alpha`) or knn.

    >>> lx.train(["red fox", "red hen", "a fox", "a hen"], [4, 2, 4, 2]).predict("the fox")
    array([4])
    """
    plan = _Plan.checked(model, regression, balanced, settings)
    data, targets, classes = _examples(plan.prepared(data), labels, plan.regression)
    return plan.fit(data, targets, classes)


def cross_validate(
    data: Any,
    labels: Any,
    model: str = "auto",
    *,
    folds: int = 5,
    by: Any = None,
    seed: int = 0,
    regression: bool = False,
    balanced: bool = False,
    **settings: Any,
) -> Any:
    """Predict each document by a model that never saw it, and give the `Evaluation` of them all.

    Each fold learns everything anew, from the vocabulary to the choices of `auto`. Identical texts
    share a fold, and so do the groups of `by`. The other arguments are those of `train`.

    >>> lx.cross_validate(lx.sample(), "subject", "svm").accuracy > 0.8
    True
    """
    plan = _Plan.checked(model, regression, balanced, settings)
    data, folds = plan.prepared(data), whole_number("folds", folds, 2)
    if by is not None:
        data = data.with_meta(**{_GROUP: find_groups(data._documents, by).codes})
    data, targets, classes = _examples(data, labels, plan.regression)
    copies = copies_in(data)
    units = copies if by is None else numbered(data._documents.table[_GROUP].to_numpy())
    if units.max() < 1:
        kind = "texts" if by is None else "groups"
        raise InputError(f"Cross-validation needs at least two different {kind}.")
    if isinstance(data, Comparable) and data._texts is None:  # type: ignore[attr-defined]
        warn("These rows no longer have their texts, so all folds share one set of columns.")
    strata = np.zeros_like(units) if classes is None else targets
    places = deal(units, strata, min(folds, units.max() + 1), whole_number("seed", seed, 0))
    guesses, confidence = np.empty_like(targets), np.ones(len(targets))
    with progress.task("Cross-validating", int(places.max()) + 1) as advance:
        for fold in np.unique(places):
            held = np.flatnonzero(places == fold)
            rest = np.flatnonzero(~np.isin(copies, copies[held]))
            guesses[held], confidence[held] = _guess(plan, data, targets, classes, rest, held)
            advance(1)
    names, texts = data._index(), texts_of(data, np.arange(len(data)))
    if classes is None:
        return RegressionEvaluation.of(targets, guesses, float(targets.mean()), names, texts)
    commonest = int(np.bincount(targets).argmax())
    return Evaluation.of(classes, targets, guesses, confidence, commonest, names, texts)


def retrain(model: Model, data: Any, labels: Any) -> Model:
    """Do the work of `Model.retrain`."""
    is_classifier = isinstance(model, Classifier)
    balanced = isinstance(model, Classifier) and model._is_balanced
    plan = _Plan(model._name, model._members, not is_classifier, balanced)
    if isinstance(data, Comparable):
        raise InputTypeError("retrain() learns the terms anew, so it needs texts, not a matrix.")
    data, targets, classes = _examples(model._kept(data), labels, plan.regression)
    tokens = replay(model._blocks.start, data)[0]
    return plan.fit_features(model._blocks.fit(tokens), data, targets, classes)


_GROUP = "\0group"


@dataclass(frozen=True)
class _Plan:
    """What the user asked for. `auto` has no members until it has chosen."""

    name: str
    members: tuple[Member, ...]
    regression: bool
    balanced: bool

    @classmethod
    def checked(cls, name: str, regression: bool, balanced: bool, settings: Any) -> "_Plan":
        regression, balanced = flag("regression", regression), flag("balanced", balanced)
        if regression and balanced:
            raise InputError("A regression has no classes to balance. Leave out one of the two.")
        member = choosing.named_member(name, regression, settings)
        return cls(name, (member,) if member else (), regression, balanced)

    def prepared(self, data: Any) -> Any:
        """Give a `Corpus` or a `Comparable`."""
        if isinstance(data, Tokens):
            counts = data.count()
            return counts if self.name == "nb" else counts.tfidf(tf=choosing.TFIDF.tf)
        return data if isinstance(data, Comparable) else Corpus(data)

    def fit(self, data: Any, targets: Array, classes: pd.Index | None) -> Any:
        if isinstance(data, Comparable):
            return self.fit_features(
                [(self.block_of(data), content_of(data))], data, targets, classes
            )
        start = (*data.recipe.replayed, Tokenize(language=data.language))
        tokens = start[-1].apply(data._texts)
        if self.members:
            fitted = choosing.plain_blocks(start, self.name).fit(tokens)
            return self.fit_features(fitted, data, targets, classes)
        count = 0 if classes is None else len(classes)
        blocks = choosing.automatic_blocks(start, tokens, count)
        candidates = choosing.candidates_for_texts(blocks, count)
        return self.fit_features(blocks.fit(tokens), data, targets, classes, candidates)

    def block_of(self, data: Comparable) -> Block:
        """Describe a user's own features. `auto` weighs raw counts."""
        block = Block("given", Recipe(tuple(data.recipe.replayed)))
        if self.members or block.weighting or not block.count:
            return block
        return Block(block.name, block.recipe.then(choosing.TFIDF.learn(content_of(data))))

    def fit_features(
        self,
        fitted: Fitted,
        source: Collection,
        targets: Array,
        classes: pd.Index | None,
        candidates: Sequence[Member] = (),
    ) -> Any:
        """Fit on blocks and their counts or vectors."""
        parts = [part for part in fitted if part]
        members = _on_blocks(candidates or self.members, [bool(part) for part in fitted])
        if not parts or ((candidates or self.members) and not members):
            raise InputError("The texts have no terms to learn from. Check the text column.")
        task = _task(parts, targets, 0 if classes is None else len(classes))
        members = members or choosing.candidates_for_rows(
            task.features(None)[0], task.classes, task.is_dense
        )
        calibration, biases = Calibration(), np.zeros(outputs_for(task.classes))
        marks = [np.nan]
        if self.name == "auto":
            members, biases, marks = weigh_members(task, members, keep_shares=bool(self.members))
        else:
            calibration = calibration_of(task, members[0])
        choice = _described(members, marks, [block.name for block, _ in parts])
        members = [member for member in members if member.factor]
        used = np.any([member.mix for member in members], axis=0).tolist()
        parts, members = (
            [part for part, on in zip(parts, used, strict=True) if on],
            _on_blocks(members, used),
        )
        task = replace(
            task, features=lambda held: [block.rows(data, held) for block, data in parts]
        )
        weights: list[Array] = []
        voters = None
        if self.name == "knn":
            voters = task.voters(
                task.features(None)[0], np.arange(len(targets)), members[0].setting
            )
        else:
            weights, own_biases = fit_members(task, members, is_hasty=self.name == "auto")
            biases = biases + own_biases
        shared = {
            "_name": self.name,
            "_blocks": Blocks(tuple(block for block, _ in parts)),
            "_members": tuple(members),
            "_choice": choice
            if self.name == "auto"
            else choice.drop(columns=["validation", "share"]),
            "_weights": tuple(weights),
            "_biases": biases,
            "_voters": voters,
            "_voter_names": source._index() if voters else None,
            "_examples": len(targets),
            "_files": source._inputs(),
        }
        if classes is None:
            mean, lowest, highest = map(float, (targets.mean(), targets.min(), targets.max()))
            return Regressor._assemble(**shared, _mean=mean, _lowest=lowest, _highest=highest)
        return Classifier._assemble(
            **shared,
            _classes=classes,
            _sizes=np.bincount(targets).astype(np.int64),
            _calibration=calibration,
            _is_balanced=self.balanced,
        )


def _examples(data: Any, labels: Any, regression: bool) -> tuple[Any, Array, pd.Index | None]:
    """Give the documents that have a label, their targets, and the classes."""
    if not len(data):
        raise InputError("There are no documents to learn from.")
    rows, given = labelled(data._documents, labels)
    data = data if len(rows) == len(data) else data._take(rows, "filter(...)")
    return (data, as_numbers(given), None) if regression else (data, *as_classes(given))


def _task(parts: Sequence[tuple[Block, Any]], targets: Array, classes: int) -> Task:
    block, first = parts[0]
    rows = first.rows if block.count else block.rows(first)
    copies = equal_rows(rows.with_values(rows.values.astype(np.float64)))
    return Task(
        lambda held: [block.rows(data, held) for block, data in parts],
        targets,
        classes,
        numbered(np.where(lengths_of(rows.offsets) > 0, copies, -1)),
        block.count is None,
    )


def _on_blocks(members: Sequence[Member], kept: Sequence[bool]) -> list[Member]:
    """Give the members as they are once only some blocks are left."""
    cut = (
        replace(member, mix=tuple(mix for mix, on in zip(member.mix, kept, strict=True) if on))
        for member in members
    )
    return [member for member in cut if any(member.mix)]


def _described(
    members: Sequence[Member], marks: Sequence[float], names: Sequence[str]
) -> pd.DataFrame:
    features = (
        ", ".join(name for name, mix in zip(names, member.mix, strict=True) if mix)
        for member in members
    )
    return pd.DataFrame(
        {
            "model": [member.kind for member in members],
            "setting": [choosing.setting_of(member) for member in members],
            "features": list(features),
            "validation": marks,
            "share": [member.share for member in members],
        }
    )


def _guess(
    plan: _Plan, data: Any, targets: Array, classes: pd.Index | None, rest: Array, held: Array
) -> tuple[Any, Any]:
    """Learn from the `rest`, and give the predictions for the `held` rows and their confidence."""
    if not len(rest):
        raise InputError("Every text outside one fold has a copy in it. Leave out by=.")
    own, present = targets[rest], None
    if classes is not None:
        present, own = np.unique(own, return_inverse=True)
        if len(present) == 1:
            return present[0], 1.0
    kinds = None if present is None else pd.Index(present)
    learned, tested = data._take(rest, ""), data._take(held, "")
    if isinstance(data, Corpus):
        model = plan.fit(learned, own, kinds)
        features = model._features(tested)[0]
    elif data._texts is None:
        block = plan.block_of(learned)
        steps = block.steps + ((block.weighting.learn(learned._counts),) if block.weighting else ())
        fitted = [(Block(block.name, Recipe(steps)), content_of(learned))]
        model, features = plan.fit_features(fitted, learned, own, kinds), [content_of(tested)]
    else:
        blocks = Blocks((plan.block_of(data),))
        model = plan.fit_features(blocks.fit(_tokens(blocks, learned)), learned, own, kinds)
        features = model._blocks.apply(_tokens(blocks, tested))
    outputs = model._outputs_of(features)[0]
    if present is None:
        return model._numbers(outputs), 1.0
    chances = model._chances(outputs)
    return present[chances.argmax(axis=1)], chances.max(axis=1)


def _tokens(blocks: Blocks, data: Any) -> Stream:
    """Give the first tokens of a matrix's texts, which are cleaned already."""
    texts = data._texts
    return texts if isinstance(texts, Stream) else blocks.start[-1].apply(texts)  # type: ignore[no-any-return]
