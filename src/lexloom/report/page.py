"""A report as one HTML file that needs no network."""

import base64
import hashlib
import json
from collections.abc import Sequence
from pathlib import Path

import jinja2
from markupsafe import Markup

from lexloom import __version__
from lexloom.core.messages.wording import shorten, visible
from lexloom.reading.results import REPORT_SIGNATURE
from lexloom.report.contents import Contents
from lexloom.report.quotes import LINES, resolved
from lexloom.report.views import NUMBERS, Evidence, Excerpts, Quote, percent

MOST_BYTES = 4_900_000
_ROOMS = ((LINES, 6000), (LINES, 2000), (LINES, 800), (4, 500), (2, 300), (1, 100), (0, 0))
"""The quotes of each link and the characters of each, tried in turn until the page is small enough."""

_TEMPLATES = Path(__file__).with_name("templates")
_DATA = '<script type="application/json" id="evidence">'


def render(contents: Contents) -> str:
    """Give the whole report as HTML."""
    study, script, links = contents.study, _asset("report.js"), dict[Evidence, int]()
    environment = _environment()
    environment.globals["number_of"] = lambda link: links.setdefault(link, len(links))
    page = environment.get_template("page.html").render(
        contents=contents,
        periods=study.timeline.names if study.timeline else [],
        version=__version__,
        style=_asset("report.css"),
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )
    # Only now is it known which links are shown, and how much room is left for their quotes.
    data = _fitted(resolved(study, list(links)), MOST_BYTES - len(page.encode()))
    return page.replace(f"{_DATA}</script>", f"{_DATA}{data}</script>")


def is_report(path: Path) -> bool:
    """Tell whether lexloom wrote this file."""
    with path.open("rb") as file:
        return REPORT_SIGNATURE in file.read(500)


def _fitted(evidence: Sequence[Excerpts], most_bytes: int) -> str:
    """Give `[title, caption, theme, quotes]` for each link, with less of the texts if that is what fits."""
    for lines, characters in _ROOMS:
        entries = [
            (
                visible(shorten(it.title, 80)),
                visible(it.caption),
                it.theme,
                # A theme's few documents stay whole, however many points the map has.
                [
                    _spelled(quote, characters if it.theme is None else _ROOMS[0][1])
                    for quote in it.quotes[:lines]
                ],
            )
            for it in evidence
        ]
        text = json.dumps(entries, ensure_ascii=False, separators=(",", ":"))
        text = text.replace("<", "\\u003c")  # Nothing may end the script element.
        if len(text.encode()) <= most_bytes:
            break
    return text


def _spelled(quote: Quote, most: int) -> list[str]:
    if quote.match:
        return list(map(visible, quote))
    lines = map(visible, quote.before[:most].expandtabs(2).splitlines())
    cut = f"… (cut from {len(quote.before):,} characters)" * (len(quote.before) > most)
    return [visible(quote.source), "\n".join(lines) + cut]


def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(_TEMPLATES),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        finalize=lambda value: value if isinstance(value, Markup) else visible(value),
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(shorten=shorten, number="{:,}".format, percent=percent)
    environment.globals.update(NUMBERS=NUMBERS, zip=zip)
    return environment


def _asset(name: str) -> Markup:
    return Markup((_TEMPLATES / name).read_text(encoding="utf-8"))
