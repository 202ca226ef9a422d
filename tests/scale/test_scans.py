from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import lexloom as lx

WORDS = ["the", "The", "fox", "foxes", "don't", "café", "ran", "New", "York", ".", ",", "\n\n", "7"]
TEXTS = st.lists(st.lists(st.sampled_from(WORDS), max_size=9).map(" ".join), max_size=9)
RECIPES = [
    lambda corpus: corpus.tokenize(),
    lambda corpus: corpus.clean(digits=True).tokenize().words().lower().drop_stopwords().stem(),
    lambda corpus: corpus.tokenize().lemmatize().words().lower().ngrams(1, 2),
    lambda corpus: corpus.sentences().tokenize("treebank").keep(min_length=2).char_ngrams(3),
    lambda corpus: corpus.filter({"side": [0]}).chunks(3).tokenize().join_phrases(["New York"]),
    lambda corpus: corpus.tokenize().parse().join_entities(extra={"animal": ["the fox"]}).lower(),
]
LIMITS = [{}, {"min_docs": 2}, {"max_terms": 3}, {"binary": True, "max_terms": 4, "min_share": 0.1}]
WEIGHTINGS = [lambda it: it, lambda it: it.tfidf(tf="share", idf="classic"), lambda it: it.bm25()]


@settings(max_examples=40)
@given(
    TEXTS,
    *map(st.sampled_from, (RECIPES, LIMITS, WEIGHTINGS)),
    st.integers(5, 200),
    st.integers(1, 3),
)
def test_equal_to_memory_for_any_batch_size(same, texts, recipe, limits, weigh, size, threads):
    texts = ["The fox ran.", *texts, "The fox ran.", "The fox ran."]
    pd.DataFrame({"text": texts, "side": np.arange(len(texts)) % 3 // 2}).to_csv(
        "a.csv", index=False
    )
    scan, whole = (
        recipe(lx.scan("a.csv", "text", batch_bytes=size)),
        recipe(lx.read("a.csv", text="text")),
    )
    lx.set_threads(threads)
    try:
        same(weigh(scan.count(**limits)), weigh(whole.count(**limits)))
        assert scan.frequencies().equals(whole.frequencies())
    finally:
        lx.set_threads(None)


@pytest.fixture
def both(notes):
    return lx.scan(notes, "text", batch_bytes=3000), lx.read(notes, text="text")


@pytest.mark.parametrize(
    "verb",
    [
        lambda it: it.sentences().filter({"subject": "baking"}).chunks(4),
        lambda it: it.with_meta(shop="north").clean(punctuation=True),
        lambda it: it.tokenize().tag().keep(tag="noun").filter({"stars": [1, 2]}),
        lambda it: it.filter({"stars": 3}).count(vocabulary=["the", "and", "a"]).tfidf(),
    ],
)
def test_names_and_metadata_follow_the_verbs(both, same, verb):
    same(*map(verb, both))


@pytest.mark.parametrize(
    "verb",
    [
        lambda it: it.tokenize().words().frequencies("subject", top=4),
        lambda it: it.tokenize().ngrams(2).frequencies(["stars", "subject"]),
        lambda it: it.tokenize().frequencies("day", period="month"),
        lambda it: it.tokenize().drop_stopwords().frequencies(top=7),
        lambda it: it.filter({"stars": 9}).tokenize().frequencies(),
        lambda it: it.filter({"stars": 2}).tokenize().lookup({"food": ["bread*"]}, share=True),
        lambda it: it.sentences().statistics(),
        lambda it: it.meta,
    ],
)
def test_tables(both, verb):
    pd.testing.assert_frame_equal(*map(verb, both), check_index_type=False)


@pytest.mark.parametrize("weights", ["mean", "tfidf", "sif"])
def test_embedding(both, same, weights):
    scan, whole = both
    vectors = whole.tokenize().words().lower().word2vec(dimensions=8, min_count=2, epochs=1)
    fitted = vectors.embed(whole, weights=weights)
    same(vectors.embed(scan, weights=weights), fitted)
    same(fitted.transform(scan), fitted.transform(whole))
    same(*(vectors.embed(it.tokenize().drop_stopwords(), weights=weights) for it in both))


def test_a_fitted_recipe(both, same):
    fitted = lx.Corpus(["the bread", "a <b>bike</b> zzz"]).clean(html=True).count(binary=True)
    same(*(fitted.tfidf().transform(it) for it in both))
    same(*(fitted.transform(it.clean(html=True)).bm25() for it in both))


def test_models(both):
    scan, whole = both
    model = lx.train(lx.sample(), "subject")
    for verb in (model.predictions, model.probabilities):
        pd.testing.assert_frame_equal(verb(scan), verb(whole))
    assert model.evaluate(scan, "subject").accuracy == model.evaluate(whole, "subject").accuracy
    numbers = lx.train(whole, "price", regression=True)
    with pytest.warns(lx.LexloomWarning, match="No known term is in 1 text"):
        np.testing.assert_allclose(numbers.predict(scan), numbers.predictions(whole)["prediction"])


@pytest.mark.parametrize("suffix", [".csv", ".jsonl", ".json", ".parquet"])
def test_export(both, suffix):
    for name, corpus in zip("ab", both, strict=True):
        corpus.filter({"stars": [1, 2]}).clean(digits=True).export(name + suffix)
    if suffix == ".parquet":
        pd.testing.assert_frame_equal(pd.read_parquet("a.parquet"), pd.read_parquet("b.parquet"))
    else:
        assert Path("a" + suffix).read_bytes() == Path("b" + suffix).read_bytes()
    with pytest.raises(lx.LexloomError, match="is an input file"):
        both[0].export("notes.csv")


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda scan: scan.group("subject"), "group cannot stream"),
        (lambda scan: scan.tokenize().word2vec(), "word2vec cannot stream"),
        (
            lambda scan: scan.count().tfidf().topics(),
            r"topics needs the rows in memory.*collect\(\)",
        ),
        (lambda scan: lx.train(scan, "subject"), "needs all texts in memory"),
        (lambda scan: lx.Index(scan), "needs all texts in memory"),
        (lambda scan: lx.sample().count().nearest(scan), "needs all texts in memory"),
        (lambda scan: scan.filter([True, False]), "a column's name or a dict"),
        (lambda scan: scan.with_meta(n=[1, 2]), "one value for all"),
        (lambda scan: scan.tokenize().frequencies([1, 2]), "grouped by columns"),
        (lambda scan: scan.tokenize().frequencies("subjet"), 'Did you mean "subject"'),
        (lambda scan: scan.tokenize().ngrams(2).stem(), "before ngrams"),
        (lambda scan: scan.count(min_df=2), "Use min_docs"),
        (lambda scan: scan.count().tfidf().bm25(), "already weighted"),
        (lambda scan: scan.count(min_docs=9999).terms, "leaves no terms"),
        (lambda scan: scan.tokenize().keep(["zzz"]).count().terms, "no terms to count"),
        (lambda scan: scan.filter({"stars": 9}).count().terms, "no documents left"),
    ],
)
def test_errors(both, call, message):
    with pytest.raises(lx.LexloomError, match=message):
        call(both[0])


