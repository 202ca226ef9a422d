from collections import Counter
from math import log

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import lexloom as lx

texts = st.lists(
    st.lists(st.sampled_from(["b", "c", "d", "e", "f", "the"]), max_size=6).map(" ".join),
    max_size=12,
)


def bm25(documents, query, k1=1.2, b=0.75):
    bags = [Counter(word for word in text.split() if word != "the") for text in documents]
    mean = np.mean([bag.total() for bag in bags])

    def weight(word, bag):
        having = sum(word in other for other in bags)
        idf = log(1 + (len(bags) - having + 0.5) / (having + 0.5))
        return idf * bag[word] * (k1 + 1) / (bag[word] + k1 * (1 - b + b * bag.total() / mean))

    return np.array([sum(weight(word, bag) for word in query.split()) for bag in bags]).round(10)


@given(texts, texts, texts, st.integers(1, 30))
def test_scores_follow_the_formula_and_adding_equals_rebuilding(old, new, queries, k):
    old = ["b", *old]
    found = lx.Index(old + new).search(queries, k=k, explain=True)
    pd.testing.assert_frame_equal(
        lx.Index(old).add(new).search(queries, k=k, explain=True), found, check_exact=True
    )
    for number, query in enumerate(queries):
        scores, hits = bm25(old + new, query), found[found["query"] == number]
        assert hits.document.tolist() == [
            d for d in np.argsort(-scores, kind="stable")[:k] if scores[d] > 0
        ]
        assert np.allclose(hits.score, scores[hits.document])
        assert np.allclose(hits.score, [sum(terms.values()) for terms in hits.terms])


def test_filters(shop):
    index = lx.Index(shop)
    for where in ({"stars": 5}, {"stars": ["5", "3"], "town": "x"}, shop.meta.stars > 1):
        assert index.search("battery", k=1, where=where).document.tolist() == ["b"]
    with pytest.raises(KeyError, match='no column "star"'):
        index.search("battery", where={"star": 5})
    part = index.filter({"town": "x"})
    assert part.search("battery café").equals(
        lx.Index(shop.filter({"town": "x"})).search("battery café")
    )


def test_snippets_show_the_best_stretch_with_the_words_as_written():
    text = (
        "Batteries first. "
        + "Filler wörds here. " * 40
        + "Then the BATTERY\nsuddenly died. "
        + "More of it. " * 40
    )
    [row] = (
        lx.Index([text, "other"])
        .search("dying battery", snippets=("<", ">"), explain=True)
        .itertuples()
    )
    assert "Then the <BATTERY> suddenly <died>." in row.snippet
    assert row.snippet[0] == row.snippet[-1] == "…"
    assert set(row.snippet.strip("…").split()) <= {*text.split(), "<BATTERY>", "<died>."}
    assert len(row.snippet) <= 170
    assert list(row.terms) == ["battery", "dying"]


def test_no_hits_give_the_same_columns(shop):
    found = lx.Index(shop).search(["the", "zzz", ""], snippets=True, explain=True)
    assert (len(found), list(found)) == (
        0,
        ["query", "rank", "document", "score", "terms", "snippet"],
    )


def test_saving_cleaning_and_adding(tmp_path):
    corpus = lx.Corpus(["<b>Café</b> crème"], names=["old"], meta={"year": [1]}).clean(
        html=True, accents=True
    )
    lx.Index(corpus).save(tmp_path / "index")
    index = lx.load(tmp_path / "index").add(["<i>Cafés</i>"], names=["new"], meta={"year": [2]})
    assert index.search("café", where={"year": 2}, snippets=True).snippet.tolist() == ["**Cafes**"]
    assert (index.names, index["old"]) == (["old", "new"], "Cafe creme")
    assert index.add(["x"]).names == ["old", "new", "2"]
    with pytest.raises(ValueError, match="already has"):
        index.add(["x"], names=["old"])


def test_numbers_go_on_after_a_filter():
    assert lx.Index(["x", "y", "z"]).filter([True, False, True]).add("w").names == [0, 2, 3]
    assert lx.Index(["x", "y"]).add(lx.Corpus(["z", "z", "w"]).drop_duplicates()).names == [
        0,
        1,
        2,
        3,
    ]


def test_stop_words_that_are_also_names_can_be_found():
    assert lx.Index(["US troops", "In May"]).search(["US", "may"]).document.tolist() == [0, 1]


def test_other_languages_and_settings():
    assert len(lx.Index(["Die Häuser"], language="de").search("Haus")) == 1
    assert len(lx.Index(["我喜欢喝茶"], language="ja").search("喝茶")) == 1
    assert len(lx.Index(["to be"], stopwords=False, stem=False).search("be")) == 1


def test_any_tokens_can_be_indexed():
    tokens = (
        lx.Corpus(["The geese flew south", "A goose"]).tokenize().lemmatize().lower().ngrams(1, 2)
    )
    found = lx.Index(tokens).search("the goose flies", k=1, snippets=True, explain=True)
    assert (found.document[0], found.snippet[0]) == (0, "**The** **geese** **flew** south")
    with pytest.raises(ValueError, match="as they are"):
        lx.Index(tokens, stem=False)
