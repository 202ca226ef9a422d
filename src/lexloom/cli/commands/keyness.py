"""`lexloom keyness`"""

from typing import Annotated

from lexloom.cli.flags import Period, check_period
from lexloom.cli.messages import say
from lexloom.cli.output import Output, read_for
from lexloom.cli.parameters import Option
from lexloom.cli.source import Source, no_label
from lexloom.cli.steps import Steps
from lexloom.core.messages.progress import task

_TOP_OF_EACH = 10


def keyness(
    source: Source,
    output: Output,
    steps: Steps,
    target: Annotated[
        str | None,
        Option(metavar="VALUE", help="Set only this group against the rest, and list all terms."),
    ] = None,
    period: Period = None,
    top: Annotated[
        int | None,
        Option(
            "--top",
            "-k",
            metavar="N",
            min=1,
            help=f"List the N most overused terms: {_TOP_OF_EACH} of each group by default.",
        ),
    ] = None,
) -> None:
    """List the terms that set each --label group apart from the rest."""
    output.check_suffix()
    check_period(period, source.label)
    corpus = read_for(output.path, source, steps)
    if (by := source.by(corpus)) is None:
        raise no_label("Name the column of the groups to compare.", corpus)
    wanted: str | list[str] | None = target
    if target is None:
        top = top or _TOP_OF_EACH
    elif isinstance(by, list) and target.count(",") == len(by) - 1:
        wanted = list(map(str.strip, target.split(",")))
    with task("Comparing the groups"):
        table = steps.apply(corpus).count().keyness(by, wanted, period=period, top=top)
    if not len(table):
        say("No term is used more in one group than in the rest.")
    output.write(table, whole=top is not None)
