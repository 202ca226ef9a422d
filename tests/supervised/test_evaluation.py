import pytest
from sklearn import metrics

import lexloom as lx


@pytest.fixture(scope="module")
def model():
    return lx.train(["fox", "red fox", "old fox", "hen", "red hen"], list("fffhh"), "nb")


def test_scores_and_mistakes(model):
    texts, labels = ["fox", "fox fox", "hen", "hen hen", "fox"], list("hhhhf")
    scores, guesses = model.evaluate(iter(texts), labels), model.predict(texts)
    assert (scores.accuracy, scores.baseline) == (0.6, 0.2)
    assert scores.macro_f1 == pytest.approx(metrics.f1_score(labels, guesses, average="macro"))
    assert (
        scores.confusion.to_numpy().tolist() == metrics.confusion_matrix(labels, guesses).tolist()
    )
    assert scores.per_class["recall"].to_dict() == {"f": 1, "h": 0.5}
    assert scores.mistakes()["text"].tolist() == ["fox fox", "fox"]
    assert repr(scores).startswith("Accuracy 60.0% and macro F1 0.583 on 5 documents.")


def test_texts_stay_text(model):
    scores = model.evaluate(["fox \x1b[2J <script>"], ["h"])
    assert r"\x1b[2J" in repr(scores)
    assert "<script>" not in scores._repr_html_()


@pytest.mark.filterwarnings("error")
def test_scikit_learn_gives_no_notice():
    training, test = lx.sample().split(stratify="subject")
    assert lx.train(training, "subject", "logistic").evaluate(test, "subject").macro_f1 > 0.5
