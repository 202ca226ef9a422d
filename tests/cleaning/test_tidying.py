import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

import lexloom as lx


@given(st.text("aé茶 \t\xa0\n\r"))
def test_spaces_as_in_plain_python(cleaned, text):
    lines = "\n".join(" ".join(line.split()) for line in text.splitlines())
    assert cleaned(text) == re.sub("\n{3,}", "\n\n", lines).strip()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Well…maybe,yes--no", "Well maybe yes no"),
        ("'Don’t,' said the dogs' owner's son", "Don’t said the dogs owner's son"),
        ("cafe\u0301's 1990's col·lega", "cafe\u0301's 1990's col·lega"),
        ("$5 + €6", "5 6"),
        ("किताब अच्छी है। 下雨了。好", "किताब अच्छी है 下雨了 好"),
        ("go 👩🏽‍🚀 ❤️!", "go 👩🏽‍🚀 ❤️"),
        ("one\n---\ntwo\n\n* * *\n\nthree", "one\ntwo\n\nthree"),
    ],
)
def test_punctuation(cleaned, text, expected):
    assert cleaned(text, punctuation=True) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("b2b", "b b"),
        ("Pay 1,000.50 by 10:30 on 2020-01-02.", "Pay by on ."),
        ("٣ کتاب ३ x² ½ 1️⃣", "کتاب x"),
        ("well-known, isn't it", "well-known, isn't it"),
    ],
)
def test_digits(cleaned, text, expected):
    assert cleaned(text, digits=True) == expected


@given(st.text("abé12.,-!— \n"), st.booleans(), st.booleans())
def test_words_are_never_joined_or_lost(cleaned, text, digits, punctuation):
    result = cleaned(text, digits=digits, punctuation=punctuation)
    assert re.findall("[abé]+", result) == re.findall("[abé]+", text)


def test_spaces_can_be_left_as_they_are():
    code = "def f():\r\n\t  mail(ann@example.org)  # to bo@example.org now\n\n\n    return a1b \n"
    assert lx.Corpus(code).clean(spaces=False)[0] == code
    assert lx.Corpus(code).clean(emails=True, digits=True, spaces=False)[0] == (
        "def f():\r\n\t  mail( )  # to  now\n\n\n    return a b \n"
    )
