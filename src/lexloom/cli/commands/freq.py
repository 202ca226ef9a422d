"""`lexloom freq`"""

from typing import Annotated

from lexloom.cli.flags import Period, check_period
from lexloom.cli.output import Output
from lexloom.cli.parameters import Option
from lexloom.cli.source import Source
from lexloom.cli.steps import Steps
from lexloom.cli.streaming import Streaming
from lexloom.core.messages.progress import task


def freq(
    source: Source,
    output: Output,
    steps: Steps,
    streaming: Streaming,
    period: Period = None,
    top: Annotated[
        int | None,
        Option(
            "--top",
            "-k",
            metavar="N",
            min=1,
            help="Keep the N most frequent terms, of each --label group.",
        ),
    ] = None,
) -> None:
    """Count the terms, most frequent first."""
    output.check_suffix()
    check_period(period, source.label)
    corpus = streaming.read(output.path, source, steps)
    with task("Building the table"):
        table = steps.apply(corpus).frequencies(by=source.by(corpus), period=period, top=top)
    output.write(table, whole=top is not None)
