import nltk
import pytest
from hypothesis import given
from hypothesis import strategies as st

import lexloom as lx

words = st.lists(st.text("abA é", max_size=7), max_size=5)


def overlap(first, second):
    return len(first & second) / max(len(first | second), 1)


@given(words, words, st.booleans())
def test_tables_equal_pairs_and_plain_python(left, right, swaps):
    for ours, expected in [
        (
            lambda a, b: lx.levenshtein(a, b, transpositions=swaps),
            lambda a, b: nltk.edit_distance(a, b, transpositions=swaps),
        ),
        (lx.jaccard, lambda a, b: overlap(set(a.split()), set(b.split()))),
        (lambda a, b: lx.jaccard(a, b, unit="char"), lambda a, b: overlap(set(a), set(b))),
    ]:
        table = [[expected(a, b) for b in right] for a in left]
        assert (
            ours(left, right).to_numpy().tolist()
            == table
            == [[ours(a, b) for b in right] for a in left]
        )


def test_the_published_examples():
    first, others = "I like NLP", ["I am exploring NLP", "I like advanced NLP"]
    assert lx.jaccard(first, others, unit="char").round(2).to_numpy().tolist() == [[0.47, 0.64]]
    assert lx.jaccard(first, others).to_numpy().tolist() == [[0.4, 0.75]]
    assert lx.levenshtein(first, others).to_numpy().tolist() == [[10, 9]]


def test_texts_that_look_identical():
    one, other = "résumé", "\ufeffre\u0301su\xadme\u0301"
    assert (
        lx.levenshtein(one, other)
        == lx.hamming(one, other)
        == lx.hamming([one], [other]).iloc[0, 0]
        == 0
    )
    assert (
        lx.jaccard(one, other)
        == lx.jaccard(one, other, unit="char")
        == lx.match(one, other).score[0]
        == 1
    )


def test_missing_texts_are_empty_and_corpora_keep_their_names(shop):
    assert (lx.levenshtein(None, "ab"), lx.jaccard(None, "")) == (2, 0)
    assert lx.levenshtein(shop, shop).loc["c", "d"] == len(shop["d"])


def test_hamming_needs_one_length():
    for sides in (("ab", "abc"), (["ab"], ["ab", "abc"])):
        with pytest.raises(ValueError, match="2 and 3 characters"):
            lx.hamming(*sides)


def test_a_table_that_cannot_fit_is_refused():
    for function in (lx.levenshtein, lx.jaccard):
        with pytest.raises(MemoryError, match="nearest"):
            function(["a"] * 500_000, ["b"] * 500_000)


def test_match():
    towns = ["York", "New York", "new york", "", "Yorktown Heights"]
    found = lx.match(["NEW YROK", "", "qqq"], towns, k=2)
    assert found[["query", "match", "choice"]].to_numpy().tolist() == [
        ["NEW YROK", "New York", 1],
        ["NEW YROK", "new york", 2],
    ]
    assert (
        len(lx.match("new yrok", towns, min_score=0.9))
        == len(lx.match("a", []))
        == len(lx.match([], towns))
        == 0
    )
    assert lx.match("York New", towns, scorer="words").score[0] == 1
    assert lx.match("heights", towns, scorer="part").match[0] == "Yorktown Heights"
