"""`lexloom kwic`"""

from typing import Annotated

from click import BadParameter

from lexloom.cli.messages import say
from lexloom.cli.output import Output, read_for
from lexloom.cli.parameters import Option
from lexloom.cli.source import Source
from lexloom.cli.steps import AS_TYPED, Steps
from lexloom.core.messages.progress import task
from lexloom.core.messages.wording import counted


def kwic(
    source: Source,
    output: Output,
    steps: Steps = AS_TYPED,
    window: Annotated[int, Option(metavar="N", min=0, help="Tokens of context on each side.")] = 6,
    match_case: Annotated[bool, Option("--match-case", help="Tell Paris from paris.")] = False,
) -> None:
    """Show a word, phrase or wildcard in context: lexloom kwic PATH "free*"."""
    from lexloom.cli.layouts import with_label

    if not source.paths or len(source.paths) < 2:
        raise BadParameter('Give files, then what to find: lexloom kwic PATH "free*".')
    source, pattern = source.with_query("kwic")
    output.check_suffix()
    corpus = read_for(output.path, source, steps)
    with task("Searching"):
        table = steps.apply(corpus).kwic(pattern, window=window, ignore_case=not match_case)
    if not len(table):
        say(f"There is no {pattern!r} in {counted(len(corpus), 'document')}.")
    if output.is_pretty:
        table = table.drop(columns=["start", "end"])
    output.write(with_label(table, corpus.meta, source.label))
