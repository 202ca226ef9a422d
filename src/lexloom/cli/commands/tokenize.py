"""`lexloom tokenize`"""

from functools import partial
from typing import TYPE_CHECKING, Annotated

from lexloom.cli.messages import say
from lexloom.cli.output import Output
from lexloom.cli.parameters import Option
from lexloom.cli.source import Source
from lexloom.cli.steps import AS_TYPED, Steps
from lexloom.cli.streaming import Streaming, send_rows

if TYPE_CHECKING:
    import pandas as pd

    from lexloom.objects.corpus import Corpus


def tokenize(
    source: Source,
    output: Output,
    streaming: Streaming,
    steps: Steps = AS_TYPED,
    tags: Annotated[
        bool, Option("--tag", help="Add each token's sentence and part of speech.")
    ] = False,
    parse: Annotated[
        bool, Option("--parse", help="Also add its head and relation. -o FILE.conllu implies this.")
    ] = False,
) -> None:
    """List each token with its document and its place in the text."""
    from lexloom.objects.token_files import CONLLU

    is_conllu = output.suffix == CONLLU
    if not is_conllu:
        output.check_suffix()
    corpus = streaming.read(output.path, source, steps)
    if is_conllu:
        assert output.path
        steps.apply(corpus, parse=True).export(output.path)
        say(f"Wrote the parsed sentences to {output.path}.")
    else:
        send_rows(
            corpus, output, "Listing tokens", partial(_rows, steps, tags, parse, source.label)
        )


def _rows(
    steps: Steps, tags: bool, parse: bool, label: str | None, corpus: "Corpus"
) -> "pd.DataFrame":
    from lexloom.cli.layouts import with_label

    tokens = steps.apply(corpus, parse=parse)
    return with_label((tokens.tag() if tags else tokens).to_pandas(), tokens.meta, label)
