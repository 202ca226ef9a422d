"""A transformer, a user's function and finished rows, wherever vectors go."""

import numpy as np
import pandas as pd
import pytest
from sklearn.feature_extraction.text import HashingVectorizer

import lexloom as lx

CORPUS = lx.sample()
TEXTS = CORPUS.to_list()


def hashed(texts):
    return HashingVectorizer(analyzer="char_wb", ngram_range=(4, 4), n_features=512).transform(
        texts
    )


@pytest.fixture(autouse=True)
def _folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def asked():
    return []


@pytest.fixture
def counting(asked):
    return lx.Encoder(lambda texts: (asked.append(texts), hashed(texts))[1], batch_size=50)


def test_a_function_gets_each_text_once_in_batches_and_no_blank(counting, asked):
    rows = counting.embed([*TEXTS, "", None, *TEXTS])
    assert asked == [TEXTS[:50], TEXTS[50:]]
    assert rows.matrix[74:] == pytest.approx(hashed(TEXTS).toarray())


def test_cross_validation_embeds_each_text_once(counting, asked):
    assert lx.cross_validate(CORPUS, "subject", "svm", vectors=counting).accuracy > 0.7
    assert sorted(text for batch in asked for text in batch) == sorted(TEXTS)


@pytest.mark.parametrize(
    ("function", "message"),
    [
        (lambda texts: [[1, 2]], "a row for each of the 2 texts"),
        (lambda texts: [1, 2], r"its shape is \(2,\)"),
        (lambda texts: [[1], [1, 2]], "a table of numbers"),
        (lambda texts: None, "a table of numbers"),
        (lambda texts: [["1"], ["2"]], "a table of numbers"),
        (lambda texts: [[1], [np.nan]], "NaN or infinity, in row 1"),
        (lambda texts: [[1], [1e300]], "NaN or infinity"),
        ("all-MiniLM-L6-v2", "Encoder.load"),
    ],
)
def test_what_a_function_returns_is_checked(function, message):
    with pytest.raises(lx.LexloomError, match=message):
        lx.Encoder(function).embed(["a", "b"])


def test_its_width_must_stay():
    rows = lx.Encoder(lambda texts: np.ones((len(texts), len(texts[0])))).embed("abc")
    with pytest.raises(ValueError, match="has 2 dimensions, where 3"):
        rows.transform("ab")


def test_queries_may_have_their_own_function():
    encoder = lx.Encoder(hashed, queries=lambda texts: hashed(["dough"] * len(texts)))
    assert "dough" in CORPUS[encoder.embed(CORPUS).nearest("planet", k=1).document[0]]
    hits = lx.Index(CORPUS, vectors=encoder).search("planet", by="meaning")
    assert "dough" in CORPUS[hits.document[0]]


def test_two_functions_do_not_compare():
    one, other = (lx.Encoder(it).embed(TEXTS) for it in (hashed, lambda texts: -hashed(texts)))
    assert one.similarity(lx.Encoder(hashed).embed(TEXTS)).equals(one.similarity())
    with pytest.raises(ValueError, match="not embedded alike"):
        one.similarity(other)


def test_a_file_holds_no_code_and_takes_the_function_again(counting):
    encoder = lx.Encoder(hashed)
    for made, use in [
        (encoder.embed(CORPUS), lambda it: it.nearest("dough")),
        (CORPUS.topics(6, vectors=encoder), lambda it: it.transform("dough").scores),
        (lx.Index(CORPUS, vectors=encoder), lambda it: it.search("dough")),
        (lx.train(CORPUS, "subject", vectors=encoder), lambda it: it.probabilities("dough")),
    ]:
        made.save("made.lexloom")
        with pytest.raises(OSError, match=r"hashed\(\), and a file holds no code"):
            use(lx.load("made.lexloom"))
        assert use(lx.load("made.lexloom", vectors=encoder)).equals(use(made))
    with pytest.warns(lx.LexloomWarning, match="made by hashed"):
        lx.load("made.lexloom", vectors=counting)


