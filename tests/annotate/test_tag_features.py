import numpy as np
import pytest

from lexloom.annotate import tag_features as features
from lexloom.annotate.tagger import shipped_model
from lexloom.core.text.strings import Strings


def keys_of(word):
    data, model = Strings.from_list([word]).data, shipped_model()
    sizes = (features.LETTERS, features.FACTS, features.KEYS)
    letters, facts, keys = (np.zeros(size, np.int64) for size in sizes)
    features.word_keys(data, 0, len(data), model.characters, model.lexicon, letters, facts, keys)
    return keys[: len(features.WORD_TEMPLATES)].tolist()


@pytest.mark.parametrize(
    ("one", "other"),
    [("n't", "n’t"), ("1984", "2001"), ("$", "€"), ("😀", "🔥"), ("é" * 50, "é" * 5000)],
)
def test_words_that_look_alike(one, other):
    assert keys_of(one) == keys_of(other)


@pytest.mark.parametrize(("one", "other"), [("us", "US"), ("Émile", "émile"), ("“", "”")])
def test_words_that_do_not(one, other):
    assert keys_of(one) != keys_of(other)


def test_each_feature_has_its_own_key():
    assert len(set(keys_of("a"))) == len(features.WORD_TEMPLATES)
