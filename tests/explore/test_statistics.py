import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import lexloom as lx


@given(
    st.lists(st.lists(st.integers(0, 40).map("w{}".format), max_size=120), max_size=4),
    st.sampled_from([1, 5]),
)
def test_against_plain_python(tiny_blocks, lists, repeats):
    lists = [words * repeats for words in lists]
    table = lx.Corpus(map(" ".join, lists)).statistics()
    assert table.tokens.tolist() == list(map(len, lists))
    assert table.types.tolist() == [len(set(words)) for words in lists]
    for words, diversity in zip(lists, table.diversity, strict=True):
        windows = [len(set(words[start : start + 50])) / 50 for start in range(len(words) - 49)]
        assert diversity == pytest.approx(np.mean(windows) if windows else np.nan, nan_ok=True)


def test_reading_ease_follows_fleschs_formula():
    texts = [
        "The cat sat on the mat.",
        "Little children wanted complicated stories lately.",
        "",
    ]
    ease = lx.Corpus(texts).statistics().reading_ease
    assert ease[0] == pytest.approx(116.1, abs=0.1)
    assert ease[1] == pytest.approx(206.835 - 1.015 * 6 - 84.6 * 14 / 6)
    assert np.isnan(
        [ease[2], lx.Corpus("Hallo.", language="de").statistics().reading_ease[0]]
    ).all()
