"""`lexloom collocations`"""

from enum import StrEnum
from operator import methodcaller
from typing import TYPE_CHECKING, Annotated

from click import BadParameter

from lexloom.cli.flags import Period, check_period
from lexloom.cli.messages import say
from lexloom.cli.output import Output, read_for
from lexloom.cli.parameters import Option
from lexloom.cli.source import Source
from lexloom.cli.steps import CONTENT_WORDS, Steps
from lexloom.core.messages.progress import task
from lexloom.core.messages.wording import counted

if TYPE_CHECKING:
    from pandas import DataFrame

    from lexloom.core.metadata.groups import Groups
    from lexloom.objects.tokens import Tokens


class Score(StrEnum):
    LOG_LIKELIHOOD = "log_likelihood"
    PMI = "pmi"


def collocations(
    source: Source,
    output: Output,
    steps: Steps = CONTENT_WORDS,
    min_count: Annotated[
        int, Option(metavar="N", min=1, help="List only the pairs that occur so often.")
    ] = 2,
    by: Annotated[Score, Option(help="The score to sort by.")] = Score.LOG_LIKELIHOOD,
    period: Period = None,
    top: Annotated[
        int | None,
        Option(
            "--top", "-k", metavar="N", min=1, help="Keep the N best pairs, of each --label group."
        ),
    ] = None,
) -> None:
    """List the word pairs that occur together more than chance has it."""
    from lexloom.core.metadata.groups import find_groups

    output.check_suffix()
    check_period(period, source.label)
    if steps.has_ngrams:
        raise BadParameter("Collocations are pairs of single words.", param_hint="--ngrams")
    corpus = read_for(output.path, source, steps)
    pairs_of = methodcaller("collocations", min_count=min_count, by=by.value, top=top)
    with task("Finding pairs"):
        tokens, columns = steps.within(corpus.language).apply(corpus), source.by(corpus)
        if columns is None or not len(corpus):
            table = pairs_of(tokens)
        else:
            table = _of_each(tokens, find_groups(corpus._documents, columns, period), pairs_of)
    if not len(table):
        say(f"No pair of words occurs {counted(min_count, 'time')} or more, beyond chance.")
    output.write(table, whole=top is not None)


def _of_each(tokens: "Tokens", groups: "Groups", pairs_of: methodcaller) -> "DataFrame":
    import numpy as np
    import pandas as pd

    order, offsets = groups.members()
    tables = [pairs_of(tokens._take(rows)) for rows in np.split(order, offsets[1:-1])]
    owners = np.arange(len(groups)).repeat(list(map(len, tables)))
    return groups.before(pd.concat(tables, ignore_index=True), owners)
