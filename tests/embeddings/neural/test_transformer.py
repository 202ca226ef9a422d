"""Real models beside sentence-transformers, and what holds for any model."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import lexloom as lx
from lexloom.embeddings.neural.transformer import _pieces
from lexloom.objects.reranking import cross_encoder

TEXTS = ["A man is playing a guitar.", "Der Hund läuft über die Straße, 猫!"]
MINILM, E5 = "sentence-transformers/all-MiniLM-L6-v2", "intfloat/e5-small-v2"
MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"

# What sentence-transformers 6.4 gave: the first values for each text, then for the first as a query.
RECORDED = {
    MINILM: [
        [0.02166, -0.00486, -0.00965, -0.0634],
        [0.04405, 0.06209, 0.03283, -0.0106],
        [0.02166, -0.00486, -0.00965, -0.0634],
    ],
    MULTILINGUAL: [
        [-0.1813, 0.028, -0.25279, -0.05291],
        [0.47256, -0.32186, 0.04788, 0.31132],
        [-0.1813, 0.028, -0.25279, -0.05291],
    ],
    E5: [
        [-0.04195, 0.07277, 0.03546, -0.00748],
        [-0.0838, 0.04278, 0.02029, -0.0083],
        [-0.06536, 0.0222, 0.0326, -0.02245],
    ],
}


@pytest.mark.parametrize("name", RECORDED)
def test_it_gives_what_sentence_transformers_gave(published, name):
    exact = published(name, quantize=False).embed(TEXTS)
    found = np.vstack([exact.matrix, exact._asked(TEXTS[:1]).matrix])
    assert found[:, :4] == pytest.approx(np.array(RECORDED[name]), abs=2e-5)
    assert np.diag(exact.similarity(published(name).embed(TEXTS))).min() > 0.99


@pytest.mark.parametrize("name", [*RECORDED, "sentence-transformers/all-mpnet-base-v2"])
def test_it_gives_what_sentence_transformers_gives(published, name):
    peer = pytest.importorskip("sentence_transformers").SentenceTransformer(name)
    texts = [*TEXTS, *lx.sample().head(8)]
    expected = peer.encode(texts, prompt="passage: " * (name == E5))
    assert published(name, quantize=False).embed(texts).matrix == pytest.approx(expected, abs=1e-5)


def test_a_models_own_graph_gives_the_same(published):
    found = published("Xenova/all-MiniLM-L6-v2").embed(TEXTS).matrix
    assert found[:, :4] == pytest.approx(np.array(RECORDED[MINILM][:2]), abs=2e-5)


def test_the_cross_encoder_gives_what_sentence_transformers_gave(published):
    published()
    scores = cross_encoder(True, "en").score("who plays music", TEXTS, quantize=False)
    assert scores == pytest.approx([-2.32259, -10.61383], abs=1e-3)


def test_a_vector_never_depends_on_its_batch_or_the_threads(published, monkeypatch):
    texts = [
        *lx.sample().head(20),
        *(f"{word} bread" for word in ["the", "hot", "rye", "cold"] * 2),
    ]
    together = published().embed(texts).matrix
    monkeypatch.setattr("lexloom.core.compute.threads._limit", 1)
    assert np.array_equal(together, [published().embed(text).matrix[0] for text in texts])


def test_the_end_of_a_long_text_counts(published):
    start = "The committee met again to go over the minutes. " * 40
    rows = published().embed([start + "Bake the bread. " * 60, start + "Kick the ball. " * 60])
    assert rows.nearest(["baking", "football"], k=1).document.tolist() == [0, 1]
    assert np.linalg.norm(rows.matrix, axis=1) == pytest.approx(1)


def test_a_long_text_is_the_mean_of_equal_pieces_each_with_the_prefix(tiny_bert):
    encoder = lx.Encoder.load(tiny_bert, prefix="hot ")
    pieces = ["bread " * 7, "rain " * 7, "wind " * 7]
    expected = encoder.embed(pieces).matrix.mean(axis=0)
    assert encoder.embed("".join(pieces)).matrix[0] == pytest.approx(expected, abs=1e-6)


@settings(max_examples=50)
@given(st.lists(st.integers(0, 40), min_size=1), st.integers(1, 9))
def test_pieces_cover_each_text_and_fit(lengths, room):
    starts, sizes, own = _pieces(np.cumsum([0, *lengths]), room)
    assert np.add.reduceat(sizes, own[:-1]).tolist() == lengths
    assert sizes.max() <= room
    assert starts.tolist() == np.cumsum([0, *sizes])[:-1].tolist()


def test_a_special_token_in_a_text_is_text(published):
    typed, spaced = published().embed(["a [SEP] b", "a [ SEP ] b"]).matrix
    assert np.array_equal(typed, spaced)


def test_a_text_of_no_tokens_and_too_long_a_prefix(published, tiny_bert):
    assert np.isfinite(published().embed(["\u200b", "\0"]).matrix).all()
    with pytest.raises(lx.LexloomError, match="leaves too little"):
        lx.Encoder.load(tiny_bert, prefix="hot " * 9).embed("rain")
