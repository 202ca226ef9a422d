"""How well predictions match the truth."""

from dataclasses import dataclass
from html import escape

import numpy as np
import pandas as pd

from lexloom.core.compute.arrays import Array
from lexloom.core.messages.options import k_or_top
from lexloom.core.messages.wording import counted, shorten, visible
from lexloom.core.text.strings import Strings
from lexloom.supervised.label_lists import joined, lists_of

_MOST_CONFUSION_SHOWN = 10
_MISTAKES_SHOWN = 5
_BINS = 10


class _Report:
    def _sections(self) -> tuple[str, dict[str, pd.DataFrame]]:
        raise NotImplementedError

    def _shown(self) -> tuple[str, dict[str, pd.DataFrame]]:
        headline, tables = self._sections()
        return headline, {
            title: table.round(3).map(_line).rename(index=_line, columns=_line)
            for title, table in tables.items()
            if len(table)
        }

    def __repr__(self) -> str:
        headline, tables = self._shown()
        parts = (f"{title}\n{table.to_string(max_rows=100)}" for title, table in tables.items())
        return "\n\n".join([headline, *parts])

    def _repr_html_(self) -> str:
        headline, tables = self._shown()
        return f"<pre>{escape(headline)}</pre>" + "".join(
            f"<p>{title}</p>{table.to_html(classes='tex2jax_ignore mathjax_ignore', max_rows=100)}"
            for title, table in tables.items()
        )


@dataclass(frozen=True, eq=False, repr=False)
class Evaluation(_Report):
    """The scores of a classifier on labelled documents."""

    accuracy: float
    macro_f1: float
    baseline: float
    """The accuracy of always answering the commonest class of the training data."""
    calibration_error: float
    """The mean gap between confidence and accuracy, over ten bands of confidence."""
    per_class: pd.DataFrame
    confusion: pd.DataFrame
    """A row for each true class, and a column for each predicted one."""
    predictions: pd.DataFrame
    """Each document's `label`, `prediction` and `confidence`."""
    _texts: Strings | None

    @classmethod
    def of(
        cls,
        classes: pd.Index,
        truth: Array,
        guesses: Array,
        confidence: Array,
        commonest: int,
        names: pd.Index,
        texts: Strings | None,
    ) -> Evaluation:
        """Score `guesses` against `truth`. Both are places in `classes`."""
        from sklearn.metrics import precision_recall_fscore_support

        met, size = np.union1d(truth, guesses), len(classes)
        scores = precision_recall_fscore_support(
            truth, guesses, labels=met, average=None, zero_division=0
        )
        columns = dict(zip(("precision", "recall", "f1", "documents"), scores, strict=True))
        cells = np.bincount(truth * size + guesses, minlength=size * size).reshape(size, size)
        bands = np.minimum(confidence * _BINS, _BINS - 1).astype(np.int64)
        gaps = np.bincount(bands, confidence - (truth == guesses))
        rows = {"label": classes[truth], "prediction": classes[guesses], "confidence": confidence}
        return cls(
            float((truth == guesses).mean()),
            float(columns["f1"].mean()),
            float((truth == commonest).mean()),
            float(np.abs(gaps).sum() / len(truth)),
            pd.DataFrame(columns, classes[met]).astype({"documents": np.int64}),
            pd.DataFrame(cells[np.ix_(met, met)], classes[met], classes[met]),
            pd.DataFrame(rows, names),
            texts,
        )

    @k_or_top
    def mistakes(self, k: int | None = 20) -> pd.DataFrame:
        """List the `k` wrong predictions of which the model was surest, or with `None` all."""
        return _surest_mistakes(self.predictions, k, self._texts)

    def _sections(self) -> tuple[str, dict[str, pd.DataFrame]]:
        headline = (
            f"Accuracy {self.accuracy:.1%} and macro F1 {self.macro_f1:.3f} on "
            f"{counted(len(self.predictions), 'document')}. "
            f"Always answering the commonest class gives {self.baseline:.1%}."
        )
        tables = {"By class": self.per_class}
        if len(self.confusion) <= _MOST_CONFUSION_SHOWN:
            tables["Confusion (rows are true, columns predicted)"] = self.confusion
        return headline, {**tables, "Most confident mistakes": self.mistakes(_MISTAKES_SHOWN)}


