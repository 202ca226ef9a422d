"""`lexloom kwic` and `lexloom topics`"""

from dataclasses import replace
from typing import Annotated

from typer import BadParameter, Option

from lexloom.cli.meaning import Bundle, Meaning, check_bundle
from lexloom.cli.messages import say
from lexloom.cli.output import Output, read_for
from lexloom.cli.saved import is_saved
from lexloom.cli.source import Source
from lexloom.cli.steps import AS_TYPED, CONTENT_WORDS, Steps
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


def topics(
    source: Source,
    output: Output,
    meaning: Meaning,
    steps: Steps = CONTENT_WORDS,
    number: Annotated[int, Option("--topics", "-k", metavar="N", min=1, help="How many.")] = 10,
    cluster: Annotated[
        bool, Option("--cluster", help="Put each document in one group, not in a mix of topics.")
    ] = False,
    chunks: Annotated[
        int | None, Option(metavar="WORDS", min=1, help="Cut long texts into pieces first.")
    ] = None,
    rows: Annotated[
        bool, Option("--rows", help="Give your documents back, each with its topic.")
    ] = False,
    seed: Annotated[int, Option(metavar="N", min=0, help="Seeds the random choices.")] = 0,
    bundle: Bundle = False,
) -> None:
    """Find topics or clusters: their shares, top terms and most typical documents.

    With --label, each group's shares are added. -o also takes a .lexloom file for lexloom.load.
    """
    import pandas as pd

    from lexloom.cli.layouts import user_rows

    is_model = output.path is not None and is_saved(output.path)
    check_bundle(bundle, is_model)
    if not is_model:
        output.check_suffix()
    # The column "document" comes to be only once the texts are cut.
    readable = replace(source, label=None) if chunks and source.label == "document" else source
    original = read_for(output.path, readable, steps, other_inputs=meaning.files, prepared=False)
    corpus = steps.prepare(original)
    corpus = corpus.chunks(chunks) if chunks else corpus
    if meaning:
        is_usual = steps.is_like(CONTENT_WORDS)
        themes = meaning.embed(corpus, Steps() if is_usual else steps).cluster(number, seed=seed)
    else:
        counts = steps.within(corpus.language).apply(corpus).count()
        themes = (counts.cluster if cluster else counts.topics)(number, seed=seed)
    if is_model and output.path:
        themes.save(output.path, bundle=bundle)
        say(f"Wrote the model to {output.path}.")
    elif rows:
        output.write(
            user_rows(
                corpus if chunks or steps.sentences else original, themes.to_pandas().iloc[:, -3:]
            )
        )
    else:
        kind = str(themes.assignments.name)
        table = pd.DataFrame(
            {
                "share": themes.shares(),
                "terms": themes.terms.groupby(kind)["term"].agg(", ".join),
                "typical": themes.typical()
                .astype({"document": str})
                .groupby(kind)["document"]
                .agg(", ".join),
            }
        )
        if source.label:
            table = table.join(themes.shares(source.label).T.add_prefix(f"{source.label}="))
        output.write(table.reset_index(), whole=True)
