import datetime
import json

import numpy as np
import pandas as pd
import pytest

import lexloom as lx

TEXTS = ["red fox", "a fox", "red hen", "a hen"]


@pytest.mark.parametrize(
    "pair",
    [(5, 1), ("b", "a"), (True, False), (1.5, 2.0), (datetime.date(2024, 1, 1), datetime.date.max)],
)
@pytest.mark.parametrize("form", [list, np.array, pd.Categorical, pd.array])
def test_labels_keep_their_type_through_saving(pair, form, tmp_path):
    lx.train(TEXTS, form([pair[0]] * 2 + [pair[1]] * 2), "nb").save(tmp_path / "m")
    found = lx.load(tmp_path / "m").predict(["fox", "hen"]).tolist()
    assert found == list(pair)
    assert type(found[0]) is type(pair[0])


@pytest.mark.parametrize("labels", [[1, 1, 2, 2, None], ["a", "a", "b", "b", " "]])
def test_rows_without_a_label_are_counted_and_teach_nothing(labels):
    with pytest.warns(lx.LexloomWarning, match="Left out 1 document without"):
        model = lx.train([*TEXTS, "secret"], labels, vectors=False)
    assert repr(model.classes) == repr(labels[1:3])
    assert not model.predictions("secret")["known"][0]


def test_a_class_of_one_is_learned():
    with pytest.warns(lx.LexloomWarning, match="only one example.*ox"):
        model = lx.train([*TEXTS, "big ox"], ["fox", "fox", "hen", "hen", "ox"])
    assert model.predict("big ox")[0] == "ox"


def test_look_alikes_are_reported():
    with pytest.warns(lx.LexloomWarning, match="look alike"):
        lx.train(TEXTS, ["Yes", "Yes", "yes ", "yes "], "nb")


@pytest.mark.parametrize(
    ("labels", "message"),
    [
        ([1] * 4, "two classes"),
        ([1, 2], "2 values, but there are 4"),
        ("knid", 'Did you mean "kind"'),
        ([None] * 4, "No document has a label"),
        ([[]] * 4, "Every list of labels is empty"),
    ],
)
def test_errors(labels, message):
    with pytest.raises(lx.LexloomError, match=message):
        lx.train(lx.Corpus(TEXTS, meta={"kind": list("aabb")}), labels)


@pytest.mark.parametrize(
    "spell",
    [
        *(list, tuple, set, np.array, json.dumps, repr, ",".join, "; ".join, "|".join, " ".join),
        lambda tags: str(np.array(tags)),
        lambda tags: str(tuple(tags)),
        lambda tags: f"[{', '.join(tags)}]",
        lambda tags: f"{{{','.join(tags)}}}",
        lambda tags: str(list(map(len, tags))),
    ],
)
def test_lists_of_labels_give_the_same_model_however_they_are_spelled(spell):
    tags = [
        own.split() for own in ["acq", "coffee", "ship", "acq coffee", "acq ship", "coffee ship"]
    ]
    spelled = [spell(own) for own in tags * 12]
    model = lx.train(lx.sample(), spelled, "svm")
    if model.classes == ["3", "4", "6"]:
        tags = [[str(len(tag)) for tag in own] for own in tags]
    plain = lx.train(lx.sample(), tags * 12, "svm")
    assert model.probabilities(TEXTS).equals(plain.probabilities(TEXTS))
    assert (
        model.evaluate(lx.sample(), spelled).micro_f1
        == plain.evaluate(lx.sample(), tags * 12).micro_f1
    )


@pytest.mark.parametrize("both", ["acq, ship", "acq|ship", "ship;acq", '["acq", "ship"]'])
def test_one_combination_of_labels_is_enough_unless_the_user_says_otherwise(both):
    labels = ["acq", "ship"] * 34 + [both] * 4
    assert lx.train(lx.sample(), labels, "svm").classes == ["acq", "ship"]
    assert both in lx.train(lx.sample(), labels, "svm", separator="").classes


def test_a_separator_parts_labels_that_never_stand_alone():
    model = lx.train(lx.sample(), ["a/b", "b/c, d"] * 36, "svm", separator="/")
    assert model.classes == ["a", "b", "c, d"]


@pytest.mark.parametrize(
    "classes",
    [
        ["Lee, Ann", "Lee, Bo", "Fox, Ann", "Fox, Bo"],
        ["[0, 5]", "(5, 9]", "(9, 20)"],
        ["sport", "sport|golf", "sport|judo", "sport|polo"],
        ["good", "bad", "very good", "very bad", "good bad", "(none)"],
        ["Health", "Beauty", "Health & Beauty"],
        ['["acq"]', '["ship"]'],
    ],
)
def test_a_label_may_have_commas_and_brackets(classes):
    assert lx.train(lx.sample(), classes * (72 // len(classes)), "nb").classes == sorted(classes)


def test_measurements_are_not_taken_for_classes():
    with pytest.raises(lx.LexloomError, match="regression=True"):
        lx.train(lx.sample(), np.linspace(0, 1, 72))


def test_labels_of_a_test_set():
    model = lx.train(TEXTS, [1, 1, 2, 2], "nb")
    with pytest.warns(lx.LexloomWarning, match="never seen.*n/a"):
        assert model.evaluate(TEXTS, ["1", "1", "2", "n/a"]).accuracy == 0.75
    with pytest.raises(lx.LexloomError, match="none of these labels"):
        model.evaluate(TEXTS, list("aabb"))


def test_long_labels_are_cut_short_in_messages():
    with pytest.warns(lx.LexloomWarning, match="only one example") as caught:
        lx.train(TEXTS, [text * 500 for text in TEXTS], "nb")
    assert len(str(caught[0].message)) < 400
