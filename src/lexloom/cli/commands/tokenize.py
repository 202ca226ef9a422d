"""`lexloom tokenize`"""

from typing import Annotated

from typer import Option

from lexloom.cli.output import Output, read_for
from lexloom.cli.source import Source
from lexloom.cli.steps import AS_TYPED, Steps
from lexloom.core.messages.progress import task


def tokenize(
    source: Source,
    output: Output,
    steps: Steps = AS_TYPED,
    tags: Annotated[
        bool, Option("--tag", help="Add each token's sentence and part of speech.")
    ] = False,
) -> None:
    """List each token with its document and its place in the text."""
    from lexloom.cli.layouts import with_label

    output.check_suffix()
    corpus = read_for(output.path, source, steps)
    with task("Listing tokens"):
        tokens = steps.apply(corpus)
        table = (tokens.tag() if tags else tokens).to_pandas()
    output.write(with_label(table, tokens.meta, source.label))
