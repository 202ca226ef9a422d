import pickle
import sys

import numpy as np
import pyarrow as pa
from hypothesis import given
from hypothesis import strategies as st

from lexloom.core.text import strings as module
from lexloom.core.text.strings import Strings

texts = st.lists(st.text(max_size=12), max_size=80)


@given(texts)
def test_round_trip(monkeypatch, values):
    monkeypatch.setattr(module, "_BATCH", 20)
    strings = Strings.from_list(values)
    strings.validate()
    assert strings.to_list() == values == [strings[i] for i in range(len(values))]
    assert pickle.loads(pickle.dumps(strings)) == strings


def test_a_lone_surrogate_becomes_the_replacement_character():
    for copies in (1, 100):
        assert Strings.from_list(["a\ud800b"] * copies).to_list() == ["a\ufffdb"] * copies


def test_the_users_strings_do_not_grow():
    values = ["é" * 100 + str(number) for number in range(100)]
    before = sys.getsizeof(values[0])
    Strings.from_list(values)
    assert sys.getsizeof(values[0]) == before


def test_arrow_slices_chunks_and_nulls():
    array = pa.chunked_array([["a", None], ["bé", "c"]])
    assert Strings.from_arrow(array[1:]).to_list() == ["", "bé", "c"]
    assert Strings.from_arrow(pa.array(["a", "b", "c"], pa.large_string())[1:]).to_list() == [
        "b",
        "c",
    ]


@given(texts.filter(len), st.data())
def test_take_join_and_map(tiny_blocks, values, data):
    strings = Strings.from_list(values)
    picks = data.draw(st.lists(st.integers(0, len(values) - 1)))
    picked, indices = [values[i] for i in picks], np.array(picks, np.int64)
    assert strings.take(indices).to_list() == picked
    cut = len(picks) // 2
    joined = strings.join(indices, np.array([0, cut, len(picks)]), "--")
    assert joined.to_list() == ["--".join(picked[:cut]), "--".join(picked[cut:])]
    expected = [value if value.isascii() else value * 2 for value in values]
    assert strings.map_non_ascii(lambda value: value * 2).to_list() == expected
