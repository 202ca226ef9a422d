"""The small neural network under the entity model and the parser. Training mirrors this code.

A word's features and its pretrained vector give its profile, once for each distinct word. Each
layer then carries a gated state along the sentence in both directions.

Weights and activations are whole numbers, and every sum of their products is exact. So a sentence
gets the same scores in any batch, on any number of threads and on any computer.
"""

from collections.abc import Callable
from functools import cache
from importlib.resources import files
from typing import NamedTuple

import numpy as np

from lexloom.annotate import tagger
from lexloom.annotate.tag_features import FACTS, KEYS, LETTERS, look_up, own_features, word_keys
from lexloom.core.compute.arrays import Array, frozen, lengths_of, offsets_of, owners_of
from lexloom.core.compute.compiled import helper, kernel, prefetch, unsigned
from lexloom.core.compute.lanes import FEW_LANES, aligned_zeros
from lexloom.core.compute.threads import run_parts, split_rows, thread_count
from lexloom.core.compute.tiles import HEIGHT, multiply, tiled
from lexloom.core.messages.progress import task
from lexloom.core.text.strings import Strings

DATA = files("lexloom.annotate") / "data"

WEIGHT_SCALE, ACTIVATION_SCALE, VECTOR_SCALE = 128, 32, 8
"""Each is stored as this many times its value."""
ONE = WEIGHT_SCALE * ACTIVATION_SCALE
"""What a sum of products counts up to 1."""
MOST = 255
"""The highest activation."""

FEATURES = own_features(
    "word, shape, end1, end2, end3, end4, start1, start2, start3, tail, size case, usual seen, "
    "other, readings, likeliest case, habit case seen"
)

LONGEST = 512
"""A longer sentence is read in pieces, so that scratch space is fixed."""

_PART = 1 << 20  # Tokens that share a table of profiles.
_SMALLEST_PART = 1 << 13
_HALF, _GATE_SPREAD = np.float32(0.5), np.float32(ONE / 4)


class Network(NamedTuple):
    """The arrays that training makes. A layer gives updates, candidates and gates, side by side."""

    features: Array
    """A table from a feature's key to its row of `embeddings`."""
    embeddings: Array
    """int8. Row 0 is all zero, and the rows after it are for a model's own facts about a word."""
    projection: Array
    """From a pretrained vector to an embedding."""
    profile: Array
    """From an embedding to the first layer."""
    settings: Array
    """What a token's setting in its sentence adds to the first layer."""
    layers: Array
    biases: Array
    output: Array

    @classmethod
    def of(cls, arrays: dict[str, Array]) -> Network:
        """Take the arrays of a model's file."""
        return cls(
            arrays["features"],
            arrays["embeddings"],
            tiled(arrays["projection"]),
            tiled(arrays["profile"]),
            as_sums(arrays["settings"]),
            frozen(np.stack(list(map(tiled, arrays["layers"])))),
            as_sums(arrays["biases"]),
            tiled(arrays["output"]),
        )

    def scratch(self, profiles: Array, outputs: Array) -> tuple[Array, ...]:
        """Give one thread all that `encode` needs. It writes a row of `outputs` for each token."""
        size, width = len(outputs), profiles.shape[1] // 3
        work = np.zeros((size, width), np.int16), *(aligned_zeros(size, n * width) for n in (1, 3))
        rows = np.arange(size, dtype=np.int32), np.zeros(size, np.int32)
        return (*self[4:], profiles, *work, *rows, outputs)


class Words(NamedTuple):
    """What is known of some words before any model looks at them."""

    keys: Array
    """A row of `FEATURES` for each."""
    hashes: Array
    """Equal for words that differ only in case or in their digits."""
    cases: Array
    """Bits for a small letter, a capital at the start, and a capital after it."""


@cache
def model_file(name: str) -> dict[str, Array]:
    """Give the arrays of a shipped model."""
    with (DATA / f"{name}.npz").open("rb") as file, np.load(file) as arrays:
        return {key: frozen(values) for key, values in arrays.items()}


