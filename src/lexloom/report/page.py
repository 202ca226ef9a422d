"""Putting the sections together as one HTML file that needs no network."""

import base64
import hashlib
from collections.abc import Callable
from pathlib import Path

import jinja2
from markupsafe import Markup

from lexloom import __version__
from lexloom.core.wording import counted, shorten, visible
from lexloom.report.sections import Section
from lexloom.report.sections.distinctive import document_terms, group_terms
from lexloom.report.sections.frequent import frequent_terms
from lexloom.report.sections.similarity import document_similarity, group_similarity
from lexloom.report.sections.size import corpus_size
from lexloom.report.study import Study

SECTIONS: tuple[Callable[[Study], Section | None], ...] = (
    corpus_size,
    frequent_terms,
    group_terms,
    group_similarity,
    document_similarity,
    document_terms,
)
"""In the order of the page. One that makes no sense for a corpus gives None."""

_TEMPLATES = Path(__file__).with_name("templates")
_SIGNATURE = b'<meta name="generator" content="lexloom'


def render(study: Study) -> str:
    """Give the whole report as HTML."""
    sections = [section for build in SECTIONS if (section := build(study))]
    script = _asset("report.js")
    return (
        _environment()
        .get_template("page.html")
        .render(
            title=study.title,
            sections=sections,
            recipe=str(study.weights.recipe),
            version=__version__,
            style=_asset("report.css"),
            script=script,
            script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        )
    )


def is_report(path: Path) -> bool:
    """Tell whether lexloom wrote this file."""
    with path.open("rb") as file:
        return _SIGNATURE in file.read(500)


def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(_TEMPLATES),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        finalize=lambda value: value if isinstance(value, Markup) else visible(value),
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(counted=counted, shorten=shorten, number="{:,}".format)
    return environment


def _asset(name: str) -> Markup:
    return Markup((_TEMPLATES / name).read_text(encoding="utf-8"))
