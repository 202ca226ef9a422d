"""`lexloom tokenize`"""

from lexloom.cli.output import Output, read_for
from lexloom.cli.source import Source
from lexloom.cli.steps import Steps
from lexloom.core.progress import task

AS_TYPED = Steps(words=False, lower=False)


def tokenize(source: Source, output: Output, steps: Steps = AS_TYPED) -> None:
    """List each token with its document and its place in the text."""
    from lexloom.cli.layouts import with_label

    output.check_suffix()
    corpus = read_for(output.path, source, steps)
    with task("Listing tokens"):
        table = with_label(steps.apply(corpus).to_pandas(), corpus.meta, source.label)
    output.write(table)
