"""Splitting tokens into the pieces that the Penn Treebank has: `do` `n't`, `John` `'s`."""

import re
from functools import cache

import numpy as np

from lexloom.core.compute.arrays import Array, lengths_of, owners_of
from lexloom.core.text.annotations import Annotations
from lexloom.core.text.characters import count_characters
from lexloom.core.text.expansion import expand
from lexloom.core.text.stream import WITH_FULL_STOP, Stream
from lexloom.core.text.strings import Strings
from lexloom.core.text.vocabulary import Vocabulary
from lexloom.language.case import lower_ascii
from lexloom.language.folding import fold_word
from lexloom.segment.abbreviations import abbreviations, is_abbreviation

FULL_WORDS = {"ca": "can", "wo": "will", "sha": "shall", "ai": "is"}
"""What the first pieces of can't, won't, shan't and ain't stand for."""

_FUSED = frozenset({"cannot", "gimme", "gonna", "gotta", "lemme", "wanna"})
_CLITIC = re.compile(r"(?<=[^'’])(?:n['’]t|['’](?:s|m|d|ll|re|ve))$", re.IGNORECASE | re.ASCII)
_MOST_CLITICS = 3
_SHORT = 24  # No listed word has more bytes.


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
    # Pieces are slices, so they lie in the words' own bytes, with more offsets between them.
    pieces = Strings(
        words.data, np.sort(np.concatenate([words.offsets, *_cuts(words, stream)]), kind="stable")
    )
    # Empty words repeat an offset.
    added = np.arange(len(words) + 1) - words.offsets.searchsorted(words.offsets)
    starts = pieces.offsets.searchsorted(words.offsets) + added
    split = stream.with_entries(owners_of(starts))
    cuts = np.sort(np.concatenate([stream.offsets, marks]), kind="stable")
    ids, moved = expand(stream.ids, cuts, starts, np.arange(len(pieces), dtype=np.int32))
    return split.but(
        ids=ids,
        offsets=moved[cuts.searchsorted(stream.offsets)],
        originals=pieces,
        wholes=split.originals,
        kinds=np.where(split.kinds == WITH_FULL_STOP, 0, split.kinds),
        annotations=Annotations(
            None if stream.spans is None else _piece_spans(stream, pieces, starts, ids)
        ),
    ), moved[cuts.searchsorted(marks)]


def _cuts(words: Strings, stream: Stream) -> tuple[Array, Array]:
    """Give the places in `words.data` where `pieces_of` cuts. Only doubtful words go through it."""
    has_stop = stream.kinds == WITH_FULL_STOP
    doubtful = count_characters(words, "['’]") > 0
    doubtful |= has_stop & (count_characters(words, "[.]") > 1)
    short = np.flatnonzero(words.sizes <= _SHORT)
    bare = Strings.from_spans(
        words.data, words.offsets[short], words.offsets[short + 1] - has_stop[short]
    )
    doubtful[short] |= _special_words(stream.language).find(lower_ascii(bare)) >= 0
    is_initial_or_not_ascii = count_characters(bare) != np.maximum(bare.sizes, 2)
    doubtful[short] |= has_stop[short] & is_initial_or_not_ascii
    chosen, cuts = np.flatnonzero(doubtful), []
    details = (
        words.take(chosen).to_list(),
        stream.kinds[chosen].tolist(),
        words.offsets[chosen + 1].tolist(),
    )
    for word, kind, end in zip(*details, strict=True):
        for piece in pieces_of(word, kind, stream.language)[:0:-1]:
            cuts.append(end := end - len(piece.encode()))
    return words.offsets[1:][has_stop & ~doubtful] - 1, np.array(cuts, np.int64)


@cache
def _special_words(language: str) -> Vocabulary:
    return Vocabulary.of(lower_ascii(Strings.from_list([*_FUSED, *abbreviations(language)])))[0]


def _piece_spans(stream: Stream, pieces: Strings, starts: Array, ids: Array) -> Array:
    """Measure from each token's end, since composing changes none but its first piece."""
    assert stream.spans is not None
    assert stream.source
    owners = owners_of(starts)
    spans = stream.spans.repeat(lengths_of(starts)[stream.ids], axis=0)
    tails = (pieces.offsets[starts[owners + 1]] - pieces.offsets[1:])[ids]
    cuts = np.flatnonzero(tails)
    sizes = np.diff(pieces.offsets[starts])[owners[ids[cuts]]]
    for cut in cuts[sizes != spans[cuts, 1] - spans[cuts, 0]].tolist():  # These were folded.
        typed = stream.source.texts.data[slice(*spans[cut])].tobytes().decode()
        tails[cut] = _typed_size(typed, tails[cut])
    spans[:, 1] -= tails
    spans[cuts + 1, 0] = spans[cuts, 1]
    return spans


def _typed_size(typed: str, size: int) -> int:
    """Count the bytes of the shortest end of a token that has `size` bytes once it is folded."""
    start = len(typed)
    while start and size > 0:
        start -= 1
        size -= len(fold_word("a" + typed[start]).encode()) - 1  # Alone, it would not be folded.
    return len(typed[start:].encode())