@cache
def fingerprint(name: str) -> str:
    """Give a value that changes when a shipped model does."""
    with (DATA / f"{name}.npz").open("rb") as file, np.load(file) as arrays:
        return str(arrays["fingerprint"])


def as_sums(weights: Array) -> Array:
    """Give biases in the units of the sums that they are added to."""
    return frozen(weights * np.float32(ACTIVATION_SCALE))


def room_for(pieces: Array) -> int:
    """Give the rows that a product needs for any of some pieces."""
    return int(lengths_of(pieces).max(initial=0)) + HEIGHT


def describe(words: Strings) -> Words:
    """Find the features of words as they were typed."""
    model = tagger.shipped_model()
    keys = np.empty((len(words), len(FEATURES)), np.int64)
    hashes, cases = np.empty(len(words), np.int64), np.empty(len(words), np.uint8)
    scratch = np.empty(LETTERS, np.int64), np.empty(FACTS, np.int64), np.empty(KEYS, np.int64)
    tables = (model.characters, model.lexicon)
    _describe(words.data, words.offsets, *tables, *scratch, keys, hashes, cases)
    return Words(keys, hashes, cases)


def look_up_all(table: Array, keys: Array) -> Array:
    """Give the value of each key, or 0."""
    values = np.empty(keys.shape, np.int32)
    _look_up_all(frozen(table), keys.reshape(-1), values.reshape(-1))
    return values


def pretrained(words: Words) -> Array:
    """Give each word's pretrained vector, or zeros."""
    lexicon = model_file("words")
    return lexicon["vectors"][look_up_all(lexicon["rows"], words.hashes)]


