import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import lexloom as lx
from lexloom.core.text.strings import Strings
from lexloom.recipe.block_steps import Edge
from lexloom.recipe.blocks import Block, Blocks
from lexloom.recipe.token_steps import Tokenize
from lexloom.supervised.candidates import automatic_blocks

PIECES = [
    "The",
    "the",
    "É",
    "İ",
    "don’t",
    "fox",
    "a",
    "-",
    "?",
    " ",
    " ",
    "\n\n",
    "\x08",
    "😀",
    "猫",
]


def tokens_of(texts):
    return Tokenize().apply(Strings.from_list(texts))


@pytest.mark.parametrize("repeats", [1, 40])
@given(
    st.lists(st.lists(st.sampled_from(PIECES), max_size=12).map("".join), min_size=1, max_size=3)
)
def test_both_routes_count_alike(repeats, texts):
    texts = [text * repeats for text in texts]
    tokens = tokens_of([*texts, "red fox"])
    fitted = automatic_blocks([Tokenize()], tokens, 2).fit(tokens)
    blocks = Blocks(tuple(block for block, _ in fitted))
    for text in (texts[0], f"the {texts[-1]} hen"):
        for short, long in zip(
            blocks.apply_to_one(text), blocks.apply(tokens_of([text])), strict=True
        ):
            assert np.array_equal(short.rows.to_scipy().toarray(), long.rows.to_scipy().toarray())


def test_an_edge_skips_dropped_tokens():
    stream = lx.Corpus(["a, b c", "", "d"]).tokenize().words()._stream
    assert Edge(2).apply(stream).to_lists() == [["a", "b"], [], ["d"]]
    assert Edge(2, at_end=True).apply(stream).to_lists() == [["b", "c"], [], ["d"]]


def test_weights_without_held_rows_equal_a_refit():
    corpus, held = lx.sample(), np.arange(0, 72, 3)
    whole = corpus.count(min_docs=2).tfidf()
    refitted = corpus.filter(np.arange(72) % 3 > 0).count(min_docs=2).tfidf().transform(corpus)
    rows = Block("", whole.recipe).rows(whole._counts, held).to_scipy()
    np.testing.assert_allclose((rows @ rows.T).toarray(), refitted.similarity(), atol=1e-12)
