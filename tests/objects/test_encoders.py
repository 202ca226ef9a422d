"""An encoder with no words and no tokens goes wherever word vectors do."""

import pickle
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pytest
from sklearn.feature_extraction.text import HashingVectorizer
from sklearn.metrics import adjusted_rand_score
from sklearn.metrics.pairwise import cosine_similarity

import lexloom as lx
from lexloom.cli import main
from lexloom.cli.meaning import Meaning
from lexloom.core.messages.errors import InputError
from lexloom.core.savable import SAVED_TYPES
from lexloom.objects.encoders import BaseEncoder
from lexloom.recipe.base import Recipe
from lexloom.recipe.blocks import Block, Blocks
from lexloom.recipe.encoding import EncodeTexts


def rows_of(texts, size=512):
    hasher = HashingVectorizer(analyzer="char", ngram_range=(3, 3), n_features=size)
    return hasher.transform(texts).toarray().astype(np.float32)


@dataclass(frozen=True, eq=False, repr=False)
class HashTrigrams(EncodeTexts, saved_as="HashTrigrams"):
    size: int

    @property
    def width(self):
        return self.size

    def encode(self, texts):
        return rows_of(texts, self.size)

    def check_language(self, language):
        if language == "zh":
            raise InputError("Trigrams do not suit Chinese.")


class Trigrams(BaseEncoder):
    @property
    def _step(self):
        return HashTrigrams(512)


del SAVED_TYPES["HashTrigrams"]  # Other tests list the product's own.

FOOD = ["baked rye bread", "rye bread and buns", "baked buns, baked bread", "buns of rye bread"]
WEATHER = ["cold rain falling", "cold wind and rain", "rain, rain and wind", "falling cold wind"]
TEXTS, NEW = FOOD + WEATHER, ["<b>Breads</b> baking", "windy rainfall"]
LABELS = ["food"] * 4 + ["weather"] * 4
encoder = Trigrams()


@pytest.fixture(autouse=True)
def _known(monkeypatch, tmp_path):
    monkeypatch.setitem(SAVED_TYPES, "HashTrigrams", HashTrigrams)
    monkeypatch.chdir(tmp_path)


@pytest.fixture(params=["raw", "cleaned"])
def corpus(request):
    made = lx.Corpus(TEXTS, names=list("abcdefgh"), meta={"kind": LABELS})
    return made if request.param == "raw" else made.clean(html=True)


def new_rows(corpus):
    return rows_of(lx.Corpus(NEW).clean(html=True).to_list() if len(corpus.recipe) else NEW)


def test_embed_transform_and_nearest(corpus):
    rows = encoder.embed(corpus)
    assert np.array_equal(rows.matrix, rows_of(TEXTS))
    assert rows.meta.equals(corpus.meta)
    assert np.array_equal(rows.transform(NEW).matrix, new_rows(corpus))
    cosines = cosine_similarity(new_rows(corpus), rows_of(TEXTS))
    assert rows.nearest(NEW, k=1).document.tolist() == [corpus.names[n] for n in cosines.argmax(1)]
    assert np.allclose(rows.similarity(rows.transform(NEW)), cosines.T, atol=1e-5)
    assert len(rows.drop_duplicates()) == len(rows.filter({"kind": "food"})) * 2


def test_blank_texts_are_zeros():
    rows = encoder.embed(["bread", None, " \n "])
    assert rows.coverage.tolist() == rows.matrix.any(axis=1).tolist() == [1, 0, 0]
    assert encoder.embed([]).shape == (0, 512)
    assert repr(encoder) == "Trigrams in 512 dimensions: embed(size=512)"


def test_what_only_word_vectors_take_is_refused(corpus):
    with pytest.raises(TypeError, match="whole texts, not tokens"):
        encoder.embed(corpus.tokenize())
    with pytest.raises(ValueError, match="Leave out weights"):
        encoder.embed(corpus, weights="sif")
    pair = [encoder.embed(corpus), lx.Vectors(["rye"], np.ones((1, 512))).embed(corpus)]
    for one, other in (pair, pair[::-1]):
        with pytest.raises(ValueError, match="not embedded alike"):
            one.similarity(other)


def test_its_language_is_checked_wherever_texts_come_in(corpus):
    rows, chinese = encoder.embed(corpus), lx.Corpus(["面包", "雨"] * 2, language="zh")
    model = lx.train(rows, "kind", "svm")
    uses = [encoder.embed, rows.transform, rows.cluster(2).transform, model.predict]
    uses += [lx.Index(corpus, vectors=encoder).search, lambda it: model.retrain(it, [0, 1] * 2)]
    for use in uses:
        with pytest.raises(ValueError, match="suit Chinese"):
            use(chinese)


def test_clusters_are_named_by_their_documents_words(corpus):
    themes = encoder.embed(corpus).cluster(2)
    assert adjusted_rand_score(LABELS, themes.assignments) == 1
    food, weather = themes.assignments[["a", "h"]]
    assert themes.transform(NEW).assignments.tolist() == [food, weather]
    assert "bread" in themes.labels[food]
    assert "rain" in themes.labels[weather]
    themes.filter({"kind": "food"}).save("food.lexloom")
    assert set(lx.load("food.lexloom").top_terms(50).term) <= set(
        corpus.filter({"kind": "food"}).count().terms
    )


