"""Choosing the documents to test on."""

from functools import reduce
from typing import Any

import numpy as np
import pandas as pd

from lexloom.compare.fingerprints import fingerprints
from lexloom.core.compute.arrays import Array
from lexloom.core.messages.errors import InputError, warn
from lexloom.core.messages.options import number, whole_number
from lexloom.core.messages.spelling import Message, instead, keyword, option
from lexloom.core.messages.wording import counted
from lexloom.core.metadata.groups import find_groups
from lexloom.core.metadata.provenance import as_sources, files_of, known_sources, named_sources
from lexloom.core.text.phrases import spelled
from lexloom.core.text.stream import Stream
from lexloom.core.text.strings import Strings
from lexloom.learn.folds import connected, hold_out, leading, numbered, units_of, units_of_groups
from lexloom.recipe.base import Cut
from lexloom.recipe.document_steps import Segment

_ENOUGH_FILES = 5  # With fewer, no file makes a fifth.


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
    """Number the texts that documents were cut from, if any were. A whole text is its own."""
    documents, texts = data._documents, getattr(data, "_texts", None)
    known = known_sources(documents)
    # After `segment`, a column of names may be that of bundles, whose texts are separate.
    is_named = not (data.recipe.find(Segment) and known is not None and known.all())
    keys = named_sources(documents, known, data.recipe.find(Cut) is not None) if is_named else []
    if known is not None:
        known = as_sources(texts, known) if isinstance(texts, Strings) else known
        keys.append(np.where(known != 0, pd.factorize(known)[0], -1))
    files, is_by_line = files_of(documents)
    if files is not None and _are_texts(files, is_by_line, strata):
        keys.append(files)
    return reduce(connected, keys[1:], numbered(keys[0])) if keys else None


def split_units(data: Any, copies: Array, strata: Array, groups: Array | None) -> Array:
    """Give what must stay on one side: a text's pieces, and the user's groups or else copies."""
    sources = sources_of(data, strata)
    if groups is not None:
        units, is_parted = units_of_groups(sources, groups, strata)
        if is_parted.any():
            warn(
                "The groups cut across texts, and too few would be left if each text stayed whole "
                f"too: the score on {counted(int(is_parted.sum()), 'piece')} is higher than on new texts."
            )
        return units
    files, is_by_line = files_of(data._documents)
    if files is not None and not _are_texts(files, is_by_line, strata):
        warn(
            f"Took each {'line' if is_by_line else 'paragraph'} for a text of its own. If those of "
            "a file belong together, the score is higher than on new files. To test on whole "
            "files, give " + instead('by="file"', keyword("group") + " file") + "."
        )
    units, is_parted = units_of(sources, copies, strata)
    if is_parted.any():
        whose = "All pieces" if strata.min() == strata.max() else "All pieces of a class"
        warn(
            f"Too few documents were cut up. {whose} are from one text, and so could not stay "
            f"together: the score on these {is_parted.sum():,} is higher than on new texts."
        )
    return units


def split_rows(
    data: Any, test: float, stratify: Any, by: Any, time: Any, seed: int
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
        groups = None if by is None else find_groups(documents, by).codes
        units = split_units(data, copies, strata, groups)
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


def _are_texts(files: Array, is_by_line: bool, strata: Array) -> bool:
    """Tell whether files are texts. They may be lists of records instead, one file a class."""
    counts = pd.Series(files[files >= 0]).groupby(strata[files >= 0]).nunique()
    has_classes, has_enough = len(counts) > 1, bool(counts.min() >= _ENOUGH_FILES)
    return has_classes and has_enough if is_by_line else has_classes or has_enough


def _moments(times: pd.Series) -> Array:
    """Number the distinct times in order."""
    if times.isna().any():
        missing = counted(int(times.isna().sum()), "document")
        raise InputError(
            option("time")
            + f" has no value for {missing}. Leave those out"
            + Message(" with filter().", ".")
        )
    if times.dtype.kind not in "iufMm" and not isinstance(times.dtype, pd.PeriodDtype):
        try:
            times = pd.to_datetime(times.astype(str), format="ISO8601", utc=True)
        except ValueError:
            raise InputError(
                option("time")
                + f" needs numbers, or dates such as 2024-01-31, not {times.iloc[0]!r:.40}."
                + Message(" Convert them with pandas.to_datetime.", "")
            ) from None
    return pd.factorize(times, sort=True)[0]
