"""Which groups and times differ from the rest by more than chance."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from lexloom.core.compute.arrays import Array
from lexloom.core.messages.errors import gathering_warnings
from lexloom.explore.chance import excesses, least_beyond_chance
from lexloom.objects.matrix import TermMatrix
from lexloom.report.study import Study
from lexloom.report.views import percent, terms_by

_RANKED = 100
"""So many of each group's terms are tested. More would only let weaker ones pass."""
_FEWEST_DOCUMENTS = 3


class KeyTerms(NamedTuple):
    """Each group's terms, strongest first, and the Python that keeps them of a table of keyness."""

    terms: dict[Any, list[str]]
    code: str


def key_terms(counts: TermMatrix, groups: Array, top: int) -> KeyTerms:
    """List what each group uses more than chance has it. The groups are numbered."""
    filled = len(np.unique(groups[counts.lengths.to_numpy() > 0]))
    if filled < 2:
        return KeyTerms({}, "")
    with gathering_warnings():  # A section names the groups of one document itself.
        table = counts.keyness(groups, top=_RANKED)
    # A rarer term could not pass, unless a group is one document.
    candidates = np.count_nonzero(
        counts.document_frequency >= min(_FEWEST_DOCUMENTS, len(counts) // filled)
    )
    least = least_beyond_chance(table["g2"].to_numpy(), filled * candidates)
    passed = table[table["g2"] >= least].groupby("group").head(top)
    return KeyTerms(terms_by(passed, "group"), f".query('g2 >= {least - 1e-6:.7f}')")


def leaders(study: Study, values: pd.DataFrame, owners: Array) -> dict[Any, tuple[str, float]]:
    """Name for each column the group with the highest mean beyond chance, and give that mean."""
    if study.groups is None or not len(owners):
        return {}
    own = values.groupby(owners).mean()  # The passages of one document are not independent.
    codes = np.unique(study.groups.codes[own.index], return_inverse=True)[1]
    means = values.groupby(study.groups.codes[owners]).mean()
    means = means.where(excesses(own.to_numpy(float), codes) > 0).dropna(axis=1, how="all")
    names = study.groups.categories
    return {it: (study.group_name(names[means[it].idxmax()]), means[it].max()) for it in means}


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