@dataclass(frozen=True, eq=False, repr=False)
class MultiLabelEvaluation(_Report):
    """The scores of a classifier that gives a text several labels."""

    micro_f1: float
    macro_f1: float
    accuracy: float
    """The share of documents whose labels are all right."""
    baseline: float
    """The `micro_f1` of always answering the commonest label of the training data."""
    per_class: pd.DataFrame
    predictions: pd.DataFrame
    """Each document's `label` and `prediction`, which are lists, and its `confidence`."""
    _texts: Strings | None

    @classmethod
    def of(
        cls,
        classes: pd.Index,
        truth: Array,
        guesses: Array,
        confidence: Array,
        commonest: int,
        names: pd.Index,
        texts: Strings | None,
    ) -> MultiLabelEvaluation:
        """Score `guesses` against `truth`. Both have a column of True and False for each class."""
        right, given, wanted = (it.sum(axis=0) for it in (truth & guesses, guesses, truth))
        columns = {
            "precision": right / given.clip(1),
            "recall": right / wanted.clip(1),
            "f1": 2 * right / (given + wanted).clip(1),
            "documents": wanted,
        }
        per_class = pd.DataFrame(columns, classes)[given + wanted > 0]
        lists = {"label": lists_of(truth, classes), "prediction": lists_of(guesses, classes)}
        return cls(
            float(2 * right.sum() / max(given.sum() + wanted.sum(), 1)),
            float(per_class["f1"].mean()),
            float((truth == guesses).all(axis=1).mean()),
            float(2 * wanted[commonest] / (len(truth) + wanted.sum())),
            per_class,
            pd.DataFrame({**lists, "confidence": confidence}, names),
            texts,
        )

    @k_or_top
    def mistakes(self, k: int | None = 20) -> pd.DataFrame:
        """List the `k` wrong predictions of which the model was surest, or with `None` all."""
        return _surest_mistakes(self.predictions, k, self._texts)

    def _sections(self) -> tuple[str, dict[str, pd.DataFrame]]:
        headline = (
            f"Micro F1 {self.micro_f1:.3f} and macro F1 {self.macro_f1:.3f} on "
            f"{counted(len(self.predictions), 'document')}, of which {self.accuracy:.1%} have all "
            f"their labels right. Always answering the commonest label gives {self.baseline:.3f}."
        )
        mistakes = self.mistakes(_MISTAKES_SHOWN)
        spelled = {name: mistakes[name].map(joined) for name in ("label", "prediction")}
        return headline, {
            "By label": self.per_class,
            "Most confident mistakes": mistakes.assign(**spelled),
        }


@dataclass(frozen=True, eq=False, repr=False)
class RegressionEvaluation(_Report):
    """The errors of a regressor on documents whose numbers are known."""

    rmse: float
    mae: float
    r2: float
    baseline: float
    """The `rmse` of always answering the mean of the training data."""
    predictions: pd.DataFrame
    _texts: Strings | None

    @classmethod
    def of(
        cls, truth: Array, guesses: Array, mean: float, names: pd.Index, texts: Strings | None
    ) -> RegressionEvaluation:
        """Score `guesses` against `truth`."""
        from sklearn import metrics

        return cls(
            float(metrics.root_mean_squared_error(truth, guesses)),
            float(metrics.mean_absolute_error(truth, guesses)),
            float(metrics.r2_score(truth, guesses)) if len(truth) > 1 else np.nan,
            float(metrics.root_mean_squared_error(truth, np.full(len(truth), mean))),
            pd.DataFrame({"label": truth, "prediction": guesses}, names),
            texts,
        )

    @k_or_top
    def mistakes(self, k: int | None = 20) -> pd.DataFrame:
        """List the `k` predictions that are furthest off, or with `None` all."""
        errors = (self.predictions["label"] - self.predictions["prediction"]).abs().to_numpy()
        return _with_texts(self.predictions, np.argsort(-errors, kind="stable")[:k], self._texts)

    def _sections(self) -> tuple[str, dict[str, pd.DataFrame]]:
        headline = (
            f"RMSE {self.rmse:.4g}, MAE {self.mae:.4g} and R2 {self.r2:.3f} on "
            f"{counted(len(self.predictions), 'document')}. "
            f"Always answering the mean gives an RMSE of {self.baseline:.4g}."
        )
        return headline, {"Largest errors": self.mistakes(_MISTAKES_SHOWN)}


def _surest_mistakes(table: pd.DataFrame, k: int | None, texts: Strings | None) -> pd.DataFrame:
    wrong = np.flatnonzero(table["label"].to_numpy() != table["prediction"].to_numpy())
    order = np.argsort(-table["confidence"].to_numpy()[wrong], kind="stable")
    return _with_texts(table, wrong[order][:k], texts)


def _with_texts(table: pd.DataFrame, rows: Array, texts: Strings | None) -> pd.DataFrame:
    picked = table.iloc[rows].copy()
    return picked if texts is None else picked.assign(text=texts.take(rows).to_list())


def _line(value: object) -> object:
    return shorten(visible(" ".join(value[:400].split())), 50) if isinstance(value, str) else value
