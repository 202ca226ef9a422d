"""The lines of context that a click on a term shows."""

from collections.abc import Sequence
from functools import cache
from itertools import islice

import numpy as np

from lexloom.core.compute.arrays import Array
from lexloom.core.messages.wording import shorten
from lexloom.report.study import Study
from lexloom.report.views import Evidence, Excerpts, Quote, Term

LINES = 8
LINES_OF_A_GROUP = 5
LINES_OF_A_DOCUMENT = 3
_SIDE = 70
_REACH = 8 * _SIDE  # Bytes.
_SPELLINGS = 6


def resolved(study: Study, evidence: Sequence[Evidence], most: int = LINES) -> list[Excerpts]:
    """Look up the terms among some evidence, in one pass over the texts."""
    found = {it: study.matches(it) for it in evidence if isinstance(it, Term)}
    chosen = [study.occurrences.varied(own, min(most, _lines_of(it))) for it, own in found.items()]
    lines = iter(_lines(study, np.concatenate(chosen)) if chosen else ())
    excerpts = {
        term: Excerpts(term.title, _caption(study, term, own), tuple(islice(lines, len(shown))))
        for (term, own), shown in zip(found.items(), chosen, strict=True)
    }
    return [excerpts[it] if isinstance(it, Term) else it for it in evidence]


def in_context(source: str, before: str, match: str, after: str) -> Quote:
    """Cut by characters, so that lines are even and keep the spaces beside the match."""
    left = " ".join(f"{before[-3 * _SIDE :]}|".split())[:-1]
    right = " ".join(f"|{after[: 3 * _SIDE]}".split())[1:]
    if len(left) > _SIDE:
        cut = left[-_SIDE:]
        left = "…" + cut[cut.find(" ", 0, _SIDE // 3) + 1 :]
    if len(right) > _SIDE:
        end = right.rfind(" ", 2 * _SIDE // 3, _SIDE)
        right = right[: _SIDE if end < 0 else end] + "…"
    return Quote(source, left, shorten(" ".join(match.split()), _SIDE), right)


def _lines_of(term: Term) -> int:
    if term.document is not None:
        return LINES_OF_A_DOCUMENT
    return LINES if term.group is None else LINES_OF_A_GROUP


def _caption(study: Study, term: Term, matches: Array) -> str:
    caption = f"{len(matches):,} {'match' if len(matches) == 1 else 'matches'}"
    if term.document is not None:
        return f"{caption} in this document."
    if term.group is not None:
        caption += f" in {study.group_name(term.group)}"
    if len(spellings := study.occurrences.spellings(matches)) > 1:
        caption += f", as {', '.join(shorten(it, 30) for it in spellings[:_SPELLINGS])}"
        caption += " and more" * (len(spellings) > _SPELLINGS)
    return f"{caption}."


def _lines(study: Study, matches: Array) -> list[Quote]:
    stream, source = study.kept._stream, cache(study.source)
    assert stream.source
    if not len(matches):
        return []
    wanted, places = np.unique(matches, return_inverse=True)
    spans = study.kept._locate(wanted)[places.reshape(-1, 2)]
    texts, owners = stream.source.texts, study.occurrences.owners(matches)
    starts, ends = spans[:, 0, 0], spans[:, 1, 1]
    befores = np.maximum(starts - _REACH, texts.offsets[owners])
    afters = np.minimum(ends + _REACH, texts.offsets[owners + 1])
    data = memoryview(texts.data)
    return [
        in_context(
            source(owner),
            *(
                str(data[a:b], "utf-8", "ignore")
                for a, b in ((before, start), (start, end), (end, after))
            ),
        )
        for owner, before, start, end, after in np.column_stack(
            [owners, befores, starts, ends, afters]
        ).tolist()
    ]
