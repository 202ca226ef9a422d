"""The lines of context that a click on a term shows."""

import json
from collections.abc import Sequence
from itertools import groupby

import numpy as np
import pandas as pd
from markupsafe import Markup

from lexloom.core.compute.arrays import Array
from lexloom.core.messages.wording import shorten, visible
from lexloom.explore.concordance import concordance
from lexloom.explore.patterns import Patterns
from lexloom.explore.sampling import evenly_spaced
from lexloom.explore.word_tree import Matches
from lexloom.report.study import Study
from lexloom.report.views import Term

LINES = 8
LINES_OF_A_DOCUMENT = 3
_SIDE = 60
_LONGEST_TERM = 200


def quotes_json(study: Study, terms: Sequence[Term], most_bytes: int) -> Markup:
    """Give `[where, matches, lines]` for each term, with fewer lines if that is what fits."""
    found = quotes(study, terms)
    for most in (LINES, 4, 2, 1, 0):
        entries = [(where, count, lines[:most]) for where, count, lines in found]
        text = json.dumps(entries, ensure_ascii=False, separators=(",", ":"))
        text = text.replace("<", "\\u003c")  # Nothing may end the script element.
        if len(text.encode()) <= most_bytes:
            break
    return Markup(text)


def quotes(study: Study, terms: Sequence[Term]) -> list[tuple[str, int, list[list[str]]]]:
    """Do what `kwic(term, limit=...)` does, for all terms in one pass over the tokens."""
    stream = study.kept._stream
    assert stream.source
    texts = list(dict.fromkeys(term.text for term in terms if _is_findable(term.text)))
    if not texts:
        return [("", 0, []) for _ in terms]
    patterns = Patterns(texts, stream, bool(stream.lowered), wildcards=False)
    matches = patterns.find(stream, groups=np.arange(len(texts)))
    owners = matches.owners(stream.offsets)
    order = matches.patterns.argsort(kind="stable")
    edges = matches.patterns[order].searchsorted(np.arange(1, len(texts)))
    of_text = dict(zip(texts, np.split(order, edges), strict=True))
    places = [_within(study, term, of_text.get(term.text, order[:0]), owners) for term in terms]
    chosen = [
        own[evenly_spaced(len(own), LINES if term.document is None else LINES_OF_A_DOCUMENT)]
        for term, own in zip(terms, places, strict=True)
    ]
    lines = iter(_lines(study, matches.take(np.concatenate(chosen))))
    return [
        (_where(study, term), len(own), [next(lines) for _ in shown])
        for term, own, shown in zip(terms, places, chosen, strict=True)
    ]


def _is_findable(text: str) -> bool:
    is_seen = (letter.isprintable() and not letter.isspace() for letter in text)
    return len(text) <= _LONGEST_TERM and any(is_seen)


def _within(study: Study, term: Term, places: Array, owners: Array) -> Array:
    inside: Array = places
    if term.document is not None:
        inside = places[owners[places] == term.document]
    elif term.group is not None and study.groups is not None:
        code = study.groups.cat.categories.get_loc(term.group)
        inside = places[study.groups.cat.codes.to_numpy()[owners[places]] == code]
    return inside


def _where(study: Study, term: Term) -> str:
    if term.document is not None:
        return "this document"
    return "" if term.group is None else visible(shorten(term.group, 40))


def _lines(study: Study, matches: Matches) -> list[list[str]]:
    stream = study.kept._stream
    assert stream.source
    if not len(matches.firsts):
        return []
    table = concordance(
        matches, stream.offsets, stream.source.texts, study.kept._locate, 0, study.names
    )
    texts = stream.source.texts
    owners = study.names.get_indexer(pd.Index(table["document"]))
    spans, lines = table[["start", "end"]].to_numpy().tolist(), {}
    # Going document by document decodes a long book once, not for each line.
    for row, places in groupby(owners.argsort().tolist(), owners.tolist().__getitem__):
        text, name = texts[row], shorten(study.name(row), 30)
        for place in places:
            lines[place] = [visible(part) for part in (name, *_around(text, *spans[place]))]
    return [lines[place] for place in range(len(lines))]


def _around(text: str, start: int, end: int) -> list[str]:
    """Cut by characters, so that lines are even and keep the spaces beside the match."""
    left = " ".join(f"{text[max(start - 3 * _SIDE, 0) : start]}|".split())[:-1]
    right = " ".join(f"|{text[end : end + 3 * _SIDE]}".split())[1:]
    if len(left) > _SIDE:
        left = "…" + (left[-_SIDE:].partition(" ")[2] or left[-_SIDE:])
    if len(right) > _SIDE:
        right = (right[:_SIDE].rpartition(" ")[0] or right[:_SIDE]) + "…"
    return [left, shorten(" ".join(text[start:end].split()), _SIDE), right]
