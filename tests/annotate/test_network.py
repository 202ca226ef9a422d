import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numba import njit

from lexloom.annotate import network
from lexloom.core.compute.arrays import lengths_of, offsets_of
from lexloom.core.compute.lanes import aligned_zeros
from lexloom.core.text.strings import Strings

WORDS = ["Zorblat", "visited", "the", "old", "PORT", "of", "Oslo", "in", "1999", "😀", ""]


def plain_outputs(arrays, words):
    """The network as its description has it, in double precision and unscaled."""
    weights = {name: arrays[name] / 128 for name in network.Network._fields[1:]}

    def activated(values):
        return np.rint(np.clip(values * 32, 0, 255)) / 32

    def mixed(inputs, states):
        update, candidates, gates = np.split(inputs, 3, axis=1)
        kept, half = 0.5 + 0.5 * gates / (0.25 + abs(gates)), update.shape[1] // 2
        carried = np.zeros_like(update)
        for way, side in ((1, slice(half)), (-1, slice(half, None))):
            own, new, share = (it[::way, side] for it in (carried, candidates, kept))
            for token in range(len(own) - 1):
                own[token + 1] = share[token] * own[token] + (1 - share[token]) * new[token]
        return activated(states + update + carried)

    rows = network.look_up_all(arrays["features"], words.keys)
    embedded = (
        weights["embeddings"][rows].sum(1) + network.pretrained(words) / 8 @ weights["projection"]
    )
    states = mixed(activated(embedded) @ weights["profile"] + weights["settings"][0], 0)
    for layer, bias in zip(weights["layers"], weights["biases"], strict=True):
        states = mixed(states @ layer + bias, states)
    return states @ weights["output"]


@pytest.mark.parametrize("name", ["parser", "entities"])
def test_the_kernels_follow_the_formulas(name):
    arrays, words = network.model_file(name), network.describe(Strings.from_list(WORDS))
    model, size, width = network.Network.of(arrays), len(WORDS), arrays["output"].shape[1]
    outputs = aligned_zeros(size + 4, width + -width % 16)
    scratch = model.scratch(network.profiles_of(model, words, np.zeros(size)), outputs)
    encode = njit(lambda *arguments: network.encode(*arguments))
    encode(scratch, np.arange(size, dtype=np.int32), np.zeros(size, np.int32))
    expected = plain_outputs(arrays, words)
    assert expected.std() > 0.3
    assert outputs[:size, :width] / network.ONE == pytest.approx(expected, abs=0.06)


@given(st.lists(st.sampled_from([0, 1, 5, 511, 512, 513, 1500])))
def test_pieces_keep_to_sentences(sizes):
    sentences = offsets_of(np.array(sizes, np.int64))
    pieces = network.in_pieces(sentences)
    assert set(sentences) <= set(pieces)
    assert all(1 <= size <= network.LONGEST for size in lengths_of(pieces))
    assert len(pieces) - 1 == sum(-(-size // network.LONGEST) for size in sizes)


def test_a_word_has_one_vector_in_any_case():
    vectors = network.pretrained(network.describe(Strings.from_list(["Oslo", "OSLO", "qzxqzx"])))
    assert vectors[0].any()
    assert np.array_equal(vectors[0], vectors[1])
    assert not vectors[2].any()
