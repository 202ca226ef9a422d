"""Key terms: those that a group's documents use more than the other documents do.

The uses of a word inside one document are far from independent, so G² of plain counts favours
whatever one document repeats. Counting documents instead (text dispersion keyness) favours the group
whose documents are longer, and ties most terms where documents are few. So counts are capped: a
document counts a term once, or up to the term's median rate in the document's group.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from lexloom.core.compute.arrays import Array, check_memory, frozen
from lexloom.core.compute.compiled import kernel, unsigned
from lexloom.core.messages.errors import InputError, listing, warn
from lexloom.core.messages.wording import shorten
from lexloom.core.metadata.groups import Groups
from lexloom.core.sparse.csr import Counts
from lexloom.core.text.phrases import Terms
from lexloom.explore.association import signed_g2
from lexloom.explore.frequencies import term_column
from lexloom.features.grouping import sum_rows


class _Uses(NamedTuple):
    """How some documents use some terms."""

    columns: Array
    cells: Array
    """Three rows: each term's count, its capped count, and its number of documents."""
    sizes: Array
    """The same three for all tokens together."""


def key_terms(
    counts: Counts,
    groups: Groups,
    sources: Array | None,
    target: object,
    terms: Terms,
    top: int | None,
) -> pd.DataFrame:
    """Set one group, or each in turn, against the rest. `sources` numbers the texts of pieces."""
    filled, width = np.flatnonzero(groups.sum(counts.lengths)), counts.rows.width
    if len(filled) < 2:
        raise InputError("Key terms need at least two groups that have words.")
    wanted = filled.tolist() if target is None else [groups.position(target)]
    if wanted[0] not in filled:
        raise InputError(f"The group {target!r} has no words.")
    check_memory(
        90 * len(wanted) * min(top or width, width),
        "Listing every group's terms",
        "Give a target, or top=.",
    )
    sides = {}
    if sources is not None:
        texts, of_texts = _joined(counts, groups, sources)
        has_several = of_texts.sum(texts.lengths > 0) > 1
        sides = _sides(texts, of_texts, [group for group in wanted if has_several[group]])
    # A group of one text has only its pieces to spread over, and is set against pieces.
    sides |= _sides(counts, groups, [group for group in wanted if group not in sides])
    if lone := [group for group in wanted if sides[group][0].sizes[2] == 1]:
        names = listing([shorten(str(name)) for name in groups.names()[lone]], 5)
        warn(
            f"Each of these groups is one document, so its key terms are only that document's: {names}."
        )
    tables = [_table(*sides[group], terms, top) for group in wanted]
    if target is not None:
        return tables[0]
    return groups.before(
        pd.concat(tables, ignore_index=True), filled.repeat(list(map(len, tables)))
    )


def _joined(counts: Counts, groups: Groups, sources: Array) -> tuple[Counts, Groups]:
    """Add up the pieces that share a text and a group. Give the sums, and their groups."""
    codes, keys = pd.factorize(sources.astype(np.int64) * len(groups) + groups.codes)
    texts = Groups(codes, pd.DataFrame(index=pd.RangeIndex(len(keys))))
    sums = Counts(sum_rows(counts.rows, texts), texts.sum(counts.lengths))
    return sums, Groups(keys % len(groups), groups.keys)


def _sides(counts: Counts, groups: Groups, wanted: list[int]) -> dict[int, tuple[_Uses, _Uses]]:
    """Give the uses of each wanted group, and those of all groups together."""
    if not wanted:
        return {}
    uses, width = dict(_uses_of_groups(counts, groups)), counts.rows.width
    overall, totals = np.zeros((3, width), np.int64), sum(own.sizes for own in uses.values())
    for own in uses.values():
        overall[:, own.columns] += own.cells
    seen = _Uses(np.arange(width), overall, np.asarray(totals))
    return {group: (uses[group], seen) for group in wanted}


