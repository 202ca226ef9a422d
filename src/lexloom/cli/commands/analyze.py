"""`lexloom analyze`"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import BadParameter, Option

from lexloom.cli.meaning import Meaning
from lexloom.cli.output import read_for, standard_output
from lexloom.cli.source import Source
from lexloom.cli.steps import Steps
from lexloom.core.errors import InputError
from lexloom.core.files import as_path, atomic_write
from lexloom.core.progress import task
from lexloom.core.wording import counted, shorten, visible

if TYPE_CHECKING:
    from lexloom.report.study import Study

CONTENT_WORDS = Steps(drop_stopwords=True)
DEFAULT_REPORT = "report.html"


def analyze(
    source: Source,
    meaning: Meaning,
    output: Annotated[
        str | None,
        Option("--output", "-o", metavar="FILE", help=f"The report.  [default: {DEFAULT_REPORT}]"),
    ] = None,
    steps: Steps = CONTENT_WORDS,
) -> None:
    """Print a summary and write an HTML report.

    With no PATH it reports on the bundled sample.
    """
    from lexloom.report.page import render
    from lexloom.report.study import Study

    target = _target(output)
    corpus = read_for(target, source, steps, or_sample=True)
    steps = steps.within(corpus.language)
    with task("Analyzing"):
        words = steps.split(corpus)
        kept = steps.select(words)
        label = source.label if source.paths else source.label or "subject"
        meanings = meaning.embed(corpus, Steps()) if meaning else None
        study = Study(source.title, corpus, words, kept, steps.join(kept), label, meanings)
        page = render(study)
    with atomic_write(target) as file:
        file.write(page.encode())
    with standard_output():
        for line in (*_summary(study), f"Report:     {target}"):
            print(visible(line))


def _target(output: str | None) -> Path:
    from lexloom.report.page import is_report

    target = as_path(DEFAULT_REPORT if output is None else output)
    if target.suffix.lower() not in (".html", ".htm"):
        raise BadParameter("The report is a web page. End its name with .html.", param_hint="-o")
    if output is None and target.is_file() and not is_report(target):
        raise InputError(
            f"There is already a {target} here that lexloom did not write. "
            f"Choose a name with -o, or replace that file with -o {target}."
        )
    return target


def _summary(study: "Study") -> list[str]:
    size = [counted(len(study.corpus), "document"), counted(study.word_count, "word")]
    if study.groups is not None:
        size.append(f"{counted(study.groups.nunique(), 'group')} by {study.label}")
    lines = [f"{study.title}: {', '.join(size)}"]
    for heading, table, most in (
        ("Top words:", study.top_words, 8),
        ("Top pairs:", study.top_pairs, 4),
    ):
        terms = ", ".join(shorten(term, 30) for term in table["term"].head(most))
        lines.append(f"{heading:<12}{terms or '(none)'}")
    return lines
