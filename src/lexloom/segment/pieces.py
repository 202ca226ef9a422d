"""Splitting tokens into the pieces that the Penn Treebank has: `do` `n't`, `John` `'s`."""

import re
from functools import partial
from itertools import chain

import numpy as np

from lexloom.core.arrays import Array, lengths_of, offsets_of, owners_of, take_rows
from lexloom.core.characters import count_characters
from lexloom.core.expansion import expand
from lexloom.core.stream import WITH_FULL_STOP, Stream
from lexloom.core.strings import Strings
from lexloom.segment.abbreviations import is_abbreviation

FULL_WORDS = {"ca": "can", "wo": "will", "sha": "shall", "ai": "is"}
"""What the first pieces of can't, won't, shan't and ain't stand for."""

_FUSED = frozenset({"cannot", "gimme", "gonna", "gotta", "lemme", "wanna"})
_CLITIC = re.compile(r"(?<=[^'’])(?:n['’]t|['’](?:s|m|d|ll|re|ve))$", re.IGNORECASE | re.ASCII)
_MOST_CLITICS = 3


def pieces_of(token: str, kind: int = 0, language: str = "en") -> tuple[str, ...]:
    """Split one token. A full stop stays only on an abbreviation.

    >>> pieces_of("shouldn’t've"), pieces_of("Cannot")
    (('should', 'n’t', "'ve"), ('Can', 'not'))
    """
    ending: tuple[str, ...] = ()
    if kind == WITH_FULL_STOP and not is_abbreviation(token[:-1], language):
        token, ending = token[:-1], (".",)
    if ("'" in token or "’" in token) and "://" not in token:
        while len(ending) <= _MOST_CLITICS and (
            clitic := _CLITIC.search(token, max(len(token) - 3, 0))
        ):
            token, ending = token[: clitic.start()], (clitic[0], *ending)
    return (token[:3], token[3:], *ending) if token.lower() in _FUSED else (token, *ending)


def split_tokens(stream: Stream, marks: Array) -> tuple[Stream, Array]:
    """Put each token's pieces in its place, and move `marks`, which are rising token positions.

    A piece inherits everything from its whole, so the caller must respell the forms.
    """
    words = stream.originals
    assert words is not None
    candidates = np.flatnonzero(_may_split(words, stream.kinds))
    found = list(
        map(
            partial(pieces_of, language=stream.language),
            words.take(candidates).to_list(),
            stream.kinds[candidates].tolist(),
        )
    )
    sizes = np.ones(len(words), np.int64)
    sizes[candidates] = np.fromiter(map(len, found), np.int64, len(found))
    starts = offsets_of(sizes)
    owners = owners_of(starts)
    split = stream.with_entries(owners)
    assert split.originals is not None
    pieces = split.originals.replace(
        take_rows(starts, candidates)[0], Strings.from_list(list(chain(*found)))
    )
    cuts = np.sort(np.concatenate([stream.offsets, marks]), kind="stable")
    ids, moved = expand(stream.ids, cuts, starts, np.arange(len(pieces), dtype=np.int32))
    return split.but(
        ids=ids,
        offsets=moved[cuts.searchsorted(stream.offsets)],
        originals=pieces,
        wholes=split.originals,
        kinds=np.where(split.kinds == WITH_FULL_STOP, 0, split.kinds),
        spans=None if stream.spans is None else _piece_spans(stream, pieces, starts, ids),
    ), moved[cuts.searchsorted(marks)]


def _may_split(words: Strings, kinds: Array) -> Array:
    """Mark, quickly, at least the words that `pieces_of` splits."""
    marked = (kinds == WITH_FULL_STOP) | (count_characters(words, "['’]") > 0)
    short = np.flatnonzero((words.sizes == 5) | (words.sizes == 6))
    letters = words.data[words.offsets[short, np.newaxis] + np.arange(5)] | 0x20
    marked[short] |= np.isin(letters.view("S5").ravel(), [word[:5].encode() for word in _FUSED])
    return marked  # type: ignore[no-any-return]


def _piece_spans(stream: Stream, pieces: Strings, starts: Array, ids: Array) -> Array:
    """Measure from each token's end: only the first piece can differ from the text, by NFC."""
    assert stream.spans is not None
    owners = owners_of(starts)
    spans = stream.spans.repeat(lengths_of(starts)[stream.ids], axis=0)
    ends = spans[:, 1] - (pieces.offsets[starts[owners + 1]] - pieces.offsets[1:])[ids]
    is_first = (starts[owners] == np.arange(len(pieces)))[ids]
    return np.column_stack([np.where(is_first, spans[:, 0], ends - pieces.sizes[ids]), ends])
