import pytest

import lexloom as lx


def test_every_word_is_drawn_and_none_overlap():
    tokens = lx.sample().tokenize().words().lower()
    words = lx.plot.cloud(tokens, top=60).patches
    assert [word.get_label() for word in words] == tokens.frequencies(top=60).term.tolist()
    boxes = [word.get_path().get_extents() for word in words]
    assert [box.count_overlaps(boxes) for box in boxes] == [1] * 60


def test_area_follows_the_count():
    large, small = (
        word.get_path().get_extents() for word in lx.plot.cloud({"ab": 4, "ba": 1}).patches
    )
    assert large.height / small.height == pytest.approx(2)


def test_blank_terms_do_no_harm():
    assert len(lx.plot.cloud({"": 3, "\n": 2, "$^$": 1}).patches) == 3
