"""Which groups and times differ from the rest by more than chance."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from lexloom.core.compute.arrays import Array
from lexloom.core.messages.errors import gathering_warnings
from lexloom.explore.chance import excesses, least_beyond_chance, least_beyond_shuffles
from lexloom.objects.matrix import TermMatrix
from lexloom.report.study import Study
from lexloom.report.views import percent, terms_by

_RANKED = 100
"""So many of each group's terms are tested. More would only let weaker ones pass."""
_FEWEST_DOCUMENTS = 3
_LONG_DOCUMENT = 150
"""From this mean number of terms on, a few documents can give a term a high G² by chance."""
_FEWEST_SHUFFLES, _MOST_SHUFFLES = 2, 15
_SHUFFLED_GROUPS, _SHUFFLED_CELLS = 300, 3_000_000


class KeyTerms(NamedTuple):
    """Each group's terms, and the Python that picks them from a table of keyness.

    The strongest come first, and so does the group that has those.
    """

    terms: dict[Any, list[str]]
    code: str = ""


def key_terms(counts: TermMatrix, groups: Array, top: int = _RANKED) -> KeyTerms:
    """List what each group uses more than chance has it. The groups are numbered."""
    filled = len(np.unique(groups[counts.lengths.to_numpy() > 0]))
    if filled < 2:
        return KeyTerms({})
    table = _keyness(counts, groups)
    # A rarer term could not pass, unless groups are smaller than that.
    fewest = min(_FEWEST_DOCUMENTS, len(counts) // filled)
    tests = filled * int(np.count_nonzero(counts.document_frequency >= fewest))
    rule = _at_least(least_beyond_chance(table["g2"].to_numpy(), tests))
    if counts.lengths.mean() >= _LONG_DOCUMENT and len(shared := _shared_scores(table)):
        affordable = min(_SHUFFLED_GROUPS // filled, _SHUFFLED_CELLS // counts.matrix.nnz)
        rng, times = np.random.default_rng(0), np.clip(affordable, _FEWEST_SHUFFLES, _MOST_SHUFFLES)
        shuffled = [_shared_scores(_keyness(counts, rng.permutation(groups))) for _ in range(times)]
        rule += f" and (documents == 1 or {_at_least(least_beyond_shuffles(shared, shuffled))})"
    passed = table.query(rule).sort_values("g2", ascending=False, kind="stable")
    return KeyTerms(terms_by(passed.groupby("group").head(top), "group"), f".query({rule!r})")


def _keyness(counts: TermMatrix, groups: Array) -> pd.DataFrame:
    with gathering_warnings():  # A section names the groups of one document itself.
        return counts.keyness(groups, top=_RANKED)


def _shared_scores(table: pd.DataFrame) -> Array:
    """Leave out the groups of one document, which any shuffle has again."""
    return table["g2"][table["documents"] > 1].to_numpy()


def _at_least(least: float) -> str:
    return f"g2 >= {least - 1e-4:.4f}"


def leaders(study: Study, values: pd.DataFrame, owners: Array) -> dict[Any, tuple[str, float]]:
    """Name for each column the group with the highest mean beyond chance, and give that mean."""
    if study.groups is None or not len(owners):
        return {}
    own = values.groupby(owners).mean()  # The passages of one document are not independent.
    codes = np.unique(study.groups.codes[own.index], return_inverse=True)[1]
    means = values.groupby(study.groups.codes[owners]).mean()
    means = means.where(excesses(own.to_numpy(float), codes) > 0).dropna(axis=1, how="all")
    names = study.groups.categories[means.idxmax().to_numpy(int)]
    return dict(
        zip(means, zip(map(study.group_name, names), means.max(), strict=True), strict=True)
    )


def shifts(study: Study, values: pd.DataFrame, owners: Array) -> dict[Any, str]:
    """Describe the columns of shares that differ between the two halves of the time, clearest first."""
    if study.timeline is None:
        return {}
    periods, middle = study.timeline.periods, study.timeline.middle
    dated, owners = values[periods[owners] >= 0], owners[periods[owners] >= 0]
    own = dated.groupby(owners).mean()
    halves = (periods[own.index] >= middle).astype(int)
    if len(set(halves)) < 2:
        return {}
    means = dated.groupby(periods[owners] >= middle).mean()
    scores = pd.Series(excesses(own.to_numpy(float), halves).max(axis=0), values.columns)
    return {
        name: f"{'rose' if after > before else 'fell'} from {percent(before)} to {percent(after)}"
        for name in scores[scores > 0].sort_values(ascending=False).index
        for before, after in [means[name]]
        if percent(before) != percent(after)
    }
