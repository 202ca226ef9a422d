"""The English part-of-speech tagger: a linear model in two passes.

First each word's features vote on its own tag and on its neighbours'. Those votes, its profile,
are summed once for each common word. Then, from left to right, the words whose best tag has only a
small lead get the votes of context features too.
"""

from functools import cache
from importlib.resources import files
from typing import NamedTuple

import numpy as np

from lexloom.annotate.tag_features import (
    CONTEXT_TEMPLATES,
    FACTS,
    KEYS,
    LETTERS,
    REACH,
    TRAITS,
    VOTE_OFFSETS,
    WORD_TEMPLATES,
    begin_sentence,
    context_keys,
    pass_word,
    word_keys,
)
from lexloom.annotate.tag_scores import WIDTH, add_rows, best_of_row, sum_rows
from lexloom.core.compute.arrays import Array, frozen
from lexloom.core.compute.compiled import helper, kernel, prefetch, unsigned
from lexloom.core.compute.threads import run_parts, share_rows, split_rows
from lexloom.core.messages.progress import task
from lexloom.core.text.strings import Strings

MODEL_FILE = files("lexloom.annotate") / "data" / "tagger.npz"

_WINDOW = 2 * REACH + 1
_PROFILE = _WINDOW * WIDTH
_SPARE = 1 + _WINDOW
_AHEAD = 6  # Profiles are fetched this many tokens early.
_LONGEST = 2048  # A longer sentence is tagged in pieces, so that scratch space is fixed.
_MOST_PROFILES = 1 << 16  # 35 MB. Rarer words are profiled each time that they occur.
_NEVER = -(1 << 15)
_SAMPLE = 1 << 20  # Tokens that are counted to find the common words.
_PART = 1 << 19  # Tokens between two reports of progress.


class Model(NamedTuple):
    """The arrays that training makes."""

    characters: Array
    lexicon: Array
    """A table from a word's hash to what is known of it."""
    features: Array
    """A feature's row of `weights`, under its key's high bits, in its home slot or that one's twin."""
    weights: Array
    """Rows of one int8 a tag, end to end. Row 0, for unknown features, is all zero."""
    safe_lead: int
    """A first guess that leads by this much is final."""
    roles: Array
    """What context features make of each tag."""
    tagset: tuple[str, ...]
    """The tag of each place in a row, of which there are at most `WIDTH`."""


@cache
def shipped_model() -> Model:
    """Give the English model, with the Penn Treebank's tags."""
    with MODEL_FILE.open("rb") as file, np.load(file) as arrays:
        characters, lexicon, features, weights = (frozen(arrays[n]) for n in Model._fields[:4])
        rest = int(arrays["safe_lead"]), frozen(arrays["roles"]), tuple(arrays["tagset"].tolist())
        return Model(characters, lexicon, features, weights, *rest)


@cache
def fingerprint() -> str:
    """Give a value that changes when the model's features or weights do."""
    with MODEL_FILE.open("rb") as file, np.load(file) as arrays:
        return str(arrays["fingerprint"])


def tag_ids(words: Strings, ids: Array, sentences: Array, model: Model) -> Array:
    """Give each token's position in the model's tagset.

    `ids` (int32) points into `words`, the tokens as typed. `sentences` (int64) cuts `ids` apart.
    """
    ids, sentences = frozen(ids), frozen(sentences)
    tags = np.zeros(len(ids), np.uint8)
    common = _common_words(ids, len(words))
    parts = max(share_rows(sentences), _even_parts(sentences), key=len)
    places = np.full(len(words), -1, np.int32)
    places[common] = np.arange(len(common))
    profiles, traits = _room_for_profiles(len(common) + _SPARE * len(parts))
    shared = (words.data, words.offsets, *model[:-1], profiles, traits)

    def profile(rows: tuple[int, int]) -> None:
        _profile_words(*shared, common, *rows, *_word_scratch())

    def tag(part: int) -> None:
        first, last = parts[part]
        scratch = (*_word_scratch(), *_sentence_scratch(_LONGEST))
        spare = len(common) + _SPARE * part
        _tag(*shared, places, spare, ids, sentences[first : last + 1], *scratch, tags)
        advance(int(sentences[last] - sentences[first]))

    with task("Tagging", len(ids)) as advance:
        run_parts(profile, share_rows(np.arange(len(common) + 1) * KEYS))
        run_parts(tag, range(len(parts)))
    return tags


