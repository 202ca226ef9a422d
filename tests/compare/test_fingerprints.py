from hypothesis import given
from hypothesis import strategies as st

from lexloom.compare.fingerprints import fingerprints
from lexloom.core.text.strings import Strings

ENDINGS = st.text("aAbéÉЖж😀\0 \n\xa0", max_size=4)
OPENINGS = st.sampled_from(["", "", "a" * 62, "A" * 64, "a " * 63])


@given(st.lists(st.builds(str.__add__, OPENINGS, ENDINGS), max_size=40))
def test_copies_and_only_copies_agree(texts):
    plain = [" ".join(text.lower().split()) for text in texts]
    found = fingerprints(Strings.from_list(texts)).tolist()
    assert [found.index(value) for value in found] == [plain.index(text) for text in plain]
    assert [value == 0 for value in found] == [not text for text in plain]