def test_clusters_of_rows_without_texts_have_no_names():
    themes = encoder.embed(TEXTS).transform(TEXTS).cluster(2)
    assert (len(themes.terms), themes.labels.tolist()) == (0, ["", ""])
    assert "0.5" in repr(themes)


def test_fused_search(corpus):
    index = lx.Index(corpus, vectors=encoder)
    assert index.search("windy rainfall", by="words").empty
    assert set(index.search("windy rainfall", k=3).document) <= set("efgh")
    by_meaning = index.search(NEW, by="meaning", k=3)
    pd.testing.assert_frame_equal(by_meaning, encoder.embed(corpus).nearest(NEW, k=3))
    assert index.add("thunderstorms", names=["z"]).search("thunder").document[0] == "z"


@pytest.mark.parametrize("name", ["auto", "svm", "logistic", "knn"])
def test_training(corpus, name):
    rows = encoder.embed(corpus)
    model = lx.train(rows, "kind", name)
    for trained in (model, model.retrain(corpus, "kind")):
        assert trained.predict(NEW).tolist() == ["food", "weather"]
    assert model.predict(NEW[1]).tolist() == ["weather"]
    assert model.probabilities(rows.transform(NEW)).equals(model.probabilities(NEW))
    assert lx.cross_validate(rows, "kind", name, folds=4).accuracy == 1


def test_a_words_effect_is_what_leaving_it_out_takes_away(corpus):
    model = lx.train(encoder.embed(corpus), [9, 9, 9, 9, 1, 1, 1, 1], "ridge", regression=True)
    effects = model.explain("Café bread, rain.").set_index("term").effect
    whole, *without = model.predict(["Café bread, rain.", "Café , rain.", "Café bread, ."])
    assert effects[["bread", "rain"]].tolist() == pytest.approx(whole - np.array(without), abs=1e-4)
    assert effects["bread"] > 0 > effects["rain"]
    assert model.explain("...").empty
    assert model.explain("bread " * 300 + "rain " * 300).term.tolist() == ["bread", "rain"]


def test_it_can_be_one_block_among_words(corpus):
    made = [corpus.count(), encoder.embed(corpus), corpus.tokenize().char_ngrams(2).count()]
    blocks = Blocks(tuple(Block("", Recipe(tuple(it.recipe.replayed))) for it in made))
    blocks._validate()
    started = blocks.started(corpus._texts)
    for words, rows, pairs in (blocks.apply(started), [data for _, data in blocks.fit(started)]):
        assert np.array_equal(rows.matrix, made[1].matrix)
        assert (words.rows.to_scipy() != made[0].matrix).nnz == 0
        assert (pairs.rows.to_scipy() != made[2].matrix).nnz == 0


def test_a_scan():
    lx.Corpus(TEXTS, meta={"kind": LABELS}).export("notes.csv")
    scan = lx.scan("notes.csv", text="text", batch_bytes=60)
    rows = encoder.embed(TEXTS)
    for made in (encoder.embed(scan), encoder.embed(scan.clean(html=True)), rows.transform(scan)):
        made.save("rows.lexloom")
        assert len(list(made.shards())) > 1
        assert np.array_equal(lx.load("rows.lexloom").matrix, rows.matrix)
    assert lx.train(rows, LABELS).predict(scan).tolist() == LABELS


def test_saving_and_pickling(corpus):
    rows = encoder.embed(corpus)
    for made, use in [
        (rows, lambda it: it.nearest(NEW)),
        (rows.cluster(2), lambda it: it.transform(NEW).to_pandas()),
        (lx.Index(corpus, vectors=encoder), lambda it: it.search(NEW)),
        (lx.train(rows, "kind"), lambda it: it.explain(NEW[0])),
    ]:
        made.save("saved.lexloom")
        for copy in (lx.load("saved.lexloom"), pickle.loads(pickle.dumps(made))):
            pd.testing.assert_frame_equal(use(copy), use(made))


def test_maps(corpus):
    assert "8 documents" in lx.plot.map(encoder.embed(corpus)).get_title()
    assert "3 words" in lx.plot.map(encoder, ["rye", "rain", "rains"]).get_title()


@pytest.mark.parametrize(
    "command",
    [
        "embed notes.csv",
        "similar notes.csv",
        "search notes.csv rainfall",
        "topics notes.csv -k 2",
        "train notes.csv --label kind",
    ],
)
def test_commands(command, monkeypatch, capsys):
    lx.Corpus(TEXTS, meta={"kind": LABELS}).export("notes.csv")
    monkeypatch.setattr(Meaning, "load", lambda self: encoder)
    with pytest.raises(SystemExit) as ending:
        main([*command.split(), "--text", "text", "--semantic"])
    assert ending.value.code == 0
    assert len(capsys.readouterr().out.splitlines()) > 2
