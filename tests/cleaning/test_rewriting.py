from hypothesis import given
from hypothesis import strategies as st

from lexloom.cleaning.rewriting import map_containing
from lexloom.core.text.strings import Strings


@given(st.lists(st.text("aAbBcé", max_size=6), min_size=2))
def test_only_texts_with_a_clue_are_changed(texts):
    changed = map_containing(Strings.from_list(texts), ("ab", "cc"), lambda text: text + b"!")
    clued = ["ab" in text.lower() or "cc" in text for text in texts]
    assert changed.to_list() == [text + "!" * clue for text, clue in zip(texts, clued, strict=True)]