def test_printing_reads_nothing(both, notes):
    Path(notes).unlink()
    assert repr(both[0].tokenize()) == "TokenScan of 1 file, language en: tokenize()"
    assert "not yet worked out" in repr(both[0].count().tfidf())
    assert not hasattr(both[0], "group")


@pytest.mark.parametrize("verb", ["entities", "noun_phrases", "relations"])
@pytest.mark.parametrize(
    "prepare", [lambda it: it, lambda it: it.filter("price > 9").sentences().tokenize().words()]
)
def test_mentions_are_those_in_memory(both, verb, prepare):
    streamed, whole = (getattr(prepare(it), verb)() for it in both)
    assert len(whole)
    pd.testing.assert_frame_equal(streamed, whole)
    assert list(getattr(both[0].filter("price < 0"), verb)()) == list(whole)


@pytest.mark.parametrize("suffix", ["conllu", "csv"])
def test_tokens_are_exported_as_in_memory(both, suffix):
    for name, corpus in zip(("streamed", "whole"), both, strict=True):
        corpus.tokenize().parse().export(f"{name}.{suffix}")
    assert Path(f"streamed.{suffix}").read_bytes() == Path(f"whole.{suffix}").read_bytes()


def test_sentiment_and_summaries_are_those_in_memory(both, same):
    streamed, whole = (it.sentiment(words={"bike": 1}) for it in both)
    pd.testing.assert_frame_equal(streamed, whole, check_index_type=False, check_exact=True)
    same(*(it.measure("sentiment").filter("sentiment == 'positive'").summaries(1) for it in both))
