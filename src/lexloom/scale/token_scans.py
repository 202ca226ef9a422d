"""The tokens of a scan."""

from collections.abc import Mapping
from functools import partial
from operator import methodcaller
from typing import Any, Self

import pandas as pd

from lexloom.core.files.paths import PathLike
from lexloom.core.messages.errors import NotStreamableError
from lexloom.core.messages.options import k_or_top, whole_number
from lexloom.core.metadata.groups import find_groups
from lexloom.core.text.sorting import sort_order
from lexloom.explore.dictionaries import categories_of
from lexloom.explore.frequencies import GroupCounts
from lexloom.language.folding import fold_word
from lexloom.objects.corpus import Corpus, check_count_options
from lexloom.objects.token_files import writer_of
from lexloom.objects.token_verbs import TokenVerbs
from lexloom.objects.tokens import Tokens
from lexloom.recipe.base import AnyStep
from lexloom.recipe.matrix_steps import Count
from lexloom.recipe.token_steps import TokenStep, word_counts
from lexloom.scale.base_scan import BaseScan, of_batch, tokens_of
from lexloom.scale.fitting import last_of, totals_of
from lexloom.scale.results import ShardedMatrix
from lexloom.scale.sources import Source
from lexloom.scale.sums import GroupSum, TermSum


class TokenScan(BaseScan, TokenVerbs):
    """The tokens of a scan."""

    _in_memory = Tokens

    def __init__(self, source: Source) -> None:
        super().__init__(source)
        self._stream, self._recipe = self._empty._stream, self.recipe

    def count(self, **options: Any) -> ShardedMatrix:
        """Do as `Tokens.count`. The limits are applied to the counts of all batches together."""
        check_count_options(options)
        return self._counted(self.recipe.then(Count.of(**options).respelled(fold_word)))

    @k_or_top
    def frequencies(
        self, by: Any = None, *, period: str | None = None, top: int | None = None
    ) -> pd.DataFrame:
        """Do as `Tokens.frequencies`. `by` is one or more of the metadata's columns."""
        top, steps = None if top is None else whole_number("top", top), self.recipe.replayed
        if by is None and period is None:
            with self._source.job() as job:
                outcome = job.run("Counting terms", make=partial(totals_of, steps), new_sum=TermSum)
                return job.runner.call(_frequency_table, outcome.total, top)
        columns = [by] if isinstance(by, str) or by is None else list(by)
        if not all(isinstance(name, str | None) for name in columns):
            raise NotStreamableError(
                "A scan is grouped by columns of its metadata. Name them in by."
            )
        with self._source.job(placed=True) as job:
            make = partial(_group_counts, steps, by and columns, period)
            counts = job.runner.fetch(job.run("Counting terms", make=make, new_sum=GroupSum).total)
        return self._empty.frequencies() if counts is None else counts.table(top)  # type: ignore[no-any-return]

    def lookup(
        self, dictionary: Mapping[str, Any] | PathLike, *, share: bool = False
    ) -> pd.DataFrame:
        """Do as `Tokens.lookup` for each document, a batch at a time."""
        dictionary = categories_of(dictionary)  # Its words may come from iterators.
        return self._row_each("Looking up words", methodcaller("lookup", dictionary, share=share))

    def export(self, path: PathLike) -> None:
        """Do as `Tokens.export`, a batch at a time."""
        rows_of, write = writer_of(path, self.files)
        rows_of(self._empty)
        make = partial(of_batch, self.recipe, rows_of)
        self._source.export_rows(path, "Listing tokens", make, self.recipe, write)

    def _then(self, step: TokenStep) -> Self:
        return self._with(self._empty._then(step).recipe[-1])

    def _finish(self, corpus: Corpus) -> Tokens:
        return tokens_of(self.recipe, corpus)


def _frequency_table(totals: Any, top: int | None) -> pd.DataFrame:
    order = sort_order(totals.terms)
    columns = (totals.terms.take(order), totals.occurrences[order], totals.frequency[order])
    return GroupCounts.of_all(totals.tokens, *columns).table(top)


def _group_counts(steps: list[AnyStep], by: Any, period: str | None, corpus: Corpus) -> GroupCounts:
    for name in by or ():  # As many names as the batch has documents could pass for labels.
        corpus._documents.column(name, "by")
    stream = last_of(steps, corpus)
    return GroupCounts.of(stream, word_counts(stream), find_groups(corpus._documents, by, period))
