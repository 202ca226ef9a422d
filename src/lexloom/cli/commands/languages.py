"""`lexloom languages`"""

from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Annotated

from click import BadParameter

from lexloom.cli.output import Output
from lexloom.cli.parameters import Option
from lexloom.cli.source import Source
from lexloom.cli.steps import TextSteps, listed_words
from lexloom.cli.streaming import Streaming, send_rows

if TYPE_CHECKING:
    from pyarrow import Table

    from lexloom.objects.corpus import Corpus


def languages(
    source: Source,
    output: Output,
    steps: TextSteps,
    streaming: Streaming,
    keep: Annotated[
        list[str] | None, Option(metavar="CODE,CODE", help="Give only the rows in these languages.")
    ] = None,
    summary: Annotated[
        bool, Option("--summary", help="Give each language's number of documents and share.")
    ] = False,
) -> None:
    """Give the rows back, each with its language and the confidence in that."""
    from lexloom.language.codes import language_name

    if keep and summary:
        raise BadParameter("Give either --keep or --summary.")
    kept = detectable(keep)
    output.check_suffix()
    corpus = streaming.read(output.path, source.for_saved(), TextSteps(sentences=steps.sentences))
    cleaning = replace(steps, sentences=False)
    if not summary:
        send_rows(corpus, output, "Telling languages", partial(_with_languages, cleaning, kept))
        return
    codes = cleaning.prepare(corpus).languages()["language"]  # type: ignore[type-var]
    table = codes.value_counts(dropna=False).reset_index(name="documents")
    names = [language_name(it) if isinstance(it, str) else "" for it in table["language"]]
    table.insert(1, "name", names)
    output.write(table.assign(share=table["documents"] / len(codes)), whole=True)


def detectable(keep: list[str] | None) -> list[str]:
    """Give the codes of the languages that --keep names."""
    from lexloom.language.codes import NAMES, language_code

    codes = list(map(language_code, listed_words(keep) or ()))
    for code in (code for code in codes if code not in NAMES):
        raise BadParameter(f'No language with the code "{code}" is detected.', param_hint="--keep")
    return codes


def _with_languages(cleaning: TextSteps, kept: list[str], corpus: "Corpus") -> "Table":
    from lexloom.cli.layouts import user_rows
    from lexloom.language.codes import language_code

    found = cleaning.prepare(corpus).languages()
    rows = user_rows(corpus, found)
    if not kept:
        return rows
    return rows.filter(
        found["language"].map(language_code, na_action="ignore").isin(kept).to_numpy()
    )
