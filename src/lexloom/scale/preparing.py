"""Running a scan's steps to a file, with an account of what each of them took out."""

import re
from collections import Counter
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from lexloom.annotate.languages import identified
from lexloom.annotate.quality.rules import quality_columns
from lexloom.core.compute.arrays import Array
from lexloom.core.messages.errors import warn
from lexloom.core.metadata.cells import from_series
from lexloom.core.metadata.originals import add_columns
from lexloom.core.text.inputs import as_strings
from lexloom.core.text.strings import Strings
from lexloom.language.codes import language_code
from lexloom.objects.corpus import Corpus
from lexloom.reading.writing import to_arrow, write_table
from lexloom.recipe.base import AnyStep, Cut, Pick
from lexloom.recipe.document_steps import DropHeldOut, Screen
from lexloom.recipe.text_steps import Redact
from lexloom.scale.batches import Key, Picked
from lexloom.scale.folders import Folder
from lexloom.scale.shards import Each, OwnRows

_MARK = re.compile(rf"\[({'|'.join(Redact.types).upper()})\]".encode())


@dataclass(frozen=True, eq=False, repr=False)
class KeepLanguages(Screen):
    """Does as a filter on `measure("language")`, and adds no column to the user's own."""

    codes: tuple[str, ...] = ()

    verb = "language"

    def faults(self, texts: Strings, language: str) -> pd.DataFrame:
        codes = pd.Series(identified(texts)[0], dtype=str)
        others = codes[~codes.map(language_code, na_action="ignore").isin(self.codes)]
        return pd.DataFrame({"reason": others.fillna("unknown"), "detail": None})


@dataclass(frozen=True, eq=False, repr=False)
class KeepQuality(Screen):
    """Does the same for `measure("quality")`."""

    limits: dict[str, float | None] = field(default_factory=dict)

    verb = "quality"

    def faults(self, texts: Strings, language: str) -> pd.DataFrame:
        columns = quality_columns(texts, language, self.limits)
        rows = np.flatnonzero(columns["quality"] != "ok")
        rules = columns["quality"][rows]
        values = [f"{columns[rule[4:]][row]:.6g}" for rule, row in zip(rules, rows, strict=True)]
        return pd.DataFrame({"reason": rules, "detail": values}, rows)


@dataclass(frozen=True)
class Ledger:
    """Watches each step, and notes in the job's folder what it took out."""

    rejected: str | None = None
    """The file for the rows that are dropped."""
    redactions: str | None = None
    redact: Redact | None = None
    """What to take out of those rows too."""

    def __call__(
        self,
        folder: Folder,
        key: Key,
        step: AnyStep,
        before: Corpus,
        after: Corpus,
        picked: Picked | None,
    ) -> None:
        def note(kind: str, table: pa.Table) -> None:
            name = f"{len(before.recipe):03}-{key[0]:07}-{key[1]:07}.{kind}"
            (folder / "ledger").create().write(name, OwnRows(table), lasting=False)

        counts, label = Counter[str](), "held_out" if isinstance(step, DropHeldOut) else step.verb
        if isinstance(step, Pick):
            rows = np.flatnonzero(~before._documents.index.isin(after._documents.index))
            reasons, details = _why(picked, len(rows))
            counts.update(reasons)
            if self.rejected and len(rows):
                note("rejected", self._rows(before._take(rows), label, reasons, details))
        elif isinstance(step, Redact):
            rows = _changed(before, after)
            counts = _marks(after._texts.take(rows)) - _marks(before._texts.take(rows))
            _warn_of_other_columns(after, step)
            if self.redactions:
                note("redactions", to_arrow(before._take(rows).redactions(**step.settings)))
        elif not isinstance(step, Cut) and len(before) == len(after):
            return
        sizes = {
            "step": label,
            "before": len(before),
            "after": len(after),
            "counts": [*counts.items()],
        }
        note("counts", pa.table({name: [it] for name, it in sizes.items()}, _COUNTS))

    def close(self, folder: Folder) -> list[dict[str, Any]]:
        """Write the files. Give for each step its documents before and after, and its counts."""
        names = (folder := folder / "ledger").names()

        def pieces(kind: str) -> Each:
            return Each("Writing", folder, [it for it in names if it.endswith(kind)], _table_in)

        for kind, columns in _NO_ROWS.items():
            if path := getattr(self, kind):
                nothing = pa.table(dict.fromkeys(columns, pa.array([], pa.string())))
                write_table(found if (found := pieces(kind)).names else nothing, path)
        steps: dict[str, dict[str, Any]] = {}
        for name, table in zip((found := pieces("counts")).names, found, strict=True):
            (row,) = table.to_pylist()
            row["counts"] = Counter(dict(row["counts"]))
            total = steps.setdefault(name[:3], row)
            for column in ("before", "after", "counts") if total is not row else ():
                total[column] += row[column]
        return list(steps.values())

    def _rows(self, dropped: Corpus, step: str, reasons: list[str], details: Any) -> pa.Table:
        dropped = dropped._then(self.redact) if self.redact else dropped
        rows = dropped._rows()
        names = [("document", from_series(pd.Series(dropped._documents.index)))]
        why = [("step", [step] * len(rows)), ("reason", reasons), ("detail", details)]
        leading = [(name, pa.array(cells, pa.large_string())) for name, cells in why]
        return add_columns(rows, leading + names * bool(dropped._text_column), first=True)


_COUNTS = pa.schema(
    {
        "step": pa.string(),
        "before": pa.int64(),
        "after": pa.int64(),
        "counts": pa.map_(pa.string(), pa.int64()),
    }
)
_NO_ROWS = {
    "rejected": ("step", "reason", "detail", "document"),
    "redactions": ("document", "text", "type", "start", "end"),
}


def _why(picked: Picked | None, count: int) -> tuple[list[str], list[Any]]:
    if picked is None or picked.details is None:
        return ["where"] * count, [None] * count
    return picked.reasons or ["duplicate"] * count, picked.details.to_pylist()


def _changed(before: Corpus, after: Corpus) -> Array:
    differs = pc.not_equal(before._texts.to_arrow(), after._texts.to_arrow())
    return np.flatnonzero(differs.to_numpy(zero_copy_only=False))


def _warn_of_other_columns(corpus: Corpus, step: Redact) -> None:
    step, table = replace(step, people=False), corpus._documents.table
    for name in table.columns:
        if pd.api.types.is_string_dtype(table[name]) and len(step.find(as_strings(table[name]))[1]):
            warn(f'The column "{name}" has personal data too, and only the texts are masked.')


def _marks(texts: Strings) -> Counter[str]:
    return Counter(mark.decode().lower() for mark in _MARK.findall(texts.data.data))


def _table_in(rows: OwnRows) -> pa.Table:
    return rows.table
