import numpy as np
import pytest

from lexloom.core.compute.arrays import frozen
from lexloom.embeddings import word2vec
from lexloom.embeddings.windows import CERTAIN, Network, Text, learn

WORDS = 48


def neighbours(offsets, window, *, cbow=False, length=5, dropped=(), negative=0, common=0):
    """Give how far each word of 0, 1, 2, ... moved toward each other one, over many passes."""
    chances = np.full(WORDS, CERTAIN, np.uint32)
    chances[list(dropped)] = 0
    ids, offsets = np.arange(WORDS, dtype=np.int32), np.array(offsets, np.int64)
    text = Text(frozen(ids), frozen(offsets), chances, np.zeros(16, np.int32))
    table = np.zeros((2 * WORDS + word2vec.SPARE_ROWS + 4 * common, WORDS), np.float32)
    table[WORDS : 2 * WORDS] = np.eye(WORDS)
    network = Network(table.ravel(), WORDS, WORDS, WORDS // 8, window, negative, cbow, common, 5)
    desk = word2vec._desk(network, min(window, WORDS), 2 * WORDS, np.random.default_rng(0))
    table[desk.copies :] = np.tile(table[np.r_[:common, WORDS : WORDS + common]], (2, 1))
    starts = np.tile(np.arange(0, WORDS, length, dtype=np.int64), 2000)
    documents = np.searchsorted(offsets, starts, "right") - 1
    assert learn(text, network, desk, starts, documents, length, 1e-6) == 2000 * WORDS
    return table[:WORDS] / (2000 * 1e-6 / 2)


@pytest.mark.parametrize("cbow", [False, True])
@pytest.mark.parametrize("length", [1, 5, 100])
@pytest.mark.parametrize("window", [1, 3, 20, 10_000])
def test_windows_cross_pieces_but_not_documents(window, length, cbow):
    offsets = [0, 0, 1, 10, 10, 12, WORDS, WORDS]
    places = np.arange(WORDS)
    owners, apart = np.searchsorted(offsets, places, "right"), abs(places - places[:, None])
    expected = (1 - (apart - 1) / window).clip(0) * (apart > 0) * (owners == owners[:, None])
    found = neighbours(offsets, window, cbow=cbow, length=length)
    np.testing.assert_allclose(found, expected, atol=0.06)


@pytest.mark.parametrize("common", [1, 20, WORDS])
def test_what_copies_learn_reaches_the_shared_vectors(common):
    plain, copied = (
        neighbours([0, WORDS], 3, cbow=True, negative=2, common=n) for n in (0, common)
    )
    np.testing.assert_allclose(copied, plain, rtol=0.01, atol=0.01)


def test_windows_close_over_dropped_words():
    found = neighbours([0, WORDS], 1, dropped=range(3, 30))
    assert np.flatnonzero(found[2] > 0.5).tolist() == [1, 30]
    assert not found[3:30].any()


@pytest.mark.parametrize("cbow", [False, True])
@pytest.mark.parametrize("negative", [1, 5, 6, 11, 13])
def test_the_number_of_negatives(negative, cbow):
    found = neighbours([0, 2, WORDS], 1, cbow=cbow, negative=negative)
    assert found[20, 0] == pytest.approx(-2 * negative, rel=0.1)
    assert found[1, 0] == pytest.approx(1, rel=0.1)  # A word is never its own negative.
