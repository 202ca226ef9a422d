"""The loop that fits the tagger's weights: softmax loss, AdaGrad, and features dropped at random."""

import numba
import numpy as np

from lexloom.annotate.tag_features import (
    CLOSING_QUOTE,
    CONTEXT_TEMPLATES,
    FACTS,
    INFINITIVE_MARKER,
    KEYS,
    OPENING_QUOTE,
    OTHER,
    REACH,
    VERB,
    VOTE_OFFSETS,
    begin_sentence,
    context_keys,
    look_up,
    pass_word,
    slot_of,
)
from lexloom.core.compute.arrays import owners_of
from lexloom.language.tagset import CLASSES, TAGS

_VOTES_ON = owners_of(VOTE_OFFSETS)

compiled = numba.njit(fastmath=True, error_model="numpy")

_MARKS = {"TO": INFINITIVE_MARKER, "``": OPENING_QUOTE, "''": CLOSING_QUOTE}
ROLES = np.uint8(
    [
        VERB if coarse in ("verb", "modal") else _MARKS.get(tag, OTHER)
        for tag, coarse in zip(TAGS, CLASSES, strict=True)
    ]
)


@compiled
def seed_dropout(seed):
    np.random.seed(seed)


@compiled
def _add(table, weights, keys, scores):
    for key in keys:
        row = look_up(table, key)
        if row:
            for tag in range(len(scores)):
                scores[tag] += weights[row, tag]


@compiled
def _gradient(scores, gold):
    gradient = np.exp(scores - scores.max())
    gradient /= gradient.sum()
    gradient[gold] -= 1
    return gradient


@compiled
def _update(table, known, count, weights, squares, keys, gradient, rate, may_add):
    """Step the weights of `keys`, and give the number of features that there now are."""
    for key in keys:
        slot = slot_of(table, key)
        if not table[slot] and may_add and count < len(known):
            table[slot], known[count] = key >> 32 << 32 | count, key
            count += 1
        row = table[slot] & 0xFFFFFFFF
        if row:
            for tag in range(len(gradient)):
                squares[row, tag] += gradient[tag] * gradient[tag]
                step = rate * gradient[tag] / np.sqrt(squares[row, tag] + np.float32(0.05))
                weights[row, tag] -= step
    return count


@compiled
def run_epoch(
    word_traits, word_keys, ids, gold, offsets, table, known, count, weights, squares, settings
):
    """Learn from each sentence once, and give the number of features.

    Word 0 is the empty word. A gold tag of -1 is unknown. While `known` has room, the features of
    a badly tagged token are added to `table`.
    """
    rate, dropout, guess_share = settings
    facts, keys = np.empty(FACTS, np.int64), np.empty(KEYS, np.int64)
    for sentence in range(len(offsets) - 1):
        first, size = offsets[sentence], offsets[sentence + 1] - offsets[sentence]
        padded = np.zeros(size + 2 * REACH, np.int64)
        padded[REACH:-REACH] = ids[first : first + size]
        traits, tags = word_traits[padded], np.empty(size, np.uint8)
        voters, voter_counts = np.empty((size, KEYS), np.int64), np.zeros(size, np.int64)
        scores = np.zeros((size, weights.shape[1]), np.float32)
        for index in range(size):
            for feature in range(len(_VOTES_ON)):
                if np.random.random() >= dropout:
                    word = padded[index + 2 * REACH - _VOTES_ON[feature]]
                    voters[index, voter_counts[index]] = word_keys[word, feature]
                    voter_counts[index] += 1
            _add(table, weights, voters[index, : voter_counts[index]], scores[index])
            tags[index] = scores[index].argmax()
        begin_sentence(traits, size, facts)
        for index in range(size):
            wanted = gold[first + index]
            of_guess = _gradient(scores[index], max(wanted, 0))
            if wanted < 0 or of_guess[wanted] < -0.002:
                context_keys(ROLES, traits, tags, index, facts, keys)
                kept = 0
                for feature in range(len(CONTEXT_TEMPLATES)):
                    if np.random.random() >= dropout:
                        keys[kept] = keys[feature]
                        kept += 1
                _add(table, weights, keys[:kept], scores[index])
                tags[index] = scores[index].argmax()
                if wanted >= 0:
                    gradient = _gradient(scores[index], wanted)
                    may_add, state = gradient[wanted] < -0.3, (weights, squares)
                    if gradient[wanted] < -0.005:
                        count = _update(
                            table, known, count, *state, keys[:kept], gradient, rate, may_add
                        )
                    gradient += guess_share * of_guess
                    if gradient[wanted] < -0.005:
                        own = voters[index, : voter_counts[index]]
                        count = _update(table, known, count, *state, own, gradient, rate, may_add)
            pass_word(ROLES, traits, index, tags[index], facts)
    return count
