"""Choosing the documents to test on."""

from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from lexloom.compare.fingerprints import fingerprints
from lexloom.core.arrays import Array
from lexloom.core.errors import InputError, warn
from lexloom.core.groups import find_groups
from lexloom.core.options import number, whole_number
from lexloom.core.phrases import spelled
from lexloom.core.stream import Stream
from lexloom.core.wording import counted
from lexloom.learn.folds import hold_out, leading, numbered
from lexloom.recipe.base import Regroup

if TYPE_CHECKING:
    from lexloom.collection import Collection


def copies_in(data: Any) -> Array:
    """Number the documents, identical ones alike. Case and spacing aside; empty ones all differ."""
    texts = getattr(data, "_texts", None)
    if isinstance(texts, Stream):
        texts = spelled(texts.forms).join(*texts.kept(), " ")
    if texts is None:
        return numbered(data._space.copies()) if hasattr(data, "_space") else np.arange(len(data))
    found = (fingerprints(texts) >> np.uint64(1)).view(np.int64)
    return numbered(np.where(found > 0, found, -1))


def sources_of(data: Any, strata: Array) -> Array | None:
    """Number the texts that chunks or sentences were cut from, if each stratum has two or more."""
    if not _is_cut(data):
        return None
    sources = find_groups(data._documents, "document").codes
    return sources if pd.Series(sources).groupby(strata).nunique().min() >= 2 else None


def default_units(data: Any, copies: Array, strata: Array) -> Array:
    """Give what must stay on one side: a text's chunks or sentences, or else its copies."""
    if (sources := sources_of(data, strata)) is not None:
        return sources
    if _is_cut(data):
        warn(
            "Too few documents were cut up to keep each one's pieces together, so the score "
            "will be higher than on new documents."
        )
    return copies


def split_rows(
    data: "Collection", test: float, stratify: Any, by: Any, time: Any, seed: int
) -> tuple[Array, Array]:
    """Give the positions of the two parts of `Collection.split`."""
    if number("test", test, 0, 1, "It is a share, such as 0.2.") in (0, 1):
        raise InputError(f"test={test} leaves one part empty. Give a share such as 0.2.")
    if time is not None and (by is not None or stratify is not None):
        raise InputError("time= alone decides a split by time. Leave out by= and stratify=.")
    documents, copies, seed = data._documents, copies_in(data), whole_number("seed", seed, 0)
    strata = np.zeros_like(copies) if stratify is None else find_groups(documents, stratify).codes
    if time is not None:
        units = _moments(documents.column(time, "time"))
    else:
        units = (
            default_units(data, copies, strata) if by is None else find_groups(documents, by).codes
        )
    if units.max(initial=0) < 1:
        kind = "times" if time is not None else "texts" if by is None else "groups"
        raise InputError(f"A split needs at least two different {kind}.")
    if time is not None:
        is_test = leading(units, np.arange(units.max(), -1, -1), test)
    else:
        is_test = hold_out(units, strata, test, seed)
    if seen := int(np.isin(copies[is_test], copies[~is_test]).sum()):
        warn(f"The training part has copies of {counted(seen, 'text')} of the test part.")
    return np.flatnonzero(~is_test), np.flatnonzero(is_test)


def _is_cut(data: Any) -> bool:
    has_pieces = any(isinstance(step, Regroup) and step.cuts for step in data.recipe)
    return has_pieces and "document" in data._documents.table


def _moments(times: pd.Series) -> Array:
    """Number the distinct times in order."""
    if times.isna().any():
        missing = counted(int(times.isna().sum()), "document")
        raise InputError(f"time= has no value for {missing}. Leave those out with filter().")
    if times.dtype.kind not in "iufMm" and not isinstance(times.dtype, pd.PeriodDtype):
        try:
            times = pd.to_datetime(times.astype(str), format="ISO8601", utc=True)
        except ValueError:
            raise InputError(
                f"time= needs numbers, or dates such as 2024-01-31, not {times.iloc[0]!r:.40}. "
                "Convert them with pandas.to_datetime."
            ) from None
    return pd.factorize(times, sort=True)[0]
