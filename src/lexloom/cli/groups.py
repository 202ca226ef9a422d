"""The groups of `--label` and `--period`, in memory and across the batches of a scan."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import pandas as pd

from lexloom.cli.columns import columns_named
from lexloom.cli.layouts import with_leading
from lexloom.core.compute.arrays import Array
from lexloom.core.metadata.documents import Documents
from lexloom.core.metadata.groups import Groups, find_groups
from lexloom.objects.corpus import Corpus
from lexloom.scale.scans import Scan

GROUP = "group"
_KEY = "\0"  # Starts the name of a user's column, which so clashes with none of a tally's.

type Tally = Callable[[Corpus, Groups], pd.DataFrame]


@dataclass(frozen=True)
class Tallies:
    """The rows that each batch gave, whose column `GROUP` numbers the groups of all batches."""

    table: pd.DataFrame
    keys: pd.DataFrame

    @classmethod
    def of(cls, corpus: Corpus | Scan, label: str, period: str | None, tally: Tally) -> Tallies:
        """Run `tally`, whose column `GROUP` numbers the groups that it is handed."""
        make = partial(_with_keys, label, period, tally)
        table = make(corpus) if isinstance(corpus, Corpus) else corpus._rows("Counting", make)
        names = [name for name in table.columns if name.startswith(_KEY)]
        groups = find_groups(Documents(len(table), columns=table[names]), names)
        keys = groups.keys.rename(columns=lambda name: name.removeprefix(_KEY))
        return cls(table.drop(columns=names).assign(**{GROUP: groups.codes}), keys)

    def named(self, table: pd.DataFrame, groups: Array) -> pd.DataFrame:
        """Put the values of each row's group in front of a table."""
        return with_leading(table, self.keys.iloc[groups])


def _with_keys(label: str, period: str | None, tally: Tally, corpus: Any) -> pd.DataFrame:
    documents = corpus._documents
    by = {name: documents.column(name, "") for name in columns_named(label, documents.table)}
    groups = find_groups(documents, list(by), period)
    table = tally(corpus, groups).reset_index(drop=True)
    keys = groups.keys.iloc[table[GROUP]].reset_index(drop=True)
    return pd.concat([table, keys.add_prefix(_KEY)], axis=1)