def profiles_of(network: Network, words: Words, facts: Array) -> Array:
    """Give each word's input to the first layer. `facts` are more of its rows of embeddings."""
    rows = np.column_stack([look_up_all(network.features, words.keys), facts.astype(np.int32)])
    vectors = np.pad(pretrained(words), ((0, HEIGHT), (0, 0))).astype(np.int16)
    summed = aligned_zeros(len(vectors), network.embeddings.shape[1])
    multiply(
        vectors * np.int16(ACTIVATION_SCALE // VECTOR_SCALE), len(rows), network.projection, summed
    )
    embedded = np.zeros(summed.shape, np.int16)
    _embed(network.embeddings, rows, summed, embedded)
    profiles = aligned_zeros(len(vectors), network.settings.shape[1])
    multiply(embedded, len(rows), network.profile, profiles)
    return profiles


def in_pieces(sentences: Array) -> Array:
    """Cut the offsets of sentences further, into pieces of 1 to `LONGEST` tokens."""
    counts = offsets_of(-(-lengths_of(sentences) // LONGEST))
    owners = owners_of(counts)
    starts = sentences[owners] + (np.arange(len(owners)) - counts[owners]) * LONGEST
    return np.append(starts, sentences[-1])


def each_part(
    label: str,
    words: Strings,
    ids: Array,
    pieces: Array,
    work: Callable[[int, Array, Array, Array, Words], None],
) -> None:
    """Share pieces among the threads.

    `work` gets a part's first token, its offsets from 0, its tokens as places among its own
    distinct words, and those words' ids and description.
    """
    total = int(pieces[-1])
    parts = min(total // _SMALLEST_PART, thread_count()) * -(-total // (_PART * thread_count()))

    def run(rows: tuple[int, int]) -> None:
        own = pieces[rows[0] : rows[1] + 1]
        tokens, places = ids[own[0] : own[-1]], np.zeros(len(words), np.int32)
        places[tokens] = 1
        used = np.flatnonzero(places)
        places[used] = np.arange(len(used))
        work(int(own[0]), own - own[0], places[tokens], used, describe(words.take(used)))
        advance(len(tokens))

    with task(label, total) as advance:
        run_parts(run, split_rows(pieces, 0, len(pieces) - 1, parts) if total else ())


@helper
def activation(total: np.float32) -> np.float32:
    """Rectify a sum of products, cap it and round it."""
    value = total * np.float32(1 / WEIGHT_SCALE)
    value = value if value > 0 else np.float32(0)
    return np.float32(np.rint(value if value < MOST else np.float32(MOST)))


@kernel
def _describe(
    data: Array,
    offsets: Array,
    characters: Array,
    lexicon: Array,
    letters: Array,
    facts: Array,
    all_keys: Array,
    keys: Array,
    hashes: Array,
    cases: Array,
) -> None:
    for word in range(len(keys)):
        start, end = offsets[word], offsets[word + 1]
        hashes[word], cases[word] = word_keys(
            data, start, end, characters, lexicon, letters, facts, all_keys
        )
        for feature in range(len(FEATURES)):
            keys[word, feature] = all_keys[FEATURES[feature]]


@kernel
def _look_up_all(table: Array, keys: Array, values: Array) -> None:
    for index in range(len(keys)):
        values[index] = look_up(table, keys[index])


@kernel
def _embed(embeddings: Array, rows: Array, summed: Array, embedded: Array) -> None:
    """Add each word's rows of `embeddings` to its sums, and activate those."""
    for word in range(len(rows)):
        own, active = summed[word], embedded[word]
        for row in rows[word]:
            weights = embeddings[unsigned(row)]
            for unit in range(len(own)):
                own[unit] += np.float32(weights[unit]) * np.float32(ACTIVATION_SCALE)
        for unit in range(len(own)):
            active[unit] = activation(own[unit])


@helper
def _carry(inputs: Array, bias: Array, side: int, state: Array, following: Array) -> None:
    """Mix a token's candidates into one direction's state, as far as its gates let them in."""
    width = len(inputs) // 3
    for unit in range(width // 2):
        own = unsigned(side + unit)
        candidate, gate = unsigned(width + side + unit), unsigned(2 * width + side + unit)
        opening = inputs[gate] + bias[gate]
        kept = _HALF + _HALF * opening / (_GATE_SPREAD + abs(opening))
        new = inputs[candidate] + bias[candidate]
        following[own] = new + kept * (state[own] - new)


@kernel
def _mix(
    inputs: Array, rows: Array, biases: Array, bias_rows: Array, carried: Array, states: Array
) -> None:
    """Add to each token's state its update, and what was carried to it from either side.

    A token's input is its row of `inputs` plus its row of `biases`. `carried` is scratch.
    """
    half, last = states.shape[1] // 2, len(rows) - 1
    for unit in range(half):
        carried[0, unit] = carried[last, half + unit] = 0
    for step in range(last):
        for side, token, way in ((0, step, 1), (half, last - step, -1)):
            own, bias = inputs[unsigned(rows[token])], biases[unsigned(bias_rows[token])]
            _carry(own, bias, side, carried[token], carried[token + way])
    for token in range(len(rows)):
        own, bias = inputs[unsigned(rows[token])], biases[unsigned(bias_rows[token])]
        state, context = states[token], carried[token]
        for unit in range(len(state)):
            before = np.float32(state[unit]) * np.float32(WEIGHT_SCALE)
            state[unit] = activation(before + (own[unit] + bias[unit]) + context[unit])


@helper
def encode(scratch: tuple[Array, ...], tokens: Array, settings: Array) -> None:
    """Write the outputs of a piece, whose tokens are rows of the profiles and of the settings."""
    (
        of_settings,
        layers,
        biases,
        output,
        profiles,
        states,
        carried,
        inputs,
        places,
        zeros,
        outputs,
    ) = scratch
    size = len(tokens)
    for token in range(size):
        for line in range(0, profiles.shape[1], FEW_LANES):
            prefetch(profiles, tokens[token] * profiles.shape[1] + line)
    states[:size] = 0
    _mix(profiles, tokens, of_settings, settings, carried, states)
    for layer in range(len(layers)):
        multiply(states, size, layers[layer], inputs)
        _mix(inputs, places[:size], biases[layer], zeros, carried, states)
    multiply(states, size, output, outputs)
