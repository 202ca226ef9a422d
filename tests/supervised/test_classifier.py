import subprocess
import sys
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import lexloom as lx
from lexloom.core.text.phrases import spelled

MODELS = ["auto", "nb", "knn", "svm", "logistic"]
CORPUS = lx.sample()
TRAINING, TEST = CORPUS.split(0.25, stratify="subject")


@pytest.fixture(scope="module", params=MODELS)
def model(request):
    return lx.train(TRAINING, "subject", request.param)


def test_answers_agree_with_each_other(model):
    chances, table = model.probabilities(TEST), model.predictions(TEST)
    assert list(chances.index) == TEST.names
    np.testing.assert_allclose(chances.sum(axis=1), 1)
    assert list(model.predict(TEST)) == list(chances.idxmax(axis=1)) == list(table["prediction"])
    np.testing.assert_allclose(model.probabilities(TEST.to_list()[0]), chances[:1], atol=1e-9)
    assert model.evaluate(TEST, "subject").accuracy > 0.75
    assert model.predict([]).shape == (0,)
    assert model.probabilities([]).shape == (0, 6)


def test_unknown_texts_are_flagged(model):
    texts = ["flour dough yeast loaf", "zzz", None]
    assert model.predictions(texts)["known"].tolist() == [True, False, False]
    assert model.predict(texts, min_confidence=0).tolist() == ["baking", None, None]
    assert model.predict(texts[0], min_confidence=1).tolist() == [None]
    with pytest.warns(lx.LexloomWarning, match="2 texts of 3"):
        model.predict(texts)


def test_saving(model, tmp_path):
    model.save(tmp_path / "m")
    assert lx.load(tmp_path / "m").probabilities(TEST).equals(model.probabilities(TEST))
    assert TRAINING.to_list()[0][:30].encode() not in (tmp_path / "m").read_bytes()


def test_a_new_process_predicts_the_same(tmp_path):
    model = lx.train(TRAINING, "subject")
    model.save(tmp_path / "m")
    code = "import sys, lexloom; print(lexloom.load(sys.argv[1]).probabilities('a loaf').values.tolist())"
    out = subprocess.check_output([sys.executable, "-c", code, tmp_path / "m"], text=True)
    assert out.strip() == str(model.probabilities("a loaf").to_numpy().tolist())


def test_parts_that_do_not_fit_are_refused(model, tmp_path):
    damages = [{"_biases": np.zeros(2)}, {"_sizes": np.zeros(6, np.int64)}]
    if voters := model._voters:
        damages += [{"_voters": replace(voters, targets=voters.targets + 1)}]
        damages += [{"_voters": replace(voters, is_dense=True)}, {"_voters": None}]
    else:
        damages += [{"_weights": tuple(table[1:] for table in model._weights)}, {"_weights": ()}]
    for damage in damages:
        model._but(**damage).save(tmp_path / "m")
        with pytest.raises(lx.LexloomError, match="damaged"):
            lx.load(tmp_path / "m")


def test_retraining_keeps_the_choices_and_forgets_the_data(model):
    again = model.retrain(["red fox", "a fox", "red hen", "a hen"], [1, 1, 2, 2])
    assert again.predict(["fox", "hen"]).tolist() == [1, 2]
    known = [it.count.terms for it in again._blocks.parts if it.count]
    assert not any("dough" in spelled(terms).to_list() for terms in known)
    assert repr(again.recipes) == repr(model.recipes)
    assert set(again.choice["setting"]) <= set(model.choice["setting"])


@pytest.mark.parametrize("name", ["auto", "svm"])
@pytest.mark.parametrize("subjects", [["baking", "music"], ["baking", "music", "money"]])
def test_effects_add_up_to_the_lead(name, subjects):
    model = lx.train(CORPUS.filter({"subject": subjects}), "subject", name)
    text = "Knead the dough, flour the loaf, play guitar"
    table = model.explain(text, k=1000).set_index("term")
    scores = model._outputs(text)[0][0] - model._biases
    order = np.argsort(model.probabilities(text).to_numpy()[0])
    lead = -scores[0] if len(scores) == 1 else scores[order[-1]] - scores[order[-2]]
    assert table["effect"].sum() == pytest.approx(lead, rel=1e-4)
    assert table["side"]["dough"] == "for"
    assert model.explain(text, label="music").set_index("term")["side"]["dough"] == "against"
    assert "dough" in set(model.top_terms(5).query("label == 'baking'")["term"])


def test_neighbours_have_names_and_labels():
    model = lx.train(CORPUS, "subject", "knn", k=2)
    first = model.explain(CORPUS["kneading"]).iloc[0]
    assert (first["document"], first["label"]) == ("kneading", "baking")
    with pytest.raises(lx.LexloomError, match="no weights"):
        model.top_terms()


def test_a_matrix_must_have_the_models_columns():
    counts = TRAINING.count()
    model = lx.train(counts, "subject")
    assert model.probabilities(counts.transform(TEST)).equals(model.probabilities(TEST))
    with pytest.raises(lx.LexloomError, match="different columns"):
        model.predict(TEST.count())
    with pytest.raises(lx.LexloomError, match="needs texts"):
        lx.train(TRAINING, "subject").predict(counts)


def test_spam_is_calibrated_and_balancing_finds_more(data):
    table = pd.read_parquet(data / "sms_spam" / "all.parquet")
    training, test = lx.Corpus(table["text"], meta=table[["label"]]).split(0.7, stratify="label")
    plain, balanced = (
        lx.train(training, "label", balanced=on).evaluate(test, "label") for on in (False, True)
    )
    assert plain.accuracy > 0.98
    assert plain.calibration_error < 0.01
    assert balanced.per_class["recall"]["spam"] > plain.per_class["recall"]["spam"]


def test_punctuation_is_not_a_known_word():
    model, texts = lx.train(lx.sample(), "subject"), ["Привет, мир.", "The dough."]
    assert model.predictions(texts).known.tolist() == [False, True]
    assert not model.predictions(texts[0]).known.any()
    assert model.explain(text for text in texts[1:]).term[0] == "dough"


@pytest.mark.parametrize("labels", [[[(1, 2)], [(2, 3)]], [1, "a"], [{"a": 1}, {"a": 2}]])
def test_labels_that_could_not_be_saved_are_refused(labels):
    with pytest.raises(TypeError, match=r"one type|a list of labels"):
        lx.train(["red fox", "red hen"] * 2, labels * 2)
