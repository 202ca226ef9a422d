"""Whatever the characters, tokens and sentences are ordered slices of the text."""

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

import lexloom as lx
from lexloom.language.folding import fold_word
from lexloom.segment.styles import STYLES

AWKWARD = "\0\ud800\udfff\ufffd\ufeff\uffff\U0010ffff\x1b\x85\u2028\u0301\u200d a.'\n\r"
characters = st.characters(exclude_categories=()) | st.sampled_from(AWKWARD)
documents = st.lists(st.lists(characters, max_size=25).map("".join), min_size=1, max_size=4)


def letters(texts):
    return [character for text in texts for character in text if character.isalnum()]


@pytest.mark.parametrize("style", STYLES)
@given(texts=documents)
@example(texts=["a\0b", "\0", "\ud800", "a\udc00b\ud83d"])
def test_tokens(style, texts):
    corpus = lx.Corpus(texts)
    kept, tokens = corpus.to_list(), corpus.tokenize(style)
    assert not any("\ud800" <= character <= "\udfff" for text in kept for character in text)
    reached, slices = (0, 0), []
    for document, token, start, end in tokens.to_pandas().itertuples(index=False):
        assert reached <= (document, start) < (document, end) <= (document, len(kept[document]))
        slices.append(kept[document][start:end])
        assert token == fold_word(slices[-1])
        reached = (document, end)
    assert letters(slices) == letters(kept)
    assert tokens.to_lists() == [lx.Corpus([text]).tokenize(style).to_lists()[0] for text in texts]


@given(documents)
def test_sentences(texts):
    corpus = lx.Corpus(texts)
    assert letters(corpus.sentences().to_list()) == letters(corpus.to_list())


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize("letter", ["a", "é"])
def test_a_word_of_ten_megabytes(style, letter):
    word = letter * (10**7 // len(letter.encode()))
    table = lx.Corpus(f"x {word} y").tokenize(style).to_pandas()
    assert table["end"].tolist() == [1, len(word) + 2, len(word) + 4]
    is_whole = table["token"].tolist() == ["x", word, "y"]  # pytest would print the difference.
    assert is_whole
