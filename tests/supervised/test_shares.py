"""Shares are tried on made-up texts whose classes overlap, so that a count of predictions misleads."""

from functools import cache

import numpy as np
import pandas as pd
import pytest

import lexloom as lx

WORDS = np.array([f"w{number}" for number in range(30)])


def texts_of(labels, chance):
    own = chance.integers(0, 10, (len(labels), 5)) + 10 * np.c_[labels]
    picks = np.where(chance.random(own.shape) < 0.3, own, chance.integers(0, 30, own.shape))
    return list(map(" ".join, WORDS[picks]))


@cache
def trained(seed=0, size=600):
    labels = np.arange(size) % 3
    return lx.train(texts_of(labels, np.random.default_rng(seed)), labels, "nb")


def test_they_beat_counting_and_their_intervals_cover_the_truth():
    chance, errors, is_covered = np.random.default_rng(9), [], []
    for seed in range(25):
        truth = chance.dirichlet(np.ones(3))
        texts = texts_of(chance.choice(3, 1500, p=truth), chance)
        table, counted = (
            trained(seed).shares(texts),
            np.bincount(trained(seed).predict(texts)) / 1500,
        )
        errors.append([np.abs(it - truth).mean() for it in (table["share"], counted)])
        is_covered += list((table["low"] <= truth) & (truth <= table["high"]))
        assert table["share"].sum() == pytest.approx(1)
        assert (table["high"] - table["low"]).max() < 0.45
    ours, counting = np.mean(errors, axis=0)
    assert ours < 0.5 * counting
    assert np.mean(is_covered) >= 0.9


def test_groups_periods_and_scans(tmp_path):
    labels = np.r_[np.zeros(9, int), np.arange(900) % 2]
    days = pd.to_datetime(["2024-01-05"] * 9 + ["2024-02-01"] * 900)
    corpus = lx.Corpus(texts_of(labels, np.random.default_rng(1)), meta={"day": days})
    table = trained().shares(corpus, "day", period="month")
    assert list(table) == ["day", "label", "share", "low", "high", "documents"]
    assert table["documents"].tolist() == [9] * 3 + [900] * 3
    small, large = (table["high"] - table["low"])[[0, 3]]
    assert small > 2 * large
    corpus.export(tmp_path / "days.csv")
    trained().save(tmp_path / "m")
    scan = lx.scan(tmp_path / "days.csv", text="text", batch_bytes=5000)
    pd.testing.assert_frame_equal(
        lx.load(tmp_path / "m").shares(scan, "day", period="month"), table
    )
    assert len(lx.plot.trend(table).collections) == 3


def test_texts_on_other_subjects_are_told_and_can_be_set_apart():
    subjects = lx.sample().meta["subject"]
    is_own = subjects.isin(subjects.unique()[:3]).to_numpy()
    training, test = lx.sample().filter(is_own).split(0.3, stratify="subject")
    model, texts = lx.train(training, "subject"), [*test, *lx.sample().filter(~is_own)]
    with pytest.warns(lx.LexloomWarning, match="unlike the training texts"):
        model.shares(texts)
    table = model.shares(texts, min_familiarity=0.1)
    assert table["label"].isna().tolist() == [False] * 3 + [True]
    assert table["share"].iloc[-1] == pytest.approx(36 / len(texts), abs=0.2)
    assert table["share"].sum() == pytest.approx(1)


def test_blank_texts_are_left_out_and_told():
    with pytest.warns(lx.LexloomWarning, match="Left out 2 texts of 3"):
        table = trained().shares(["w1 w2", "", "zzz"], ["a", "a", "b"])
    assert table["documents"].tolist() == [1] * 3 + [0] * 3
    assert table["share"].isna().tolist() == [False] * 3 + [True] * 3


def test_a_model_without_examples_counts_and_says_so():
    model = lx.Classifier.from_descriptions(["bread", "stars"])
    with pytest.warns(lx.LexloomWarning, match="only for sampling"):
        assert model.shares(["a loaf", "dough", "toast", "the moon"])["share"].tolist() == [
            0.75,
            0.25,
        ]
