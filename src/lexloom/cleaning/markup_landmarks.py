"""The main content of a web page, going by the landmarks in its own markup.

A run is the text between a tag and the next. Pages are often marked wrongly, so a mark counts only
if it leaves a fair share of the prose, which is the text outside links.
"""

import re
from dataclasses import dataclass

import numpy as np

from lexloom.cleaning.markup import outlined
from lexloom.core.compute.arrays import Array

_LEAST_MAIN, _LEAST_ARTICLE, _LEAST_REST = 1 / 5, 2 / 3, 1 / 10
_NAME = re.compile(rb"</?([\w:-]+)")
_ATTRIBUTE = re.compile(rb"""([^\s=]++)(?:\s*+=\s*+("[^"]*+"|'[^']*+'|[^\s>]*+))?""")
_ROLES = {b"nav": b"navigation", b"header": b"banner", b"footer": b"contentinfo"}
_ROLES |= {b"aside": b"complementary"}
_FURNITURE = {*_ROLES.values(), b"search", b"dialog", b"alertdialog", b"menubar"}
# Inside these, a header, footer or aside belongs to the text.
_SECTIONS = {b"article", b"section", b"blockquote", b"figure"}
_FOLLOWED = {*_ROLES, *_SECTIONS, b"main", b"search", b"dialog", b"a", b"h1"}


@dataclass(slots=True)
class _Element:
    name: bytes
    role: bytes
    depth: int
    runs: slice
    in_section: bool
    in_main: bool
    is_closed: bool = False


def main_text(page: bytes) -> str:
    """Give the visible text of a page in UTF-8, without what surrounds its main content.

    >>> main_text(b"<nav>Home</nav><article>Tea is served.</article>Share").strip()
    'Tea is served.'
    """
    text, outline = outlined(page)
    edges = np.concatenate([[0], outline[:, 2], [len(text)]])
    filled = np.flatnonzero(np.frombuffer(text, np.uint8) > ord(" "))
    kept = _main_runs(_elements(page, outline), np.diff(np.searchsorted(filled, edges)))
    spans = edges[np.flatnonzero(np.diff(kept, prepend=False, append=False))].reshape(-1, 2)
    return b"\n".join(text[start:end] for start, end in spans.tolist()).decode()


def _elements(page: bytes, outline: Array) -> list[_Element]:
    """List the elements that have a role or a telling name, each before those inside it."""
    found: list[_Element] = []
    stack = [_Element(b"", b"", 0, slice(None), False, False)]
    for run, (start, end, _, depth, opens) in enumerate(zip(*outline.T.tolist(), strict=True), 1):
        if not opens and stack[-1].depth <= depth:
            continue
        tag = page[start:end].lower()
        name = named[1] if (named := _NAME.match(tag)) else b""
        while stack[-1].depth > depth - opens:
            ended = stack.pop()
            ended.runs, ended.is_closed = slice(ended.runs.start, run), ended.name == name
        if opens and (name in _FOLLOWED or b"role" in tag):
            outer = stack[-1]
            is_own = outer.in_section or (outer.in_main and name != b"aside")
            implied = name if is_own and name != b"nav" else _ROLES.get(name, name)
            role = [*dict(_ATTRIBUTE.findall(tag)).get(b"role", b"").strip(b"\"'").split(), implied]
            inside = outer.in_section or role[0] in _SECTIONS, outer.in_main or role[0] == b"main"
            stack.append(_Element(name, role[0], depth, slice(run, None), *inside))
            found.append(stack[-1])
    return found


def _main_runs(elements: list[_Element], sizes: Array) -> Array:
    """Tell which runs to keep, from the number of bytes that each shows."""

    def within(role: bytes) -> Array:
        marked = np.zeros(len(sizes), bool)
        for element in elements:
            if element.role == role:
                marked[element.runs] = True
        return marked

    main, titles, banners = within(b"main"), within(b"h1") & (sizes > 0), within(b"banner")
    rest, articles = np.ones(len(sizes), bool), np.zeros(len(sizes), int)
    for number, element in enumerate(elements, 1):
        if element.role == b"main":
            rest[element.runs] = True
        elif element.role == b"article" and not articles[element.runs.start]:
            articles[element.runs] = number
        elif element.role in _FURNITURE and element.is_closed:  # Or it may have swallowed the text.
            rest[element.runs] &= element.role == b"banner" and titles[element.runs].any()
    prose = np.where(within(b"a"), sizes / 10, sizes)  # Enough to count on a page of links.
    is_one_article = len(np.unique(articles[rest & (articles > 0) & (sizes > 0)])) == 1
    article = (articles > 0) & is_one_article
    for marked, least in ((main & rest, _LEAST_MAIN), (article & rest, _LEAST_ARTICLE)):
        if prose[marked].sum() > least * prose[rest & (marked | ~banners)].sum():
            return marked if titles[marked].any() else marked | (titles & rest & ~banners)
    return rest if prose[rest].sum() > _LEAST_REST * prose.sum() else np.ones_like(rest)
