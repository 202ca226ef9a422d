from hypothesis import given
from hypothesis import strategies as st

from lexloom.core.text.sorting import sort_order
from lexloom.core.text.strings import Strings


@given(st.lists(st.text("a\0é😀", max_size=14), unique=True, max_size=60))
def test_order_is_pythons(tiny_blocks, words):
    assert [words[i] for i in sort_order(Strings.from_list(words))] == sorted(words)
