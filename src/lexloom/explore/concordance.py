"""Matches in their context."""

from collections.abc import Callable

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from lexloom.core.compute.arrays import Array, check_memory
from lexloom.core.text.characters import character_spans
from lexloom.core.text.stream import Stream
from lexloom.core.text.strings import Strings
from lexloom.explore.word_tree import Matches

Locate = Callable[[Array], Array]
"""Gives the spans, in the bytes of the texts, of the tokens at some rising positions."""


def concordance(
    matches: Matches, offsets: Array, texts: Strings, locate: Locate, window: int, names: pd.Index
) -> pd.DataFrame:
    """Quote each match with `window` tokens on either side, from the text as it is."""
    count, window = len(matches.firsts), min(window, int(offsets[-1]))
    remedy = "Give a limit, or a smaller window."
    check_memory(count * (200 + 40 * window), f"Quoting {count:,} matches", remedy)
    owners = offsets.searchsorted(matches.firsts, "right") - 1
    before = np.maximum(matches.firsts - window, offsets[owners])
    after = np.minimum(matches.lasts + window, offsets[owners + 1] - 1)
    wanted, places = np.unique(
        np.stack([before, matches.firsts, matches.lasts, after]), return_inverse=True
    )
    spans = locate(wanted)[places.reshape(4, -1)]
    edges = spans[0, :, 0], spans[1, :, 0], spans[2, :, 1], spans[3, :, 1]
    start, end = character_spans(texts, np.column_stack(edges[1:3]), owners).T
    table = {"document": names[owners], "start": start, "end": end}
    for number, side in enumerate(("left", "keyword", "right")):
        table[side] = _on_one_line(Strings.from_spans(texts.data, edges[number], edges[number + 1]))
    return pd.DataFrame(table)


def as_text(stream: Stream) -> tuple[Strings, Locate]:
    """Stand in for the text that ready tokens lack: the tokens with spaces between them."""
    assert stream.originals is not None
    texts = stream.originals.join(stream.ids, stream.offsets, " ")
    sizes = stream.originals.sizes[stream.ids]
    ends = (sizes + 1).cumsum()

    def locate(positions: Array) -> Array:
        owners = stream.offsets.searchsorted(positions, "right") - 1
        opener = stream.offsets[owners]
        stops = ends[positions] - (ends[opener] - sizes[opener]) + texts.offsets[owners]
        return np.column_stack([stops - sizes[positions], stops])

    return texts, locate


def _on_one_line(quotes: Strings) -> pd.Series:
    array = pc.replace_substring_regex(quotes.to_arrow(), r"\s{2,}|[\t\n\f\r]", " ")
    return pc.utf8_trim_whitespace(array).to_pandas()  # type: ignore[no-any-return]