def tag_words(words: list[str]) -> list[str]:
    """Tag the tokens of one sentence.

    >>> tag_words(["They", "can", "fish", "."])
    ['PRP', 'MD', 'VB', '.']
    """
    strings, size, model = Strings.from_list(words), len(words), shipped_model()
    places, tags = np.full(size, -1, np.int32), np.empty(size, np.uint8)
    ids, sentences = frozen(np.arange(size, dtype=np.int32)), frozen(np.array([0, size], np.int64))
    shared = (strings.data, strings.offsets, *model[:-1], *_room_for_profiles(_SPARE))
    scratch = (*_word_scratch(), *_sentence_scratch(min(size, _LONGEST)))
    _tag(*shared, places, 0, ids, sentences, *scratch, tags)
    return [model.tagset[tag] for tag in tags.tolist()]


def _even_parts(sentences: Array) -> list[tuple[int, int]]:
    return split_rows(sentences, 0, len(sentences) - 1, int(sentences[-1]) // _PART)


def _common_words(ids: Array, words: int) -> Array:
    """Pick the words whose profiles are worth keeping. The choice changes no tag."""
    counts = np.bincount(ids[:: len(ids) // _SAMPLE + 1], minlength=words)
    seen = np.flatnonzero(counts)
    return seen[np.argsort(-counts[seen], kind="stable")[:_MOST_PROFILES]]


def _room_for_profiles(count: int) -> tuple[Array, Array]:
    return np.empty(count * _PROFILE, np.int16), np.empty((count, TRAITS), np.int64)


def _word_scratch() -> tuple[Array, Array, Array]:
    return (
        np.zeros(LETTERS + _WINDOW, np.int64),
        np.empty(FACTS, np.int64),
        np.empty(KEYS, np.int64),
    )


def _sentence_scratch(size: int) -> tuple[Array, Array, Array]:
    scores = np.empty(size * WIDTH, np.int16)
    return scores, np.empty((size + 2 * REACH, TRAITS), np.int64), np.empty(size, np.bool_)


@helper
def _fetch(profiles: Array, traits: Array, place: int) -> None:
    prefetch(traits, place * TRAITS)
    for line in range(0, _PROFILE, 32):
        prefetch(profiles, place * _PROFILE + line)


@helper
def _find_rows(features: Array, weights: Array, keys: Array, count: int) -> None:
    """Turn keys into positions in `weights`, with no branch, so that the reads overlap."""
    for feature in range(count):
        key = keys[feature]
        slot = key & (len(features) - 1)
        entry, other = features[unsigned(slot)], features[unsigned(slot ^ 1)]
        row = entry * ((entry ^ key) >> 32 == 0) | other * ((other ^ key) >> 32 == 0)
        keys[feature] = (row & 0xFFFFFFFF) * WIDTH
        prefetch(weights, keys[feature])
        prefetch(weights, keys[feature] + WIDTH - 1)


@kernel
def _profile(
    data: Array,
    start: int,
    end: int,
    characters: Array,
    lexicon: Array,
    features: Array,
    weights: Array,
    profiles: Array,
    traits: Array,
    place: int,
    letters: Array,
    facts: Array,
    keys: Array,
) -> None:
    """Write the profile and the traits of the word `data[start:end]` at `place`."""
    word_keys(data, start, end, characters, lexicon, letters, facts, keys)
    _find_rows(features, weights, keys, len(WORD_TEMPLATES))
    for vote in range(_WINDOW):
        first, last = VOTE_OFFSETS[vote], VOTE_OFFSETS[vote + 1]
        sum_rows(weights, keys, first, last, profiles, place * _PROFILE + vote * WIDTH)
    for trait in range(TRAITS):
        traits[place, trait] = facts[trait]


@kernel
def _profile_words(
    data: Array,
    offsets: Array,
    characters: Array,
    lexicon: Array,
    features: Array,
    weights: Array,
    safe_lead: int,
    roles: Array,
    profiles: Array,
    traits: Array,
    chosen: Array,
    first: int,
    last: int,
    letters: Array,
    facts: Array,
    keys: Array,
) -> None:
    """Profile the words `chosen[first:last]`, each at its position in `chosen`."""
    tables = (characters, lexicon, features, weights, profiles, traits)
    for place in range(first, last):
        word = chosen[place]
        _profile(data, offsets[word], offsets[word + 1], *tables, place, letters, facts, keys)


@kernel
def _tag(
    data: Array,
    offsets: Array,
    characters: Array,
    lexicon: Array,
    features: Array,
    weights: Array,
    safe_lead: int,
    roles: Array,
    profiles: Array,
    traits: Array,
    places: Array,
    spare: int,
    ids: Array,
    sentences: Array,
    letters: Array,
    facts: Array,
    keys: Array,
    scores: Array,
    sentence_traits: Array,
    unsure: Array,
    tags: Array,
) -> None:
    """Write the tags of some sentences.

    `places` says where each word's profile is, or -1. The `_SPARE` places from `spare` on are this
    call's own: one for the empty word beyond a sentence's ends, the rest for words without a place.
    """
    tables = (characters, lexicon, features, weights, profiles, traits)
    window = letters[LETTERS:]  # Where the votes on the word `REACH` back are.
    _profile(data, offsets[0], offsets[0], *tables, spare, letters, facts, keys)
    for sentence in range(len(sentences) - 1):
        end = sentences[sentence + 1]
        for first in range(sentences[sentence], end, _LONGEST):
            size = end - first if end - first < _LONGEST else _LONGEST
            for row in range(size + 2 * REACH):
                place = spare
                if first + row + _AHEAD < len(ids):
                    _fetch(profiles, traits, places[unsigned(ids[unsigned(first + row + _AHEAD)])])
                if REACH <= row < size + REACH:
                    word = ids[unsigned(first + row - REACH)]
                    place = places[unsigned(word)]
                    if place < 0:
                        place = spare + 1 + row % _WINDOW
                        start, stop = offsets[word], offsets[word + 1]
                        _profile(data, start, stop, *tables, place, letters, facts, keys)
                for trait in range(TRAITS):
                    sentence_traits[unsigned(row), trait] = traits[unsigned(place), trait]
                for vote in range(_WINDOW - 1, 0, -1):
                    window[vote] = window[vote - 1] + WIDTH
                window[0] = place * _PROFILE
                if row >= 2 * REACH:
                    sum_rows(profiles, window, 0, _WINDOW, scores, (row - 2 * REACH) * WIDTH)
            own = tags[first : first + size]
            _decide(
                features,
                weights,
                safe_lead,
                roles,
                scores,
                sentence_traits,
                unsure,
                facts,
                keys,
                own,
            )


@helper
def _decide(
    features: Array,
    weights: Array,
    safe_lead: int,
    roles: Array,
    scores: Array,
    traits: Array,
    unsure: Array,
    facts: Array,
    keys: Array,
    tags: Array,
) -> None:
    """Guess a sentence's tags from the words' votes, then settle the unsure ones in context."""
    for index in range(len(tags)):
        for unused in range(len(roles), WIDTH):
            scores[index * WIDTH + unused] = _NEVER
        tags[index], lead = best_of_row(scores, index * WIDTH)
        unsure[index] = lead < safe_lead
    begin_sentence(traits, len(tags), facts)
    for index in range(len(tags)):
        if unsure[index]:
            context_keys(roles, traits, tags, index, facts, keys)
            _find_rows(features, weights, keys, len(CONTEXT_TEMPLATES))
            add_rows(weights, keys, 0, len(CONTEXT_TEMPLATES), scores, index * WIDTH)
            tags[index] = best_of_row(scores, index * WIDTH)[0]
        pass_word(roles, traits, index, tags[index], facts)
