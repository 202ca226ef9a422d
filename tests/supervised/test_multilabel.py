import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import f1_score
from sklearn.preprocessing import MultiLabelBinarizer

import lexloom as lx

CUES = {"post": ["late", "parcel"], "price": ["dear", "costly"], "taste": ["bland", "salty"]}


def examples(size, seed, chances=(0.5, 0.3, 0.15)):
    chance = np.random.default_rng(seed)
    labels = [
        [it for it, p in zip(CUES, chances, strict=True) if chance.random() < p]
        for _ in range(size)
    ]
    cues = ([chance.choice(CUES[it]) for it in own if chance.random() < 0.9] for own in labels)
    return [" ".join(["it", f"w{chance.integers(40)}", *own]) for own in cues], labels


TRAINING, TEST = examples(300, 0), examples(200, 1)


@pytest.fixture(scope="module")
def model():
    return lx.train(*TRAINING)


@pytest.mark.parametrize("name", ["auto", "svm", "logistic", "nb"])
def test_each_model_gives_lists(name):
    found = lx.train(*TRAINING, name).predict(["it late bland", "it dear w1", "it w2"])
    assert found.tolist() == [["post", "taste"], ["price"], []]


def test_scores_are_scikit_learns(model):
    scores, marks = model.evaluate(*TEST), MultiLabelBinarizer(classes=model.classes).fit_transform
    both = marks(TEST[1]), marks(model.predict(TEST[0]))
    assert scores.micro_f1 == pytest.approx(f1_score(*both, average="micro"))
    assert scores.macro_f1 == pytest.approx(f1_score(*both, average="macro"))
    assert len(scores.mistakes(None)) == round(200 * (1 - scores.accuracy))
    assert "Micro F1 0.9" in repr(scores)
    assert lx.cross_validate(*TRAINING, "svm").micro_f1 > 0.9


def test_explanations_terms_and_limits(model):
    assert model.explain("it late bland", label="taste").term[0] == "bland"
    assert set(model.top_terms(2).query("label == 'price'").term) == set(CUES["price"])
    assert model.predict(["it late", "zzz"], min_confidence=1).tolist() == [[], None]
    assert model.probabilities("late dear").iloc[0].round().tolist() == [1, 1, 0]
    assert len(model.uncertain(TEST[0], 4)) == 4


def test_saving_retraining_and_scans(model, tmp_path):
    model.save(tmp_path / "m")
    lx.Corpus(TEST[0]).export(tmp_path / "new.csv")
    scan = lx.scan(tmp_path / "new.csv", text="text", batch_bytes=900)
    assert lx.load(tmp_path / "m").predict(scan).tolist() == model.predict(TEST[0]).tolist()
    assert model.retrain(*TEST).evaluate(*TRAINING).micro_f1 > 0.9


def test_shares_need_not_add_up_to_one(model):
    table = model.shares(examples(1000, 2, (0.1, 0.8, 0.6))[0])
    assert table["share"].tolist() == pytest.approx([0.1, 0.8, 0.6], abs=0.07)


def test_columns_of_zeros_and_ones_and_two_labels():
    marks = pd.DataFrame({it: [int(it in own) for own in TRAINING[1]] for it in ("post", "price")})
    for labels in (marks, ["post", "price"]):
        found = lx.train(lx.Corpus(TRAINING[0], meta=marks), labels, "svm").predict("late dear")
        assert found.tolist() == [["post", "price"]]
    with pytest.raises(ValueError, match='"price" has 2'):
        lx.train(TRAINING[0], marks * 2)


def test_where_every_text_had_a_label_every_text_gets_one():
    texts, labels = zip(*(it for it in zip(*TRAINING, strict=True) if it[1]), strict=True)
    assert len(lx.train(texts, labels, "svm").predict("it w2")[0]) >= 1


def test_what_is_for_one_label_is_refused():
    for options in ({"model": "knn"}, {"balanced": True}):
        with pytest.raises(ValueError, match="one label a text"):
            lx.train(*TRAINING, **options)
    with pytest.raises(ValueError, match="these are lists"):
        lx.train(TRAINING[0], [0, 1] * 150, "nb").evaluate(*TEST)


@pytest.mark.parametrize("seed", range(4))
def test_a_rare_label_that_nothing_tells_gets_a_small_share(seed):
    texts, labels = examples(300, seed)
    labels = [own + ["rare"] * (number % 60 == 0) for number, own in enumerate(labels)]
    assert lx.train(texts, labels).shares(TEST[0]).set_index("label").share["rare"] < 0.06


@pytest.mark.parametrize("cells", [["a", "a;b", "a;c", "c;b"], ["['a']", "['b']", "['c']", "[]"]])
def test_cells_whose_labels_need_not_stand_alone_or_together(cells):
    assert lx.train(TRAINING[0], cells * 75, "svm").classes == ["a", "b", "c"]
