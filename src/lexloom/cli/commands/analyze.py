"""`lexloom analyze`"""

import os
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import BadParameter, Option

from lexloom.cli.meaning import Meaning
from lexloom.cli.output import read_for, standard_output
from lexloom.cli.source import Source
from lexloom.cli.steps import CONTENT_WORDS, Steps
from lexloom.cli.where import masks_of
from lexloom.core.files.atomic import atomic_write
from lexloom.core.files.paths import as_path
from lexloom.core.messages.errors import InputError
from lexloom.core.messages.progress import task
from lexloom.core.messages.wording import counted, shorten, visible

if TYPE_CHECKING:
    from lexloom.objects.corpus import Corpus
    from lexloom.report.study import Study

DEFAULT_REPORT = "report.html"


def analyze(
    source: Source,
    meaning: Meaning,
    output: Annotated[
        str | None,
        Option("--output", "-o", metavar="FILE", help=f"The report.  [default: {DEFAULT_REPORT}]"),
    ] = None,
    keep_markup: Annotated[
        bool, Option("--keep-markup", help="Keep HTML, boilerplate, mail headers and bursts.")
    ] = False,
    steps: Steps = CONTENT_WORDS,
) -> None:
    """Print a summary and write an HTML report.

    With no PATH it reports on the bundled sample.
    """
    from lexloom.report.page import render

    target = _target(output)
    corpus = read_for(
        target, source, steps, other_inputs=meaning.files, or_sample=True, prepared=False
    )
    with task("Analyzing"):
        study = _study(
            corpus, source, _about_subjects(steps, corpus.language), meaning, keep_markup
        )
        page = render(study)
    with atomic_write(target) as file:
        file.write(page.encode())
    with standard_output():
        for line in (*_summary(study), f"Report:     {target}"):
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
    study = Study(
        source.title,
        _reading_code(source, corpus)
        + "".join(f".filter({mask!r})" for mask in masks_of(source.where)),
        stages,
        source.label if source.paths else source.label or "subject",
        meaning.embed(stages.texts, Steps()) if meaning else None,
        _meaning_code(meaning) if meaning else "",
        unasked,
    )
    return study if keep_markup else study.without_bursts()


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
        ("Phrases:", study.phrases, 4),
    ):
        terms = ", ".join(shorten(term, 30) for term in table["term"].head(most))
        lines.append(f"{heading:<12}{terms or '(none)'}")
    return lines


def _about_subjects(steps: Steps, language: str) -> Steps:
    """Add to the default steps what other languages need, so that ne and pas do not lead every list."""
    from lexloom.language.stoplists import fillers_of, shortest_word, stopwords

    if language != "en" and steps.is_like(CONTENT_WORDS):
        listed, least = fillers_of(language), shortest_word(language)
        steps = replace(
            steps,
            drop=stopwords(listed) if listed else None,
            min_length=least if least > 1 else None,
        )
    return steps.within(language)
