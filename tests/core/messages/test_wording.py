import unicodedata

from hypothesis import given
from hypothesis import strategies as st

from lexloom.core.messages.wording import shorten, visible


@given(st.text(st.characters()))
def test_visible_text_has_no_control_code_and_can_be_encoded(text):
    shown = visible(text + "\udc80\x1b\u202e")
    assert not {"Cc", "Cs"} & set(map(unicodedata.category, shown))
    assert shown.endswith("\\udc80\\x1b\\u202e")


def test_joiners_and_every_script_stay():
    text = "👩🏽‍🚀 می‌خواهم किताब 茶"
    assert visible(text) == text


@given(st.text(), st.integers(1, 30))
def test_shorten_keeps_to_its_limit(text, most):
    short = shorten(text, most)
    assert short == text if len(text) <= most else len(short) == most
