import threading
from contextlib import nullcontext

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexloom.core.compute.arrays import offsets_of
from lexloom.embeddings import word2vec
from lexloom.embeddings.windows import CERTAIN

models = pytest.mark.parametrize("model", ["skipgram", "cbow"])
USUAL = {"dimensions": 100, "window": 5, "negative": 5, "epochs": 5, "model": "skipgram", "seed": 0}


def train(documents, **settings):
    ids = np.concatenate(documents).astype(np.int32)
    offsets = offsets_of(np.array([len(document) for document in documents]))
    return word2vec.train(ids, offsets, np.bincount(ids), **USUAL | settings)


def topics(documents, length=10):
    """Give documents on four topics in turn, of ten words each."""
    words = np.random.default_rng(0).integers(10, size=(documents, length))
    return words + 10 * (np.arange(documents) * 4 // documents)[:, None]


def cosines(vectors):
    units = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
    return units @ units.T


def assert_topics_found(vectors):
    same = np.arange(40) // 10 == np.arange(40)[:, None] // 10
    assert cosines(vectors)[same].min() > cosines(vectors)[~same].max() + 0.2


@pytest.fixture
def watch(show_progress):
    def start(advance):
        totals = []
        show_progress(lambda label, total: totals.append(total) or nullcontext(advance))
        return totals

    return start


@pytest.fixture
def three_threads(monkeypatch):
    monkeypatch.setattr(word2vec, "thread_count", lambda: 3)


@models
@pytest.mark.parametrize(
    "settings", [{}, {"negative": 1}, {"negative": 20}, {"window": 500}, {"dimensions": 1000}]
)
def test_a_tiny_corpus_is_enough(model, settings):
    assert_topics_found(train(topics(100), model=model, **settings))


@models
def test_one_huge_document_is_read_whole_by_all_threads(model, three_threads, watch):
    reports = []
    totals = watch(lambda done: reports.append((threading.get_ident(), done)))
    assert_topics_found(train([topics(4, 50_000).ravel()], model=model, subsample=0.01))
    assert totals == [sum(done for _, done in reports)] == [1_000_000]
    assert len({thread for thread, _ in reports}) == 3


@models
def test_the_seed_decides_on_one_thread(model, monkeypatch):
    monkeypatch.setattr(word2vec, "thread_count", lambda: 1)
    first, again, other = (train(topics(5000), model=model, seed=seed) for seed in (1, 1, 2))
    assert np.array_equal(first, again)
    assert not np.array_equal(first, other)


@pytest.mark.parametrize("in_main", [True, False])
def test_an_interruption_stops_every_thread(in_main, three_threads, watch):
    before = threading.active_count()

    def interrupt(done):
        is_main = threading.current_thread() is threading.main_thread()
        if is_main == in_main and threading.active_count() > before:
            raise KeyboardInterrupt

    watch(interrupt)
    with pytest.raises(KeyboardInterrupt):
        train(topics(1000), epochs=10**9)
    assert threading.active_count() == before


@given(
    st.lists(st.lists(st.integers(0, 4), max_size=60), min_size=1, max_size=5).filter(any),
    st.fixed_dictionaries(
        {
            "dimensions": st.sampled_from([1, 7, 16, 17, 1000]),
            "window": st.sampled_from([1, 5, 100, 10**30]),
            "negative": st.sampled_from([1, 5, 6, 50]),
            "epochs": st.sampled_from([1, 20]),
            "model": st.sampled_from(["skipgram", "cbow"]),
            "subsample": st.sampled_from([0, 1e-300, 1e-3, 1]),
            "learning_rate": st.sampled_from([None, 0, 1]),
        }
    ),
)
def test_any_setting_gives_finite_vectors(documents, settings):
    vectors = train(documents, **settings)
    assert vectors.shape == (max(map(max, filter(None, documents))) + 1, settings["dimensions"])
    assert vectors.dtype == np.float32
    assert np.isfinite(np.linalg.norm(vectors, axis=1)).all()


@models
def test_a_single_word_has_a_vector(model):
    assert 0 < np.linalg.norm(train([[0] * 1000], model=model)) < 100


def test_words_without_neighbours_resemble_nothing():
    similar = cosines(train([*topics(100), *[[40], [41]] * 5]))
    assert abs(similar[40:, :40]).max() < 0.4
    assert abs(similar[40, 41]) < 0.4


def test_subsampling_follows_the_formula():
    chances = word2vec._chances(np.array([900_000, 99_000, 1000]), 1e-3) / CERTAIN
    assert chances == pytest.approx([1 / 30 + 1 / 900, 99**-0.5 + 1 / 99, 1])


def test_negatives_follow_the_smoothed_counts():
    noise = word2vec._noise(np.array([256, 81, 16, 1]), np.random.default_rng(0))
    assert np.bincount(noise) / len(noise) == pytest.approx([0.64, 0.27, 0.08, 0.01], abs=1e-3)
