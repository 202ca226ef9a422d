from fnmatch import fnmatchcase

import nltk
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import lexloom as lx
from lexloom.explore import patterns

documents = st.lists(
    st.lists(st.sampled_from(["a", "A", "ab", "bé", "b", ",", "x_y"]), max_size=25), max_size=4
)
phrases = st.lists(
    st.lists(st.sampled_from(["a", "b", "a*", "?b", "*", "b?", "x_y"]), min_size=1, max_size=3),
    min_size=1,
    max_size=3,
)


def scan(tokens, wanted):
    """Find the leftmost, longest matches that do not overlap."""
    start = 0
    while start < len(tokens):
        sizes = [
            len(words)
            for words in wanted
            if start + len(words) <= len(tokens)
            and all(
                fnmatchcase(token.lower(), word)
                for token, word in zip(tokens[start:], words, strict=False)
            )
        ]
        if sizes:
            yield start, start + max(sizes)
        start += max(sizes, default=1)


@pytest.mark.parametrize(
    "make",
    [
        lx.Tokens.from_lists,
        lambda lists: lx.Corpus(map(" ".join, lists)).tokenize(),
        lambda lists: lx.Corpus(map(" ".join, lists)).tokenize("treebank"),
    ],
)
@given(documents, phrases, st.integers(0, 3), st.sampled_from([0, 20]))
def test_kwic_and_lookup_against_plain_python(
    tiny_blocks, monkeypatch, make, lists, wanted, window, few
):
    monkeypatch.setattr(patterns, "_FEW_PREFIXES", few)
    tokens, typed = make(lists).lower(), list(map(" ".join, wanted))
    table = tokens.kwic(typed, window=window)
    expected = [
        [
            number,
            *map(
                " ".join,
                (row[max(start - window, 0) : start], row[start:end], row[end : end + window]),
            ),
        ]
        for number, row in enumerate(lists)
        for start, end in scan(row, wanted)
    ]
    assert table[["document", "left", "keyword", "right"]].to_numpy().tolist() == expected
    assert all(
        " ".join(lists[row.document])[row.start : row.end] == row.keyword
        for row in table.itertuples()
    )
    counts = tokens.lookup({"all": typed, "first": typed[0]})
    assert counts.to_numpy().tolist() == [
        [len(list(scan(row, some))) for some in (wanted, wanted[:1])] for row in lists
    ]


def test_kwic_quotes_the_original_whatever_happened_to_the_tokens():
    text = "Zoé wasn’t at a\n State-of-the-Art show."
    tokens = lx.Corpus(["", text]).tokenize().words().lower().drop_stopwords()
    for prepared in (tokens, tokens.stem(), tokens.lemmatize(), tokens.join_phrases(["at a"])):
        [row] = prepared.kwic("state of the art", window=9).itertuples()
        assert (row.left, row.keyword, row.right) == (
            "Zoé wasn’t at a",
            "State-of-the-Art",
            "show.",
        )
        assert text[row.start : row.end] == row.keyword
        assert prepared.kwic("WASN'T").keyword.tolist() == ["wasn’t"]
    assert tokens.lemmatize().kwic("be").keyword.tolist() == ["was"]
    assert len(tokens.kwic("ZOÉ", ignore_case=False)) == len(tokens.kwic([])) == 0
    assert len(tokens.kwic("*", limit=3)) == 3


def test_lookup_by_group_as_shares(shop):
    table = (
        shop.tokenize()
        .words()
        .lookup({"power": ["batter*", "died"], "none": []}, by="town", share=True)
    )
    assert table.to_dict() == {"power": {"x": 0.3, "y": 0}, "none": {"x": 0, "y": 0}}


def test_collocations_equal_nltks(posts):
    words = lx.Corpus(" ".join(posts.text_clean[:200])).tokenize().words().lower().to_lists()[0]
    finder = nltk.BigramCollocationFinder.from_words(words)
    finder.apply_freq_filter(3)
    table = lx.Tokens.from_lists([words]).collocations(min_count=3).set_index("term")
    assert table.log_likelihood.is_monotonic_decreasing
    pmi = {
        " ".join(pair): score
        for pair, score in finder.score_ngrams(nltk.BigramAssocMeasures.pmi)
        if score > 0
    }
    assert table.pmi.to_dict() == pytest.approx(pmi)
    for pair, score in finder.score_ngrams(nltk.BigramAssocMeasures.likelihood_ratio)[:100]:
        if " ".join(pair) in pmi:
            assert table.log_likelihood[" ".join(pair)] == pytest.approx(score)


def test_tied_collocations_are_in_word_order_and_stay_inside_documents(tiny_blocks):
    table = lx.Tokens.from_lists([["y", "z"], ["c", "d"], ["a", "b"]] * 3).collocations()
    assert table.term.tolist() == ["a b", "c d", "y z"]
    assert table["count"].tolist() == [3, 3, 3]


