"""Showing why documents matched their queries."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from operator import itemgetter

import numpy as np

from lexloom.core.compute.arrays import Array, owners_of
from lexloom.core.sparse.csr import Rows
from lexloom.core.text.characters import character_spans
from lexloom.core.text.phrases import spelled
from lexloom.core.text.stream import Stream
from lexloom.core.text.strings import Strings
from lexloom.explore.snippets import snippet

SNIPPET_WIDTH = 160


@dataclass(frozen=True)
class Hits:
    """The best documents of each query, and the rows whose products scored them."""

    best: Rows
    queries: Rows
    documents: Rows

    def contributions(self, queries: Stream, columns: Array) -> list[dict[str, float]]:
        """Give for each hit the query's words as typed, with what each added, the most first.

        `columns` has the column of each entry of `queries`.
        """
        words = (queries.originals or spelled(queries.forms)).to_list()
        typed = [
            {columns[entry]: words[entry] for entry in queries.ids[start:end][::-1]}
            for start, end in pairwise(queries.offsets)
        ]
        found = []
        for query, _, terms, scores in self._shared():
            parts = defaultdict[str, float](float)  # A word may have a term for each spelling.
            for place in np.argsort(-scores):
                parts[typed[query][terms[place]]] += float(scores[place])
            found.append(dict(sorted(parts.items(), key=itemgetter(1), reverse=True)))
        return found

    def snippets(
        self, rows: Array, texts: Strings, stream: Stream, columns: Array, marks: tuple[str, str]
    ) -> list[str]:
        """Give an excerpt for each hit. `texts` and their `stream` are those of the sorted `rows`."""
        assert stream.spans is not None
        spans = character_spans(texts, stream.spans, owners_of(stream.offsets))
        token_columns, excerpts = columns[stream.ids], []
        for _, document, terms, scores in self._shared():
            row = int(rows.searchsorted(document))
            own = slice(*stream.offsets[row : row + 2])
            matches = np.isin(token_columns[own], terms)
            which = terms.searchsorted(token_columns[own][matches])
            excerpts.append(
                snippet(texts[row], spans[own][matches], which, scores, marks, SNIPPET_WIDTH)
            )
        return excerpts

    def _shared(self) -> Iterator[tuple[int, int, Array, Array]]:
        """Yield each hit's query, document, sorted shared terms and their parts of the score."""
        for query, document in zip(
            owners_of(self.best.offsets).tolist(), self.best.columns.tolist(), strict=True
        ):
            asked, found = (
                self.queries.between(query, query + 1),
                self.documents.between(document, document + 1),
            )
            terms, here, there = np.intersect1d(
                asked.columns, found.columns, True, return_indices=True
            )
            yield query, document, terms, asked.values[here] * found.values[there]
