import numpy as np
import pytest

import lexloom as lx
from lexloom.core.messages.errors import missing_extra

CORPUS = lx.sample()
FEW = CORPUS.filter((CORPUS.meta.groupby("subject").cumcount() < 3).to_numpy())
REST = CORPUS.filter(~CORPUS.meta.index.isin(FEW.names))
ELSEWHERE = ["The senate passed the bill on a party line vote.", "Reinstall the printer driver."]


def test_auto_tries_the_pretrained_vectors_and_gains():
    model, words = (lx.train(FEW, "subject", vectors=it) for it in (None, False))
    assert model.choice.query("features == 'vectors'")["share"].item() > 0
    assert "vectors" not in words.recipes
    texts, labels = (
        ["pastry muffins", "galaxy nebula", "violin sonata"],
        ["baking", "stargazing", "music"],
    )
    assert model.predict(texts).tolist() == labels
    assert not words.predictions(texts)["known"].all()
    assert model.predictions(["sandwich", "zzz qqq"])["known"].tolist() == [True, False]


def test_without_them_it_says_what_would_help_once(monkeypatch):
    def missing():
        raise missing_extra("semantic", "Pretrained vectors", "wordllama")

    monkeypatch.setattr(lx.Vectors, "pretrained", missing)
    with pytest.warns(lx.LexloomWarning, match=r"\[semantic\]") as caught:
        lx.cross_validate(CORPUS.head(24), "subject", folds=2)
    assert len(caught) == 1
    assert "vectors" not in lx.train(lx.Corpus(FEW, language="de"), "subject").recipes


@pytest.mark.parametrize("name", ["svm", "logistic", "knn"])
def test_a_named_model_takes_an_encoder(name):
    model = lx.train(FEW, "subject", name, vectors=lx.Vectors.pretrained())
    assert "vectors" in model.recipes
    assert model.evaluate(REST, "subject").accuracy > 0.6


def test_vectors_that_cut_texts_their_own_way_stand_beside_the_words(tmp_path):
    own = CORPUS.clean(digits=True).tokenize("whitespace").word2vec(dimensions=8, min_count=1)
    model = lx.train(CORPUS, "subject", "svm", vectors=own)
    model.save(tmp_path / "m")
    assert lx.load(tmp_path / "m").evaluate(CORPUS, "subject").accuracy == 1


def test_descriptions(tmp_path):
    model = lx.Classifier.from_descriptions(sorted(set(CORPUS.meta["subject"])))
    assert model.evaluate(CORPUS, "subject").accuracy > 0.7
    model = lx.Classifier.from_descriptions({2: ["bread", "an oven"], 1: "the planets and stars"})
    model.save(tmp_path / "m")
    assert lx.load(tmp_path / "m").predict(["a loaf", "a galaxy"]).tolist() == [2, 1]
    assert model.explain("a loaf").term[0] == "loaf"
    assert model.retrain(FEW, "subject").evaluate(REST, "subject").accuracy > 0.6


@pytest.mark.parametrize(
    ("given", "message"),
    [({"a": "bread"}, "two labels"), ({"a": "bread", "b": " "}, 'of "b" has no')],
)
def test_bad_descriptions(given, message):
    with pytest.raises(ValueError, match=message):
        lx.Classifier.from_descriptions(given)


def test_a_text_unlike_the_training_texts_can_be_left_unlabelled():
    training, test = CORPUS.split(0.3, stratify="subject")
    model = lx.train(training, "subject")
    assert model.predict(ELSEWHERE, min_familiarity=0.1).tolist() == [None, None]
    assert model.predictions(test, min_familiarity=0.1)["prediction"].notna().mean() > 0.7
    assert None not in model.predict(ELSEWHERE)


@pytest.mark.parametrize("vectors", [None, False])
def test_uncertain_texts_are_doubtful_distinct_and_not_blank(vectors):
    model, pool = lx.train(FEW, "subject", vectors=vectors), [*REST, *REST, "", ""]
    picked = model.uncertain(pool, 3)
    assert list(picked) == ["document", "text", "prediction", "confidence"]
    assert picked["text"].tolist() == [pool[it] for it in picked["document"]]
    assert picked["confidence"].mean() < model.predictions(REST)["confidence"].mean()
    assert sorted(model.uncertain(pool, 500)["text"]) == sorted(REST)


def test_uncertain_texts_are_varied():
    model = lx.train(["red fox", "a fox", "red hen", "a hen"] * 3, [0, 0, 1, 1] * 3, vectors=False)
    pool = [f"{start} {'!' * size}" for start in ("red", "a") for size in range(1, 9)]
    pool = [f"{text} {'x' * number}" for number, text in enumerate(pool)]
    assert {text.split()[0] for text in model.uncertain(pool, 2)["text"]} == {"red", "a"}


@pytest.mark.filterwarnings("ignore:With only")
def test_very_many_classes_are_learned():
    chance = np.random.default_rng(0)
    labels = np.arange(300).repeat(4)
    texts = [f"w{label} w{chance.integers(300)}x the" for label in labels]
    assert (lx.train(texts, labels).predict([f"w{n}" for n in range(300)]) == np.arange(300)).all()
