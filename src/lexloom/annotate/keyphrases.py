"""Each document's keyphrases: runs of adjectives and nouns, ranked by how much of it they are about."""

from functools import cache

import numpy as np

from lexloom.annotate import network
from lexloom.core.compute.arrays import Array, offsets_of, owners_of
from lexloom.core.sparse.csr import Rows
from lexloom.core.sparse.ranking import best_of_rows
from lexloom.core.text.characters import count_characters
from lexloom.core.text.phrases import spelled
from lexloom.core.text.stream import JOINER, Stream
from lexloom.core.text.strings import Strings
from lexloom.core.text.vocabulary import Vocabulary
from lexloom.language.case import lower_ascii
from lexloom.language.dependencies import among
from lexloom.segment.automaton import Automaton, built_in
from lexloom.segment.scanner import find_spans

LONGEST = 5
"""A longer run keeps its last so many words."""

_REPEATS, _LENGTH, _EARLINESS = 0.8, 0.3, 0.25
"""The powers of a phrase's frequency, of its number of words and of its first place."""
_ONE_WORD, _INSIDE = 0.3, 0.3
"""What a single word counts for, and a use at the end of a longer phrase."""

_HASH = np.int64(0x2545F4914F6CDD1D)


@cache
def _automaton() -> Automaton:
    modifier, noun = "(?:[ANx]-)+[ANx]|[AN]", "(?:[ANx]-)*N(?:-[ANx])*"
    return built_in(f"(?:{modifier})*{noun}", {})


@cache
def _vague() -> Vocabulary:
    words = "many much few several various certain other such same own whole entire little"
    return Vocabulary.of(Strings.from_list(words.split()))[0]


def _letters(stream: Stream) -> Array:
    """Mark entries: N can end a phrase, A can be in one, and x can beside a hyphen."""
    assert stream.originals is not None
    letters = count_characters(stream.originals, r"\p{L}")
    is_word = (
        (letters > 1)
        & (count_characters(stream.originals, "[/@:]") == 0)
        & (stream.originals.sizes < 60)
    )
    is_word |= (letters == 1) & (count_characters(stream.originals, r"\d") > 0)
    is_content = is_word & (stream.hidden == 0)
    is_noun = is_modifier = is_content
    if stream.tags is not None:
        is_noun = is_content & among(stream.tagset, "NN NNS NNP NNPS")[stream.tags]
        is_modifier = is_content & among(stream.tagset, "JJ VBN FW")[stream.tags]
        is_modifier &= _vague().find(lower_ascii(stream.originals)) < 0
    kinds = [
        stream.kinds == JOINER,
        is_noun,
        is_modifier,
        count_characters(stream.originals, r"\w") > 0,
    ]
    return np.select(kinds, list(b"-NAx"), ord("_")).astype(np.uint8)


def _rarity(stream: Stream) -> Array:
    """Rate from 0 to 1 how rare each entry is in English. In another language all are alike."""
    assert stream.originals is not None
    if stream.tags is None:
        return np.ones(len(stream.forms))
    frequency = network.pretrained(network.describe(stream.originals))[:, -1]
    return np.clip(1.25 - frequency / 16, 0.1, 0.9)


def keyphrases(stream: Stream, k: int) -> tuple[Rows, Array, Array]:
    """Rank the phrases of a stream in sentences, whose forms are stems and whose stop words are dropped.

    Give each document's best with their scores, and for each column its first token and its end.
    """
    letters = _letters(stream)[stream.ids]
    sentences = Strings(letters, stream.annotations.sentence_cuts(stream.offsets))
    edges = find_spans(sentences, _automaton())[0]
    stems = Vocabulary.of(spelled(stream.forms))[1].astype(np.int64) + 1
    tokens = np.flatnonzero((letters != ord("_")) & (letters != ord("-")))
    # A phrase is a range of `tokens`, and each of its ends is a phrase too.
    starts, ends = tokens.searchsorted(edges[::2]), tokens.searchsorted(edges[1::2])
    starts, owners = (
        np.maximum(starts, ends - LONGEST),
        stream.offsets.searchsorted(edges[::2], "right") - 1,
    )
    for _ in range(LONGEST - 1):  # A phrase that was cut short starts with a whole word.
        starts += (
            (letters[tokens[starts] - 1] == ord("-"))
            & (tokens[starts] > edges[::2])
            & (starts < ends - 1)
        )
    ranges = offsets_of(ends - starts)
    phrases = owners_of(ranges)
    back = np.arange(len(phrases)) - ranges[phrases]
    words = tokens[ends[phrases] - 1 - back]
    keys, weights = stems[stream.ids[words]], _rarity(stream)[stream.ids[words]]
    for size in range(1, LONGEST):
        longer = np.flatnonzero(back == size)
        keys[longer] += keys[longer - 1] * _HASH
        weights[longer] += weights[longer - 1]
    _, groups, uses = np.unique(
        keys * _HASH + owners[phrases], return_inverse=True, return_counts=True
    )

    whole = ranges[1:] - 1
    _, chosen, alone = np.unique(groups[whole], return_index=True, return_counts=True)
    order = chosen.argsort()
    chosen, alone = chosen[order], alone[order]
    places, sizes = whole[chosen], (ends - starts)[chosen]
    firsts = tokens[starts[chosen]]
    frequency = alone + _INSIDE * (sizes > 1) * (uses[groups[places]] - alone)
    earliness = (10 + firsts - stream.offsets[owners[chosen]]) ** -_EARLINESS
    _, kinds, spread = np.unique(keys[places], return_inverse=True, return_counts=True)
    is_own = 1 - (spread[kinds] - 1) / (len(stream) + 5)  # What all documents say is no one's key.
    scores = frequency**_REPEATS * weights[places] / sizes**_LENGTH * earliness * is_own
    scores *= np.where(sizes == 1, _ONE_WORD, 1)
    by_document = offsets_of(np.bincount(owners[chosen], minlength=len(stream)))
    rows = Rows(scores, np.arange(len(scores), dtype=np.int32), by_document, len(scores))
    return best_of_rows(rows, k), firsts, edges[1::2][chosen]
