"""`lexloom similar` and `lexloom duplicates`"""

from typing import Annotated

from typer import BadParameter, Option

from lexloom.cli.meaning import Meaning
from lexloom.cli.messages import say
from lexloom.cli.output import Output, read_for
from lexloom.cli.source import Source
from lexloom.cli.steps import Steps
from lexloom.core.wording import counted


def similar(
    source: Source,
    output: Output,
    steps: Steps,
    meaning: Meaning,
    to: Annotated[
        list[str] | None,
        Option("--to", "--query", metavar="TEXT", help="Compare with this text. May be repeated."),
    ] = None,
    top: Annotated[
        int, Option("--top", "-k", metavar="N", min=1, help="List so many neighbours.")
    ] = 10,
    matrix: Annotated[
        bool, Option("--matrix", help="Give the cosine of every pair, as a square table.")
    ] = False,
) -> None:
    """List each document's closest neighbours, or those of a text."""
    from lexloom.cli import layouts

    if matrix and to:
        raise BadParameter("Give either --matrix or --to.")
    output.check_suffix()
    corpus = read_for(output.path, source, steps, other_inputs=meaning.files)
    vectors = meaning.compare(corpus, steps)
    if matrix:
        output.write(layouts.with_names(vectors.similarity()))
        return
    table = vectors.nearest(to or None, k=top)
    if to:
        table["query"] = [to[number] for number in table["query"]]
    table = layouts.with_openings(table, corpus, {"document": "text"})
    output.write(layouts.with_label(table, corpus.meta, source.label), whole=bool(to))


def duplicates(
    source: Source,
    output: Output,
    steps: Steps,
    meaning: Meaning,
    threshold: Annotated[
        float, Option(metavar="COSINE", help="How alike duplicates are, above 0 and up to 1.")
    ] = 0.9,
    unique: Annotated[
        bool, Option("--unique", help="Give the documents, with only the first of each group.")
    ] = False,
) -> None:
    """List the pairs of documents that are nearly the same, or leave out the repeats."""
    from lexloom.cli import layouts

    output.check_suffix()
    original = read_for(output.path, source, steps, other_inputs=meaning.files, prepared=False)
    corpus = steps.prepare(original)
    vectors = meaning.compare(corpus, steps)
    if not unique:
        texts = {"first": "first_text", "second": "second_text"}
        output.write(layouts.with_openings(vectors.duplicates(threshold), corpus, texts))
        return
    repeats = vectors.is_duplicate(threshold)
    say(
        f"Left out {counted(int(repeats.sum()), 'duplicate')} of {counted(len(corpus), 'document')}."
    )
    output.write(layouts.user_rows((corpus if steps.sentences else original).filter(~repeats)))
