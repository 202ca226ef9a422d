import pytest

import lexloom as lx


def remaining(text, *words, **options):
    return lx.Corpus(text).tokenize().words().drop_stopwords(*words, **options).to_lists()[0]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("They’ll say it isn't ready", "say isn't ready"),
        ("fire system bill interest", "fire system bill interest"),
        ("THE soup was not good", "soup not good"),
    ],
)
def test_the_default_list(text, expected):
    assert remaining(text) == expected.split()


def test_other_lists_and_changes():
    assert remaining("the fire burns", "sklearn") == ["burns"]
    assert remaining("the Fire burns", ["FIRE"]) == ["the", "burns"]
    assert remaining("the fire is out", extra="fire", keep=["Out"]) == ["out"]
    assert remaining("the fire", []) == ["the", "fire"]


def test_an_unknown_list_is_an_error():
    with pytest.raises(ValueError, match="no stop list"):
        lx.Corpus("a", language="zu").tokenize().drop_stopwords()
    with pytest.raises(ValueError, match='Did you mean "english"'):
        lx.stopwords("englsh")
