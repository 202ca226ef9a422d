"""`lexloom entities` and `lexloom relations`"""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from click import BadParameter

import lexloom as lx
from lexloom.cli.flags import Period, check_period
from lexloom.cli.output import Output
from lexloom.cli.parameters import Option
from lexloom.cli.source import Source
from lexloom.cli.steps import TextSteps, listed_words, read_words
from lexloom.cli.streaming import Streaming, send_rows
from lexloom.core.files.paths import as_path
from lexloom.core.messages.options import one_of

if TYPE_CHECKING:
    import pandas as pd

    from lexloom.core.metadata.groups import Groups
    from lexloom.objects.corpus import Corpus

type Lists = dict[str, list[str]]


def entities(
    source: Source,
    output: Output,
    steps: TextSteps,
    streaming: Streaming,
    types: Annotated[
        list[str] | None,
        Option(
            "--type",
            metavar="TYPE,TYPE",
            help="Keep only these: person, organization, place, date, money, percent or your own.",
        ),
    ] = None,
    extra: Annotated[
        list[str] | None,
        Option(
            metavar="TYPE=FILE", help="Also find the names in a file, one a line. May be repeated."
        ),
    ] = None,
    counts: Annotated[
        bool, Option("--counts", help="Count each entity in all, as --label does for each group.")
    ] = False,
    period: Period = None,
    top: Annotated[
        int | None,
        Option("--top", "-k", metavar="N", min=1, help="Count, and keep the N most frequent."),
    ] = None,
) -> None:
    """List the people, organizations, places, dates and sums that are named, or count them."""
    from lexloom.annotate.entities.mentions import TYPES
    from lexloom.explore.entity_counts import summed

    output.check_suffix()
    check_period(period, source.label)
    files = list(map(_list_file, extra or ()))
    lists: Lists = {}
    for name, path in files:
        lists.setdefault(name, []).extend(read_words(path, "--extra"))
    wanted = [one_of("--type", it, (*TYPES, *lists)) for it in listed_words(types) or ()]
    corpus = streaming.read(output.path, source, steps, other_inputs=[path for _, path in files])
    if not (counts or top or source.label is not None):
        send_rows(corpus, output, "Finding entities", partial(_mentions, lists, wanted))
        return
    count = partial(_counts, lists, wanted)
    if source.label is None:
        parts = count(corpus) if isinstance(corpus, lx.Corpus) else corpus._rows("Counting", count)
        table = summed(parts, None, top)
    else:
        from lexloom.cli.groups import GROUP, Tallies

        tallies = Tallies.of(corpus, source.label, period, count)
        table = summed(tallies.table, GROUP, top)
        table = tallies.named(table.drop(columns=GROUP), table[GROUP].to_numpy())
    output.write(table, whole=top is not None)


def relations(source: Source, output: Output, steps: TextSteps, streaming: Streaming) -> None:
    """List who did what, as subject, predicate and object."""
    output.check_suffix()
    corpus = streaming.read(output.path, source, steps)
    send_rows(corpus, output, "Finding relations", partial(_relations, source.label))


def _list_file(given: str) -> tuple[str, Path]:
    name, _, path = given.partition("=")
    if not (name.strip() and path):
        message = "Give a type and a file, as in product=products.txt."
        raise BadParameter(message, param_hint="--extra")
    return name.strip(), as_path(path)


def _mentions(lists: Lists, wanted: list[str], corpus: "Corpus") -> "pd.DataFrame":
    table = corpus.entities(extra=lists)
    return table[table["type"].isin(wanted)] if wanted else table


def _counts(
    lists: Lists, wanted: list[str], corpus: "Corpus", groups: "Groups | None" = None
) -> "pd.DataFrame":
    import pandas as pd

    from lexloom.explore.entity_counts import tallied

    labels = None if groups is None else pd.Series(groups.codes)
    return tallied(_mentions(lists, wanted, corpus), corpus._documents.index, labels)


def _relations(label: str | None, corpus: "Corpus") -> "pd.DataFrame":
    from lexloom.cli.layouts import with_label

    return with_label(corpus.relations(), corpus.meta, label)
