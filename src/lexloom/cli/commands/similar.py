"""`lexloom similar` and `lexloom duplicates`"""

import os
import re
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from click import BadParameter

import lexloom as lx
from lexloom.cli.meaning import Meaning
from lexloom.cli.messages import say
from lexloom.cli.output import Output, read_for
from lexloom.cli.parameters import Option
from lexloom.cli.source import Source
from lexloom.cli.steps import Steps
from lexloom.core.messages.wording import counted

if TYPE_CHECKING:
    from lexloom.objects.corpus import Corpus


def similar(
    source: Source,
    output: Output,
    steps: Steps,
    meaning: Meaning,
    to: Annotated[
        list[str] | None,
        Option(
            "--to",
            "--query",
            metavar="TEXT",
            help="Compare with this text, file or named document. May be repeated.",
        ),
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
    inputs = [*meaning.files, *map(Path, filter(_is_file, to or ()))]
    original = read_for(output.path, source, steps, other_inputs=inputs, prepared=False)
    corpus = steps.prepare(original)
    vectors = meaning.compare(corpus, steps)
    if matrix:
        output.write(layouts.with_names(vectors.similarity()))
        return
    if to:
        texts = [_text_of(query, original, source) for query in to]
        table = vectors.nearest(texts, k=top)
        table["query"] = [to[number] for number in table["query"]]
    else:
        table = vectors.nearest(k=top)
    table = layouts.with_openings(table, corpus, {"document": "text"})
    output.write(layouts.with_label(table, corpus.meta, source.label), whole=bool(to))


def _is_file(query: str) -> bool:
    """Tell whether a query names a file. A bare word is a text, whatever lies in the folder."""
    return bool(re.search(r"[./\\]", query)) and os.path.isfile(query)  # noqa: PTH113


def _text_of(query: str, corpus: "Corpus", source: Source) -> str:
    names = {str(name): name for name in corpus.names}
    if query in names:
        say(f"Note: Took {query} for the document of that name.")
        return corpus[names[query]]
    if _is_file(query):
        say(f"Note: Took the text of the file {query}.")
        return "\n\n".join(lx.read(query, encoding=source.encoding))
    return query


def duplicates(
    source: Source,
    output: Output,
    steps: Steps,
    meaning: Meaning,
    threshold: Annotated[
        float | None,
        Option(metavar="SHARE", help="How much wording copies share: 0.8 by default, 1 for all."),
    ] = None,
    cosine: Annotated[
        float | None,
        Option(
            "--cosine",
            metavar="COSINE",
            help="Go by topic: a TF-IDF cosine, or with --semantic that of the vectors.",
        ),
    ] = None,
    unique: Annotated[
        bool, Option("--unique", help="Give the documents, less the copies of earlier ones.")
    ] = False,
) -> None:
    """List the pairs of documents that are nearly the same, or leave out the repeats."""
    from lexloom.cli import layouts

    if threshold is not None and cosine is not None:
        raise BadParameter("Give either --threshold or --cosine.")
    if cosine is not None and not 0 < cosine <= 1:
        raise BadParameter("It must be above 0, and at most 1.", param_hint="--cosine")
    by_cosine = cosine is not None or (threshold is not None and bool(meaning))
    if not by_cosine and (meaning or not steps.is_plain):
        say("Note: Compared the wording. Flags for terms and vectors count only with --cosine.")
    output.check_suffix()
    original = read_for(output.path, source, steps, other_inputs=meaning.files, prepared=False)
    corpus = steps.prepare(original)
    compared = meaning.compare(corpus, steps) if by_cosine else corpus
    threshold = cosine if threshold is None else threshold
    if not unique:
        texts = {"first": "first_text", "second": "second_text"}
        output.write(layouts.with_openings(compared.duplicates(threshold), corpus, texts))
        return
    repeats = compared.is_duplicate(threshold)
    say(
        f"Left out {counted(int(repeats.sum()), 'duplicate')} of {counted(len(corpus), 'document')}."
    )
    kept = (corpus if steps.sentences else original).filter(~repeats)
    output.write(layouts.user_rows(kept), is_result=False)
