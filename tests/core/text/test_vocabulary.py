import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from lexloom.core.text.strings import Strings
from lexloom.core.text.vocabulary import Vocabulary

words = st.lists(st.text("ab\0é", max_size=20), max_size=100)


@given(words, words)
def test_ids_follow_first_appearance_like_a_dict(tiny_blocks, known, asked):
    numbers = {word: number for number, word in enumerate(dict.fromkeys(known))}
    vocabulary = Vocabulary()
    assert vocabulary.add(Strings.from_list(known)).tolist() == [numbers[word] for word in known]
    assert vocabulary.strings.to_list() == list(numbers)
    assert vocabulary.find(Strings.from_list(asked)).tolist() == [numbers.get(w, -1) for w in asked]


def test_kinds_keep_equal_strings_apart():
    _, ids = Vocabulary.of(Strings.from_list(["-"] * 3), np.array([0, 1, 0], np.uint8))
    assert ids.tolist() == [0, 1, 0]


def test_long_words_that_differ_anywhere_are_distinct():
    variants = ["a" * place + "b" + "a" * (299 - place) for place in range(300)]
    variants += ["a" * size for size in range(300)]
    assert Vocabulary.of(Strings.from_list(variants * 2))[1].tolist() == list(range(600)) * 2
