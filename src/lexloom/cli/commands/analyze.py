"""`lexloom analyze`"""

import os
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from click import BadParameter

from lexloom.cli.meaning import Meaning
from lexloom.cli.output import read_for, standard_output
from lexloom.cli.parameters import Option
from lexloom.cli.source import Source
from lexloom.cli.steps import Steps
from lexloom.cli.where import masks_of
from lexloom.core.files.atomic import atomic_write
from lexloom.core.files.paths import as_path
from lexloom.core.messages.errors import InputError
from lexloom.core.messages.progress import task
from lexloom.core.messages.wording import shorten, visible

if TYPE_CHECKING:
    from lexloom.objects.corpus import Corpus
    from lexloom.report.contents import Contents
    from lexloom.report.study import Study

DEFAULT_REPORT = "report.html"
SUBJECT_WORDS = Steps(drop_stopwords=True, stem=True)


def analyze(
    source: Source,
    meaning: Meaning,
    output: Annotated[
        str | None,
        Option(
            "--output",
            "-o",
            metavar="FILE",
            help=f"The report: .html, or .xlsx for a workbook.  [default: {DEFAULT_REPORT}]",
        ),
    ] = None,
    date: Annotated[
        str | None,
        Option(metavar="COLUMN", help="The dates or years for trends. By default they are found."),
    ] = None,
    period: Annotated[
        str | None,
        Option(metavar="UNIT", help="Cut the time by hour, day, week, month, quarter or year."),
    ] = None,
    keep_markup: Annotated[
        bool,
        Option("--keep-markup", help="Keep HTML, links, boilerplate, headers, handles and bursts."),
    ] = False,
    steps: Steps = SUBJECT_WORDS,
) -> None:
    """Print the main findings, and write a report as a web page or a workbook.

    With no PATH it reports on the bundled sample.
    """
    from lexloom.cli.tour import ahead_of_need
    from lexloom.report.contents import Contents
    from lexloom.report.page import render
    from lexloom.report.workbook import write_report

    target = _target(output)
    unlabelled = replace(source, label=None)
    corpus = read_for(
        target, unlabelled, steps, other_inputs=meaning.files, or_sample=True, prepared=False
    )
    with task("Analyzing"), ahead_of_need("parsing", "sentences", "surveying"):
        steps = _fitted(steps, corpus.language)
        study = replace(
            _study(corpus, source, steps, meaning, keep_markup), date_column=date, period=period
        )
        if steps.drop_stopwords and not steps.stopwords:
            study = study.about_subjects()
        contents = Contents.of(study if keep_markup else study.without_noise())
        with atomic_write(target) as file:
            if target.suffix.lower() == ".xlsx":
                write_report(contents, file)
            else:
                file.write(render(contents).encode())
    with standard_output():
        for line in (*_summary(contents), f"Report:     {target}"):
            print(visible(line))


def _study(
    corpus: "Corpus", source: Source, steps: Steps, meaning: Meaning, keep_markup: bool
) -> "Study":
    from lexloom.report.noise import CLEANINGS, needs_cleaning
    from lexloom.report.stages import Stages
    from lexloom.report.study import Study

    options = () if keep_markup else [name for name in CLEANINGS if name not in steps._cleaning()]
    unasked = tuple(name for name in options if needs_cleaning(corpus, name))
    texts = tuple(replace(steps, clean=[*(steps.clean or ()), *unasked]).text_stages(corpus))
    stages = Stages(texts, tuple(steps.token_stages(texts[-1])))
    return Study(
        source.title,
        _reading_code(source, corpus)
        + "".join(f".filter({mask!r})" for mask in masks_of(source.where, corpus._documents.table)),
        stages,
        source.by(corpus) or (None if source.paths else "subject"),
        meaning.embed(stages.texts, Steps()) if meaning else None,
        _meaning_code(meaning) if meaning else "",
        unasked,
        has_own_terms=not replace(steps, stem=True, stemmer=None, lemmatize=False).is_like(
            SUBJECT_WORDS
        ),
    )


def _reading_code(source: Source, corpus: "Corpus") -> str:
    from lexloom.report.code import python_call

    if not source.paths:
        return "lx.sample()"
    paths = [_without_folders(path) for path in source.paths]
    options = {"text": None} | source.options
    options |= {"language": None if corpus.language == "en" else corpus.language}
    if corpus._text_column and len(source.text or ()) < 2:
        options["text"] = corpus._text_column[0]
    return python_call("lx.read", paths if len(paths) > 1 else paths[0], **options)


def _meaning_code(meaning: Meaning) -> str:
    name = meaning.vectors
    if name is None:
        return "lx.Vectors.pretrained().embed(corpus)"
    name = _without_folders(name) if as_path(name).exists() else name
    return f"lx.Vectors.load({name!r}).embed(corpus)"


def _without_folders(path: str) -> str:
    """Cut off the folders above an input, which a shared report should not reveal."""
    whole = Path(os.path.abspath(as_path(path)))  # noqa: PTH100
    for depth, part in enumerate(() if whole.exists() else whole.parts):
        if set(part) & set("*?[") and not Path(*whole.parts[: depth + 1]).exists():
            return "/".join(whole.parts[depth:])
    return whole.name


def _target(output: str | None) -> Path:
    from lexloom.report.page import is_report

    target = as_path(DEFAULT_REPORT if output is None else output)
    if target.suffix.lower() not in (".html", ".htm", ".xlsx"):
        message = "End the report's name with .html for a web page, or .xlsx for a workbook."
        raise BadParameter(message, param_hint="-o")
    if output is None and target.is_file() and not is_report(target):
        raise InputError(
            f"There is already a {target} here that lexloom did not write. "
            f"Choose a name with -o, or replace that file with -o {target}."
        )
    return target


def _summary(contents: "Contents") -> list[str]:
    lines = [f"{contents.study.title}: {contents.size}"]
    lines += [f"  {it.label}: {shorten(it, 200)}" for it, _ in contents.findings]
    tables = {table.name: table.rows for section in contents.sections for table in section.tables}
    for heading, name, most in (("Top words:", "words", 8), ("Phrases:", "phrases", 4)):
        terms = ", ".join(shorten(row[0].title, 30) for row in tables.get(name, [])[:most])
        lines.append(f"{heading:<12}{terms or '(none)'}")
    return lines


def _fitted(steps: Steps, language: str) -> Steps:
    """Stems are only the default, which gives way to other flags and to a language without them."""
    from lexloom.language.stems import has_stemmer

    stem = steps.stem and steps.lower and not steps.lemmatize and has_stemmer(language)
    return replace(steps, stem=stem).within(language)
