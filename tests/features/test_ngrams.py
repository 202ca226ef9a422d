from itertools import groupby

import pytest
from hypothesis import given
from hypothesis import strategies as st

import lexloom as lx


def pairs(text, **options):
    tokens = lx.Corpus(text).tokenize().words().lower().drop_stopwords()
    return tokens.ngrams(2, **options).to_lists()[0]


@pytest.mark.parametrize(
    ("text", "across_gaps", "expected"),
    [
        ("Prices rose. Wages fell.", False, ["prices rose", "wages fell"]),
        ("Prices rose. Wages", True, ["prices rose", "rose wages"]),
        ("cats and dogs eat", False, ["dogs eat"]),
        ("cats and dogs, hens", "stopwords", ["cats dogs"]),
        ("well-known fact - really", False, ["well known", "known fact"]),
        ("COVID-19 5-star 1-2", False, ["covid 19", "19 5", "5 star", "star 1"]),
        ("Title\r\n \r\nfirst\r\nline", False, ["first line"]),
    ],
)
def test_gaps(text, across_gaps, expected):
    assert pairs(text, across_gaps=across_gaps) == expected


def test_text_that_a_pattern_skips_leaves_no_gap():
    assert lx.Corpus("a.\n\nb").tokenize(pattern=r"\w+").ngrams(2).to_lists() == [["a b"]]


@given(
    st.lists(
        st.lists(st.sampled_from(["a", "b", "ab", "é", "x", "a b", "", "\t"]), max_size=12),
        max_size=5,
    ),
    st.integers(1, 3),
    st.integers(0, 2),
)
def test_against_plain_python(tiny_blocks, lists, low, more):
    def expected(tokens):
        runs = [list(run) for is_gap, run in groupby(tokens, "x".__eq__) if not is_gap]
        sizes = range(low, low + more + 1)
        return [
            " ".join(r[i : i + n])
            for r in runs
            for i in range(len(r))
            for n in sizes
            if i + n <= len(r)
        ]

    grams = lx.Tokens.from_lists(lists).drop("x").ngrams(low, low + more)
    assert grams.to_lists() == list(map(expected, lists))
    terms = sorted({term for tokens in lists for term in expected(tokens)})
    if terms:
        assert grams.count().terms == terms


def test_offsets_cover_the_whole_ngram():
    table = lx.Corpus(["x", "É  b, c"]).tokenize().words().ngrams(2).to_pandas()
    assert table.to_numpy().tolist() == [[1, "É b", 0, 4]]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda tokens: tokens.ngrams(0), "low must be"),
        (lambda tokens: tokens.ngrams((1, 2)), r"ngrams\(1, 2\)"),
        (lambda tokens: tokens.ngrams(3, 2), "high must be"),
        (lambda tokens: tokens.ngrams(1, 10**9), "at most 32"),
        (lambda tokens: tokens.ngrams(2, across_gaps="yes"), "across_gaps cannot"),
        (lambda tokens: tokens.ngrams(2).ngrams(2), "already"),
        (lambda tokens: tokens.ngrams(2).drop_stopwords(), "before ngrams"),
    ],
)
def test_bad_calls(call, message):
    with pytest.raises(ValueError, match=message):
        call(lx.Corpus("a b").tokenize())