def test_collocations_of_next_to_nothing():
    for text in ("", "a", "a a a a"):
        assert np.isfinite(lx.Corpus(text).tokenize().collocations().log_likelihood).all()


def test_joined_phrases_are_replayed_and_saved(tmp_path):
    tokens = (
        lx.Corpus(["New York New York, new. York", "I like new\nyork city"])
        .tokenize()
        .words()
        .lower()
    )
    joined = tokens.join_phrases(tokens.collocations()).drop_stopwords()
    assert joined.to_lists() == [
        ["new_york", "new_york", "new", "york"],
        ["like", "new_york", "city"],
    ]
    assert joined.to_pandas().iloc[1].tolist() == [0, "new_york", 9, 17]
    joined.ngrams(1, 2).count().save(tmp_path / "saved")
    row = lx.load(tmp_path / "saved").transform("NEW YORK city").to_pandas().loc[0]
    assert row[row > 0].index.tolist() == ["city", "new_york", "new_york city"]
    with pytest.raises(ValueError, match="before join_phrases"):
        joined.lemmatize()
    assert (
        tokens.tag().join_phrases("york city", separator=" ").to_pandas().token.iloc[-1]
        == "york city"
    )


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda tokens: tokens.kwic(" "), "no token in"),
        (lambda tokens: tokens.ngrams(2).kwic("a"), "before ngrams"),
        (lambda tokens: tokens.lookup(["a"]), "each category"),
        (lambda tokens: tokens.collocations(by="chi"), "by cannot"),
        (lambda tokens: tokens.frequencies(period="year"), "period= needs"),
    ],
)
def test_bad_calls(call, message):
    with pytest.raises(lx.LexloomError, match=message):
        call(lx.Corpus("a b").tokenize())


def test_a_phrase_is_found_when_it_is_one_token():
    joined = lx.Corpus("I like New York").tokenize().join_phrases(["new york"])
    for tokens in (joined, lx.Tokens.from_lists([["New York", "is"]])):
        assert tokens.kwic("new york").keyword.tolist() == ["New York"]
        assert tokens.lookup({"place": ["new york*"]}).place.tolist() == [1]


TEXT = "We love our batteries! We the people can't see New York City, nor John's café."


@pytest.mark.parametrize(
    ("prepare", "pattern", "count"),
    [
        (lambda c: c.tokenize().words().lower().drop_stopwords(), ["we", "our"], 3),
        (lambda c: c.tokenize().drop_stopwords().stem(), "we the people", 1),
        (lambda c: c.tokenize().drop_stopwords(), "ou*", 1),
        (lambda c: c.tokenize().words(), "!", 1),
        (lambda c: c.tokenize().keep(min_length=3), "we", 2),
        (lambda c: c.tokenize().stem(), "battery", 1),
        (lambda c: c.tokenize().stem(), "lo*ing", 0),
        (lambda c: c.tokenize().lemmatize(), ["'s", "battery"], 2),
        (lambda c: c.tokenize().join_phrases(["new york"]), "new york city", 1),
        (lambda c: c.tokenize().join_phrases(["new york"], separator="+"), "new york", 1),
        (lambda c: c.clean(accents=True).tokenize(), "café", 1),
        (lambda c: c.tokenize(pattern=r"\w+"), "can't", 1),
        (lambda c: c.tokenize(pattern=r"\w\w+"), ["see++", "x-new-york"], 0),
    ],
)
def test_no_step_hides_a_word_that_is_asked_for(prepare, pattern, count, tmp_path):
    tokens = prepare(lx.Corpus(TEXT))
    assert tokens.lookup({"it": pattern}).it[0] == len(tokens.kwic(pattern)) == count
    (tmp_path / "a.txt").write_text(TEXT, "utf-8")
    assert prepare(lx.scan(tmp_path / "a.txt")).lookup({"it": pattern}).it.tolist() == [count]


def test_lookup_respects_tags_and_what_was_dropped_from_a_wildcard():
    tokens = lx.Corpus("They fish for the fish. War is warm.").tokenize()
    assert tokens.keep(tag="noun").lookup({"it": "fish"}).it[0] == 1
    assert tokens.drop("warm").lookup({"a": "war*", "b": "warm"}).to_numpy().tolist() == [[1, 1]]


def test_nested_categories():
    tokens = lx.Corpus("war and war and peace").tokenize()
    table = tokens.lookup({"a": {"b": ["war"], "c": {"d": "peace"}}, "e": ["and"], "f": {}})
    assert table.iloc[0].to_dict() == {"a.b": 2, "a.c.d": 1, "e": 2, "f": 0}
    with pytest.raises(ValueError, match="Two categories"):
        tokens.lookup({"a": {"b": "war"}, "a.b": "peace"})
