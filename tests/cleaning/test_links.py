import pytest
from hypothesis import given
from hypothesis import strategies as st

import lexloom as lx

TEXT = "See (https://ann@example.org/a?b=1), WWW.example.org or éva@example.org. Awww.so @ann"


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"urls": True}, "See ( ), or éva@example.org. Awww.so @ann"),
        ({"emails": True}, TEXT.replace("éva@example.org", "")),
        ({"urls": True, "emails": True, "punctuation": True}, "See or Awww so ann"),
    ],
)
def test_each_kind_goes_alone(cleaned, options, expected):
    assert cleaned(TEXT, **options) == expected


def test_a_link_on_its_own_line_leaves_no_blank_line(cleaned):
    assert cleaned("see\nhttp://example.org\nfor more", urls=True) == "see\nfor more"


def test_a_text_of_links_only(cleaned):
    assert cleaned("a@b.c " * 1000, emails=True) == ""


@given(st.lists(st.sampled_from(["http://", "www.", "a", "é", "@", ".", " ", "茶", "/", "b.c"])))
def test_the_tokenizer_agrees(cleaned, pieces):
    text = "".join(pieces)
    tokens = lx.Corpus([text]).tokenize().to_lists()[0]
    kept = [token for token in tokens if token == "@" or "@" not in token or "://" in token]
    kept = [token for token in kept if not token.startswith(("http://", "www."))]
    assert cleaned(text, urls=True, emails=True).replace(" ", "") == "".join(kept)
