import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

import lexloom as lx
from lexloom.recipe import text_steps


@pytest.mark.parametrize(
    "pattern", [r"\d+", r"(?i)\bé\w*?a", r"(a|ab)(c|bcd)?", r"\s{2,}", r"(?<!a)b.", r"a*", r"^a"]
)
@given(st.lists(st.text("abcdÉé1٣ \n", max_size=12)), st.sampled_from(["", "ü ", r"<\g<0>>"]))
def test_replacing_in_large_input_is_as_re_has_it(monkeypatch, pattern, texts, replacement):
    monkeypatch.setattr(text_steps, "_WORTH_AN_AUTOMATON", 0)
    expected = [re.sub(pattern, replacement, text) for text in texts]
    assert lx.Corpus(texts).replace(pattern, replacement).to_list() == expected
