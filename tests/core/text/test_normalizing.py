import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

import lexloom as lx
from lexloom.core.text.normalizing import normalized

MARKS = "\u0301\u0323\u0344\u0f73\u0f71\u093e\u09c7\u09be\u05b0\uff9e\u3099"


@pytest.mark.parametrize("form", ["NFC", "NFKD"])
@given(
    st.lists(st.text("aéﬁか", max_size=2) | st.text(MARKS, min_size=60, max_size=90), max_size=4)
)
def test_it_is_the_standard_form(form, parts):
    text = "".join(parts)
    assert normalized(text, form) == unicodedata.normalize(form, text)


def test_a_long_run_of_marks():
    tokens = lx.Corpus("E" + "\u0301\u0323" * 300_000).tokenize().lower()
    assert tokens[0] == ["ẹ" + "\u0323" * 299_999 + "\u0301" * 300_000]
