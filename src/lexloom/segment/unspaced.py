"""Words in the scripts without spaces, as ICU's dictionaries find them."""

import re

import numpy as np

from lexloom.core.compute.arrays import Array, lengths_of, offsets_of
from lexloom.core.compute.threads import run_parts, split_rows
from lexloom.core.messages import progress
from lexloom.core.text.stream import UNSPACED_RUN
from lexloom.core.text.strings import Strings
from lexloom.core.text.vocabulary import Vocabulary
from lexloom.segment.automaton import Automaton
from lexloom.segment.scanner import BLOCK, Scanned, find_spans

UNSPACED_LANGUAGES = frozenset({"zh", "ja", "th", "lo", "km", "my"})

# ICU's dictionary has "very good" and "I am" as words, in which "good" and "I" would not be found.
_STANDS_ALONE = re.compile(
    "很(?![多少])|[我你他她它](?![们們国國方人])|[也都就](?=[不是有会會能要])|[^目标標](?=的(?![确確士]))"
)


def segmenter_for(language: str) -> str | None:
    """Name the release that finds a language's words, if it needs one."""
    if language not in UNSPACED_LANGUAGES:
        return None
    import icu4py

    return f"ICU {icu4py.icu_version.partition('.')[0]}"


def scan_words(texts: Strings, automaton: Automaton, language: str) -> tuple[Scanned, Array]:
    """Scan by an automaton that keeps such scripts in runs, and cut those. Give the spans too."""
    edges, kinds, offsets = find_spans(texts, automaton)
    starts, ends, is_run = edges[::2], edges[1::2], kinds == UNSPACED_RUN
    runs = Strings.from_spans(texts.data, starts[is_run], ends[is_run])
    with progress.task("Finding words", len(runs.data)) as advance:

        def word_ends(rows: tuple[int, int]) -> Array:
            found = _word_ends(runs.between(*rows), language) + runs.offsets[rows[0]]
            advance(int(runs.offsets[rows[1]] - runs.offsets[rows[0]]))
            return found  # type: ignore[no-any-return]

        blocks = split_rows(runs.offsets, 0, len(runs), len(runs.data) // BLOCK)
        cuts = np.concatenate(run_parts(word_ends, blocks))
    counts = np.ones(len(kinds), np.int64)
    counts[is_run] = lengths_of(cuts.searchsorted(runs.offsets, "right"))
    spans, is_word = edges.reshape(-1, 2).repeat(counts, axis=0), is_run.repeat(counts)
    shifts = (starts[is_run] - runs.offsets[:-1]).repeat(counts[is_run])
    spans[is_word, 0], spans[is_word, 1] = np.append(0, cuts)[:-1] + shifts, cuts + shifts
    vocabulary, ids = Vocabulary(), np.empty(len(spans), np.int32)
    vocabulary.number_spans(texts.data, spans.reshape(-1), (kinds * ~is_run).repeat(counts), ids)
    return Scanned(vocabulary, ids, offsets_of(counts)[offsets]), spans


def _word_ends(runs: Strings, language: str) -> Array:
    """Give the end of each word, in the runs' bytes. A run's words depend on it alone."""
    from icu4py.breakers import WordBreaker

    text = "\n".join(runs.to_list())
    text = _STANDS_ALONE.sub("\\g<0>\n", text) if language == "zh" else text
    sizes = np.fromiter(map(len, WordBreaker(text, language)), np.int64)
    data = np.frombuffer(text.encode(), np.uint8)
    ends = np.append(np.flatnonzero(data & 0xC0 != 0x80), len(data))[sizes.cumsum()]
    is_break = data[ends - 1] == ord("\n")
    return (ends - is_break.cumsum())[~is_break]  # type: ignore[no-any-return]