def test_a_scan_never_takes_up_the_batches_of_another_function():
    CORPUS.export("notes.csv")
    scan, calls = lx.scan("notes.csv", text="text", batch_bytes=2000), []

    def encode(texts):
        calls.append(texts)
        if sign > 0 and len(calls) > 3:
            raise ConnectionError
        return sign * hashed(texts)

    sign = 1
    with pytest.raises(ConnectionError):
        lx.Encoder(encode).embed(scan).save("rows.lexloom")
    sign = -1
    lx.Encoder(encode).embed(scan).save("rows.lexloom")
    assert lx.load("rows.lexloom").matrix == pytest.approx(-hashed(TEXTS).toarray())


def test_finished_rows():
    rows, made = (
        lx.DocumentVectors.from_array(hashed(TEXTS), CORPUS),
        lx.Encoder(hashed).embed(CORPUS),
    )
    assert rows.meta.equals(CORPUS.meta)
    assert rows.nearest().equals(made.nearest())
    assert rows.cluster(6).labels.equals(made.cluster(6).labels)
    query = lx.DocumentVectors.from_array(hashed(["dough"]), ["dough"])
    assert rows.nearest(query).equals(made.nearest("dough"))
    assert lx.train(rows, "subject").predict(query).tolist() == ["baking"]
    index, expected = lx.Index(CORPUS, vectors=rows), lx.Index(CORPUS, vectors=lx.Encoder(hashed))
    assert index.search(query).equals(expected.search("dough"))
    assert index.add(query).search(query).equals(expected.add("dough").search("dough"))
    rows.save("rows.lexloom")
    assert np.array_equal(lx.load("rows.lexloom").matrix, made.matrix)
    with pytest.raises(OSError, match="made elsewhere"):
        rows.nearest("dough")
    able = lx.DocumentVectors.from_array(
        pd.Series(list(made.matrix)), CORPUS, vectors=lx.Encoder(hashed)
    )
    assert able.nearest("dough").equals(made.nearest("dough"))


def test_finished_rows_must_be_those_of_the_texts():
    with pytest.raises(ValueError, match="each of the 72 texts"):
        lx.DocumentVectors.from_array(np.ones((3, 4)), CORPUS)
    with pytest.raises(ValueError, match="not those of these 5 documents"):
        lx.Index(CORPUS.sample(5), vectors=lx.Encoder(hashed).embed(CORPUS.sample(5, seed=1)))


def test_a_transformer_in_search_training_clusters_and_scans(published):
    encoder = published()
    index = lx.Index(CORPUS, vectors=encoder)
    assert CORPUS.meta["subject"][index.search("sourdough pastry").document[0]] == "baking"
    model = lx.train(CORPUS, "subject", vectors=encoder)
    assert model.predict("My croissants came out flat.").tolist() == ["baking"]
    assert "croissants" in model.explain("My croissants came out flat.").term[:2].tolist()
    rows = encoder.embed(CORPUS)
    assert pd.crosstab(rows.cluster(6).assignments, CORPUS.meta["subject"]).max().sum() > 62
    CORPUS.export("notes.csv")
    assert np.array_equal(
        encoder.embed(lx.scan("notes.csv", text="text", batch_bytes=3000)).matrix, rows.matrix
    )


def test_reranking_puts_the_answer_first(published):
    published()
    texts = ["Capital, capital: France lends capital.", "Paris is the French capital.", "Rain."]
    index, query = lx.Index(texts), "What is the capital of France?"
    assert index.search(query).document.tolist() == [0, 1]
    hits = index.search([query, "zzz"], k=1, rerank=True, snippets=True)
    assert hits[["query", "rank", "document"]].to_numpy().tolist() == [[0, 1, 1]]
    assert 0.5 < hits.score[0] < 1
    with pytest.raises(ValueError, match="not a cross-encoder"):
        index.search(query, rerank="sentence-transformers/all-MiniLM-L6-v2")
    with pytest.raises(ValueError, match="mislead on German"):
        lx.Index(texts, language="de").search(query, rerank=True)
