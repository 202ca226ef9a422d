"""From what users hand to a plot to the table that it draws."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from lexloom.core.compute.arrays import Array
from lexloom.core.messages.errors import InputError, InputTypeError, unknown_column
from lexloom.objects.corpus import Corpus
from lexloom.objects.matrix import TermMatrix
from lexloom.objects.tokens import Tokens
from lexloom.plot.lettering import name_of

# Values, and the row numbers that reset_index and to_csv leave.
_NO_GROUPS = ("count", "g2", "share", "index", "Unnamed: 0")


def refusal(plot: str, wanted: str, data: object) -> InputTypeError:
    """Build the error for the wrong kind of object."""
    hint = " Wrap texts in lx.Corpus(...)." if isinstance(data, str | list) else ""
    return InputTypeError(f"plot.{plot} takes {wanted}, not {type(data).__name__}.{hint}")


def refuse_regrouping(by: object, period: str | None) -> None:
    """Refuse the options that a finished table has no use for."""
    if by is not None or period is not None:
        raise InputError("The table is already grouped, so leave out by= and period=.")


def as_tokens(data: Any) -> Any:
    """Cut a corpus into the words that its `count` would count. Anything else passes."""
    return data.tokenize().words().lower() if isinstance(data, Corpus) else data


def as_counts(data: Any) -> Any:
    """Count a corpus or tokens. Anything else passes."""
    return data.count() if isinstance(data, Corpus | Tokens) else data


def as_weights(data: Any) -> Any:
    """Weigh a corpus or tokens by TF-IDF. Anything else passes."""
    return data.count().tfidf() if isinstance(data, Corpus | Tokens) else data


def term_counts(plot: str, data: Any) -> tuple[pd.DataFrame, str]:
    """Give a table of `term` and `count`, perhaps after groups' columns, and what is counted."""
    data, unit = as_tokens(data), "Count"
    if isinstance(data, Tokens):
        data = data.frequencies()
    elif isinstance(data, TermMatrix):
        unit = "Summed weight" if data._weighting else unit
        data = pd.DataFrame({"term": data.terms, "count": np.ravel(data.matrix.sum(axis=0))})
    elif isinstance(data, pd.Series | Mapping):
        series = data if isinstance(data, pd.Series) else pd.Series(dict(data))
        unit = unit if series.name is None else str(series.name)
        data = pd.DataFrame({"term": series.index.to_flat_index(), "count": series.array})
    if not isinstance(data, pd.DataFrame):
        raise refusal(plot, "a Corpus, Tokens, a TermMatrix, or a table or dict of counts", data)
    require_columns(data, "term", "count")
    counts = numbers(data[["count"]])[:, 0]
    if not (np.isfinite(counts) & (counts >= 0)).all() or not counts.any():
        raise InputError("Counts must be numbers of 0 or more, and one must be above 0.")
    return data.assign(count=counts)[counts > 0], unit


def require_columns(table: pd.DataFrame, *columns: str) -> None:
    """Name the first column that a table lacks."""
    for column in columns:
        if column not in table.columns:
            raise unknown_column("The table", column, list(table.columns))


def group_columns(table: pd.DataFrame) -> list[Any]:
    """Give the columns before `term`, which say to which group a row belongs."""
    columns = list(table.columns)
    return [name for name in columns[: columns.index("term")] if name not in _NO_GROUPS]


def groups_of(table: pd.DataFrame) -> list[tuple[str, pd.DataFrame]]:
    """Split a table of terms by its groups, if it has any."""
    keys = group_columns(table)
    if not keys:
        return [("", table)]
    grouped = table.groupby(keys, sort=False, dropna=False, observed=True)
    return [(name_of(key), rows) for key, rows in grouped]


def numbers(table: pd.DataFrame) -> Array:
    """Give a table's cells as floats, with NaN for the missing."""
    if table.empty:
        raise InputError("There is nothing to draw: no documents or no terms are left.")
    for name, kind in table.dtypes.items():
        if not pd.api.types.is_numeric_dtype(kind):
            raise InputError(
                f'The column "{name}" holds {kind} values, not numbers. Drop it, or make it the index.'
            )
    return table.to_numpy(np.float64, na_value=np.nan)
