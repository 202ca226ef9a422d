from itertools import permutations

import pytest
from hypothesis import given
from hypothesis import strategies as st

import lexloom as lx

PIECES = [
    "The",
    "THE",
    "was",
    "Cats",
    "cat’s",
    "I",
    "İ",
    "é",
    "e\u0301",
    "²",
    "😀",
    "©",
    "!",
    "-",
    "\n\n",
    "\ud800",
    " ",
    " ",
]
texts = st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=12).map("".join)
chains = st.sampled_from(
    [
        order
        for size in range(5)
        for order in permutations(["words", "lower", "stem", "drop_stopwords"], size)
    ]
)


@pytest.mark.parametrize("language", ["en", "tr"])
@given(texts, texts, chains, st.booleans())
def test_one_text_equals_the_same_text_in_a_batch(language, known, new, verbs, binary):
    tokens = lx.Corpus([known, " ".join(PIECES[:9])], language=language).tokenize()
    for verb in verbs:
        tokens = getattr(tokens, verb)()
    matrix = tokens.count(binary=binary)
    short = new
    for step in matrix.recipe.replayed:
        short = step.apply_to_one(short)
    assert short is not None
    for text in (known, new):
        alone, batch = matrix.transform(text), matrix.transform([text, ""]).filter([True, False])
        assert (alone.matrix != batch.matrix).nnz == 0
        assert alone.lengths.tolist() == batch.lengths.tolist()
