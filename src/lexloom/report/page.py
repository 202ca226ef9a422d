"""Putting the sections together as one HTML file that needs no network."""

import base64
import hashlib
from collections.abc import Callable
from pathlib import Path

import jinja2
from markupsafe import Markup

from lexloom import __version__
from lexloom.core.messages.wording import counted, shorten, visible
from lexloom.reading.results import REPORT_SIGNATURE
from lexloom.report.quotes import quotes_json
from lexloom.report.sections import Section
from lexloom.report.sections.distinctive import document_terms, group_terms
from lexloom.report.sections.document_map import document_map
from lexloom.report.sections.duplicates import near_duplicates
from lexloom.report.sections.frequent import frequent_terms
from lexloom.report.sections.preparation import preparation
from lexloom.report.sections.similarity import document_similarity, group_similarity
from lexloom.report.sections.size import corpus_size
from lexloom.report.sections.topics import topics
from lexloom.report.sections.trends import trends
from lexloom.report.study import Study
from lexloom.report.views import Term

MOST_BYTES = 4_900_000
SECTIONS: tuple[Callable[[Study], Section | None], ...] = (
    corpus_size,
    preparation,
    frequent_terms,
    group_terms,
    group_similarity,
    trends,
    topics,
    document_map,
    document_similarity,
    near_duplicates,
    document_terms,
)
"""In the order of the page. One that makes no sense for a corpus gives None."""

_TEMPLATES = Path(__file__).with_name("templates")
_IMPORTS = (("np", "numpy"), ("pd", "pandas"), ("lx", "lexloom"))
_QUOTES = '<script type="application/json" id="quotes">'


def render(study: Study) -> str:
    """Give the whole report as HTML."""
    sections = [section for build in SECTIONS if (section := build(study))]
    script, terms = _asset("report.js"), dict[Term, int]()
    environment = _environment()
    environment.globals["quote_number"] = lambda term: terms.setdefault(term, len(terms))
    page = environment.get_template("page.html").render(
        title=study.title,
        sections=sections,
        code=python_lines(study, sections),
        version=__version__,
        style=_asset("report.css"),
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )
    # Only now is it known which terms are shown, and how much room is left for their quotes.
    quotes = quotes_json(study, list(terms), MOST_BYTES - len(page.encode()))
    return page.replace(f"{_QUOTES}</script>", f"{_QUOTES}{quotes}</script>")


def python_lines(study: Study, sections: list[Section]) -> list[str]:
    """Write the script that computes the report's figures."""
    blocks = [f"# {section.heading}\n{section.code}" for section in sections if section.code]
    code = "\n\n".join([f"corpus = {study.reading}", *blocks])
    imports = [f"import {name} as {alias}" for alias, name in _IMPORTS if f"{alias}." in code]
    return [*imports, "", *code.split("\n")]


def is_report(path: Path) -> bool:
    """Tell whether lexloom wrote this file."""
    with path.open("rb") as file:
        return REPORT_SIGNATURE in file.read(500)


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
