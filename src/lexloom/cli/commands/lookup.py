"""`lexloom lookup`"""

from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING, Annotated

from click import BadParameter

from lexloom.cli.flags import Period, check_period, named_words
from lexloom.cli.output import Output
from lexloom.cli.parameters import Option
from lexloom.cli.source import Source
from lexloom.cli.steps import Steps, TextSteps
from lexloom.cli.streaming import Streaming, send_rows
from lexloom.core.files.paths import as_path
from lexloom.core.messages.progress import task

if TYPE_CHECKING:
    from pandas import DataFrame
    from pyarrow import Table

    from lexloom.core.metadata.groups import Groups
    from lexloom.objects.corpus import Corpus

_MOST_SHOWN_ACROSS = 8


def lookup(
    source: Source,
    output: Output,
    steps: Steps,
    streaming: Streaming,
    dictionary: Annotated[
        list[str] | None,
        Option(
            "--dictionary",
            "-d",
            metavar="FILE",
            help="Categories and words: CSV, Excel, JSON, LIWC's .dic or a list. May be repeated.",
        ),
    ] = None,
    category: Annotated[
        list[str] | None,
        Option(metavar="NAME=WORD,WORD", help="Count these words or wildcards. May be repeated."),
    ] = None,
    share: Annotated[bool, Option("--share", help="Divide by the number of words.")] = False,
    long: Annotated[
        bool, Option("--long", help="List the counts that are not zero, one a row.")
    ] = False,
    rows: Annotated[
        bool, Option("--rows", help="Give your rows back, each with its counts.")
    ] = False,
    period: Period = None,
) -> None:
    """Count each category of a dictionary in each document, or in each --label group."""
    from lexloom.reading.dictionary_files import read_dictionaries

    if not (dictionary or category):
        raise BadParameter('Give --dictionary FILE, or --category "money=cash,credit card".')
    if rows and (long or source.label is not None):
        raise BadParameter("It goes with neither --long nor --label.", param_hint="--rows")
    if steps.has_ngrams:
        raise BadParameter("A dictionary's phrases are found without it.", param_hint="--ngrams")
    output.check_suffix()
    check_period(period, source.label)
    files = list(map(as_path, dictionary or ()))
    categories = read_dictionaries(files)
    for name, words in named_words(category).items():
        categories.setdefault(name.strip(), []).extend(words)
    long = long or (output.is_pretty and len(categories) > _MOST_SHOWN_ACROSS)
    counter = _Counter(steps, categories, share, long)
    # Rows come back as they were, whatever is cleaned away for counting.
    first = replace(steps, clean=None) if rows else steps
    corpus = streaming.read(output.path, source, first, other_inputs=files)
    if source.label is None:
        rows_of = _Counter.own_rows if rows else _Counter.of_documents
        send_rows(corpus, output, "Looking up words", partial(rows_of, counter))
        return

    from lexloom.cli.groups import GROUP, Tallies

    with task("Looking up words"):
        tallies = Tallies.of(corpus, source.label, period, counter.of_groups)
    sums = tallies.table.groupby(GROUP).sum()
    table = counter.laid_out(sums.iloc[:, :2], sums.iloc[:, 2:].set_axis(list(categories), axis=1))
    output.write(tallies.named(table, table.index.to_numpy()), whole=True)


@dataclass(frozen=True)
class _Counter:
    """What is counted in each batch, and how it is shown."""

    steps: Steps
    categories: dict[str, list[str]]
    share: bool
    long: bool

    def of_documents(self, corpus: "Corpus") -> "DataFrame":
        from lexloom.cli.layouts import with_leading

        table = self.laid_out(*self._counted(corpus))
        return with_leading(table, table.index.to_frame(name="document"))

    def of_groups(self, corpus: "Corpus", groups: "Groups") -> "DataFrame":
        from lexloom.cli.groups import GROUP

        sizes, counts = self._counted(corpus, groups)
        numbered = counts.set_axis(range(counts.shape[1]), axis=1).add_prefix("c")
        return sizes.join(numbered.reset_index(drop=True)).reset_index(names=GROUP)

    def own_rows(self, corpus: "Corpus") -> "Table":
        from lexloom.cli.layouts import user_rows

        cleaned = TextSteps(self.steps.clean, self.steps.keep_spaces).prepare(corpus)
        return user_rows(corpus, replace(self, long=False).laid_out(*self._counted(cleaned)))

    def laid_out(self, sizes: "DataFrame", counts: "DataFrame") -> "DataFrame":
        """Give a column a category, or a row a count. The index says whose each row is."""
        from lexloom.cli.layouts import filled_cells, with_leading

        if self.share:
            counts = counts.div(sizes["words"].clip(lower=1), axis=0)
        if not self.long:
            return with_leading(counts, sizes)
        table = filled_cells(counts, "category", "share" if self.share else "count")
        return with_leading(table, sizes.loc[table.index])

    def _counted(
        self, corpus: "Corpus", groups: "Groups | None" = None
    ) -> tuple["DataFrame", "DataFrame"]:
        """Give the sizes of the documents or the groups, and their counts."""
        from pandas import DataFrame

        from lexloom.core.compute.arrays import lengths_of
        from lexloom.recipe.token_steps import word_counts

        tokens = self.steps.apply(corpus)
        words = word_counts(tokens._stream)
        if groups is None:
            return DataFrame({"words": words}, corpus._index()), tokens.lookup(self.categories)
        sizes = {"documents": lengths_of(groups.members()[1]), "words": groups.sum(words)}
        return DataFrame(sizes), tokens.lookup(self.categories, by=groups.codes)