def _uses_of_groups(counts: Counts, groups: Groups) -> Iterator[tuple[int, _Uses]]:
    """Add up the documents of each group that has words, in time that follows their size."""
    rows, (order, starts) = counts.rows, groups.members()
    source: Any = tuple(map(frozen, (rows.values, rows.columns, rows.offsets)))
    sums, met = np.zeros((rows.width, 2), np.int64), np.empty(rows.width + 1, np.int64)
    places = np.full(rows.width, -1, np.int32)
    for group, everyone in enumerate(np.split(order, starts[1:-1])):
        members = everyone[counts.lengths[everyone] > 0]
        if not len(members):
            continue
        columns = np.sort(met[: _add_up(*(*source, members, sums, met))])
        totals, documents = sums[columns].T
        usual = np.flatnonzero(documents > len(members) // 2)  # The others' median is 0.
        table, capped = np.zeros((len(usual), len(members))), documents.copy()
        places[columns[usual]] = np.arange(len(usual))
        _fill(*(*source, members, places, table))
        sums[columns], places[columns] = 0, -1
        lengths = counts.lengths[members]
        capped[usual] = _capped(table, lengths)
        sizes = lengths.sum(), lengths.sum() - (totals - capped).sum(), len(members)
        yield group, _Uses(columns, np.stack([totals, capped, documents]), np.array(sizes))


def _capped(table: Array, lengths: Array) -> Array:
    """Add up each term's row of counts, cut to its median rate. Of two medians, the lower counts."""
    middle = (len(lengths) - 1) // 2
    rates = np.partition(table / lengths, middle)[:, middle]
    return np.minimum(table, np.outer(rates, lengths).round().clip(1)).sum(axis=1)  # type: ignore[no-any-return]


def _table(own: _Uses, overall: _Uses, terms: Terms, top: int | None) -> pd.DataFrame:
    """Set a group against the rest; the most overused term first."""
    if top is None:
        seen, inside = np.flatnonzero(overall.cells[2]), np.zeros_like(overall.cells)
        inside[:, own.columns] = own.cells
        inside = inside[:, seen]
    else:
        seen, inside = own.columns, own.cells
    outside, other_sizes = overall.cells[:, seen] - inside, overall.sizes - own.sizes
    g2 = _keyness(inside, outside, own.sizes, other_sizes)
    order = np.argsort(-g2, kind="stable")
    special = np.flatnonzero((overall.cells[2, seen[order]] < overall.sizes[2]) & (g2[order] > 0))
    if len(special):  # A word of every document may be overused, but does not head the list.
        order[: special[0] + 1] = np.roll(order[: special[0] + 1], 1)
    order = order if top is None else order[g2[order] > 0][:top]
    target, reference = inside[0, order], outside[0, order]
    ratio = np.maximum(target, 0.5) / own.sizes[0] / (np.maximum(reference, 0.5) / other_sizes[0])
    columns = {
        "g2": g2[order],
        "log_ratio": np.log2(ratio),
        "target": target,
        "reference": reference,
        "documents": inside[2, order],
    }
    return pd.DataFrame({"term": term_column(terms, seen[order]), **columns})


def _keyness(inside: Array, outside: Array, sizes: Array, other_sizes: Array) -> Array:
    """Give the signed G² of the capped counts, given the cells and sizes of two sides."""

    def g2_of(kind: int, some: Array | slice) -> Array:
        own, total = inside[kind, some], sizes[kind] + other_sizes[kind]
        return signed_g2(own, own + outside[kind, some], sizes[kind], total)

    g2 = g2_of(1, slice(None))
    _, capped, documents = np.where(g2 > 0, inside, outside)  # The side that uses it more.
    # Short documents keep fewer of their repeats than long ones, which must make no term key.
    repeated = np.flatnonzero(capped > documents)
    plain = g2_of(0, repeated)
    g2[repeated] = g2[repeated].clip(np.minimum(plain, 0), np.maximum(plain, 0))
    g2[(documents == 1) & np.where(g2 > 0, sizes[2] > 1, other_sizes[2] > 1)] = 0
    return g2


@kernel
def _add_up(
    values: Array, columns: Array, offsets: Array, rows: Array, sums: Array, met: Array
) -> int:
    """Fill zeros with each term's count and documents in some rows. List the terms, and count them."""
    size = 0
    for row in rows:
        for index in range(offsets[row], offsets[row + 1]):
            column = unsigned(columns[unsigned(index)])
            met[unsigned(size)] = column
            size += sums[column, 1] == 0
            sums[column, 0] += values[unsigned(index)]
            sums[column, 1] += 1
    return size


@kernel
def _fill(
    values: Array, columns: Array, offsets: Array, rows: Array, places: Array, table: Array
) -> None:
    """Copy each of some rows to a column of `table`. `places` has each term's row there, or -1."""
    for number in range(len(rows)):
        for index in range(offsets[rows[number]], offsets[rows[number] + 1]):
            place = places[unsigned(columns[unsigned(index)])]
            if place >= 0:
                table[place, number] = values[unsigned(index)]
