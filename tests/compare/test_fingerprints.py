from hypothesis import given
from hypothesis import strategies as st

from lexloom.compare.fingerprints import fingerprints
from lexloom.core.strings import Strings


@given(st.lists(st.text("aAbéÉЖж😀\0 \n\xa0", max_size=4), max_size=40))
def test_copies_and_only_copies_agree(texts):
    plain = [" ".join(text.lower().split()) for text in texts]
    found = fingerprints(Strings.from_list(texts)).tolist()
    assert [found.index(value) for value in found] == [plain.index(text) for text in plain]
    assert [value == 0 for value in found] == [not text for text in plain]
