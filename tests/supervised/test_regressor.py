import numpy as np
import pytest

import lexloom as lx

WORTH = {"awful": -2, "poor": -1, "film": 0, "plot": 0, "fine": 1, "superb": 2}
WORDS = np.random.default_rng(0).choice(list(WORTH), (300, 4))
TEXTS = [" ".join(words) for words in WORDS]
NUMBERS = [1000 + sum(map(WORTH.get, words)) for words in WORDS]


@pytest.mark.parametrize("name", ["auto", "ridge", "knn"])
def test_numbers_are_learned(name, tmp_path):
    lx.train(TEXTS[:200], NUMBERS[:200], name, regression=True).save(tmp_path / "m")
    scores = lx.load(tmp_path / "m").evaluate(TEXTS[200:], NUMBERS[200:])
    assert scores.r2 > (0.7 if name == "knn" else 0.85)
    assert scores.mae < scores.rmse < scores.baseline / 2
    assert "Largest errors" in repr(scores)
    assert lx.cross_validate(TEXTS, NUMBERS, name, regression=True).r2 > (
        0.7 if name == "knn" else 0.85
    )


def test_explanations():
    model = lx.train(TEXTS, NUMBERS, regression=True)
    assert model.top_terms(1)["term"].tolist() == ["superb", "awful"]
    assert model.explain("superb and poor", k=1)["term"].tolist() == ["superb", "poor"]
    assert model.retrain(TEXTS, [7] * 300).predict("fine").tolist() == [7]


@pytest.mark.parametrize("bad", ["many", np.inf])
def test_only_numbers_will_do(bad):
    with pytest.raises(lx.LexloomError, match=f"a number for each document.*{bad}"):
        lx.train(["a", "b"], [1, bad], regression=True)
