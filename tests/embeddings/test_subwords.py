import json
from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import lexloom as lx
from lexloom.core.messages.errors import InputError
from lexloom.core.text.strings import Strings
from lexloom.embeddings import subwords
from lexloom.embeddings.subwords import Splitter, Tokenizer

tokenizers = pytest.importorskip("tokenizers")

PIECES = ["[UNK]", "[PAD]", "cat", "##s", "dog"]


def description():
    ids = {piece: row for row, piece in enumerate(PIECES)}
    made = tokenizers.Tokenizer(tokenizers.models.WordPiece(ids, unk_token="[UNK]"))
    made.add_special_tokens(["[PAD]"])
    cut = {"direction": "Right", "max_length": 1, "strategy": "LongestFirst", "stride": 0}
    return json.dumps({**json.loads(made.to_str()), "truncation": cut})


def test_the_vocabulary():
    assert Tokenizer(description()).vocabulary() == {word: n for n, word in enumerate(PIECES)}


@pytest.mark.parametrize("copies", [1, 100])
def test_words_are_not_cut_short_and_special_tokens_are_text(copies):
    words = Strings.from_list(["cats", "ox", "dog[PAD]", "dog"] * copies)
    ids, offsets = Splitter(Tokenizer(description()), len(PIECES)).split(words)
    assert ids.tolist() == [2, 3, 4] * copies
    assert offsets[:5].tolist() == [0, 2, 2, 2, 3]


def test_a_damaged_tokenizer():
    with pytest.raises(InputError, match="damaged"):
        Tokenizer("{")


@given(st.lists(st.text("ab Q1.<s>/▁é茶\n", max_size=6) | st.just("ab" * 101), max_size=80))
def test_words_are_cut_in_runs_as_they_are_alone(words):
    splitter, strings = lx.Vectors.pretrained()._content.splitter, Strings.from_list(words)
    with patch.object(subwords, "_WORTH_RUNS", 0):
        in_runs = splitter._in_runs(strings)
    assert all(map(np.array_equal, in_runs, splitter._one_by_one(strings), strict=True))
