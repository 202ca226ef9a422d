"""Encoders, shares and themes on the command line."""

import sys
from pathlib import Path

import numpy as np
import pytest

import lexloom as lx

CODE = """
from sklearn.feature_extraction.text import HashingVectorizer
def embed(texts):
    return HashingVectorizer(n_features=256, stop_words="english").transform(texts)
"""
OWN = ("--vectors", "own.py:embed")


@pytest.fixture(autouse=True)
def _notes(folder, monkeypatch):
    monkeypatch.setattr("sys.path", sys.path.copy())
    lx.sample().export("notes.csv")
    Path("own.py").write_text(CODE)


def test_a_function_builds_and_opens_an_index_and_a_model(run):
    assert run("index", "notes.csv", *OWN, "-o", "i.lexloom").status == 0
    assert "--vectors FILE.py:FUNCTION" in run("search", "i.lexloom", "dough").err
    assert "**dough**" in run("search", "i.lexloom", "dough", *OWN).rows[0]["snippet"]
    assert run("index", "note.txt", "--add", *OWN, "-o", "i.lexloom").status == 0
    assert run("train", "notes.csv", "--label", "subject", *OWN, "-o", "m.lexloom").status == 0
    assert len(run("predict", "m.lexloom", "notes.csv", *OWN).rows) == 72
    assert 'Did you mean "embed"' in run("embed", "notes.csv", "--vectors", "own.py:emebd").err


def test_finished_rows(run):
    run("embed", "notes.csv", *OWN, "-o", "rows.npy")
    for command in (["similar"], ["topics", "--cluster", "-k", "6"]):
        assert (
            run(*command, "notes.csv", "--vectors", "rows.npy").rows
            == run(*command, "notes.csv", *OWN).rows
        )
    assert (
        "Accuracy" in run("train", "notes.csv", "--label", "subject", "--vectors", "rows.npy").out
    )
    assert (
        "each of the 3 texts"
        in run("similar", "pets.csv", "--text", "review", "--vectors", "rows.npy").err
    )
    assert "cannot embed others" in run("search", "notes.csv", "dough", "--vectors", "rows.npy").err


def test_a_transformer_by_flag_name_and_folder(run, published, tiny_bert):
    expected = published().embed(lx.sample()).matrix
    for flags in (["--neural"], ["--vectors", "sentence-transformers/all-MiniLM-L6-v2"]):
        run("embed", "notes.csv", *flags, "-o", "rows.npy")
        assert np.array_equal(np.load("rows.npy"), expected)
    assert "of 8 dimensions" in run("embed", "notes.csv", "--vectors", tiny_bert, "-o", "a.npy").err
    assert len(run("search", "notes.csv", "how to knead dough", "--rerank", "-k", "2").rows) == 2


def test_several_labels_are_written_as_they_are_read(run):
    subjects = lx.sample().meta["subject"]
    tags = subjects + np.where(subjects.isin(["baking", "gardening"]), "; home", "")
    lx.sample().with_meta(tags=tags.to_numpy()).export("tags.csv")
    trained = run("train", "tags.csv", "--label", "tags", "--separator", ";", "-o", "m.lexloom")
    assert "Micro F1" in trained.out
    outcome = run("predict", "m.lexloom", "tags.csv", "--label", "tags")
    assert "baking; home" in outcome.column("prediction")
    assert "Micro F1" in outcome.err


def test_shares_familiarity_and_uncertain_rows(run):
    run("train", "notes.csv", "--label", "subject", "-o", "m.lexloom")
    rows = run("shares", "m.lexloom", "notes.csv", "--label", "subject").rows
    assert list(rows[0]) == ["subject", "label", "share", "low", "high", "documents"]
    assert all((float(it["share"]) > 0.5) == (it["subject"] == it["label"]) for it in rows)
    baking = lx.sample().filter({"subject": "baking"}).to_list()[0]
    Path("new.txt").write_text(f"Reinstall the printer driver.\n{baking}\n")
    found = run("predict", "m.lexloom", "new.txt", "--unit", "line", "--min-familiarity", "0.05")
    assert found.column("prediction") == ["", "baking"]
    assert len(run("predict", "m.lexloom", "notes.csv", "--uncertain", "5").rows) == 5


def test_uncertain_refuses_streamed_input(run):
    run("train", "notes.csv", "--label", "subject", "-o", "m.lexloom")
    outcome = run("predict", "m.lexloom", "notes.csv", "--uncertain", "5", "--batch-bytes", "2000")
    assert outcome.status == 1
    assert "at most 250 MB" in outcome.err


def test_topics_are_steered_and_quoted(run):
    flags = [
        "topics",
        "notes.csv",
        "-k",
        "6",
        "--seeds",
        "food=dough,oven",
        "--merge",
        "1,2",
        "--rename",
        "3=Three",
    ]
    outcome = run(*flags)
    assert outcome.column("topic") == ["0", "1", "3", "4", "5"]
    assert outcome.column("name")[::2][:2] == ["food", "Three"]
    assert all(quote in " ".join(lx.sample()) for quote in outcome.rows[0]["typical"].split(" | "))
    assert "sentences were grouped" in outcome.err
    assert "food" in run(*flags, "--rows").column("topic_name")
    assert set(run(*flags, "--label", "subject", "--intervals").column("documents")) == {"12"}
    assert 4 <= len(run("topics", "notes.csv", "-k", "auto").rows) <= 8
    assert "as in --merge 0,3" in run("topics", "notes.csv", "--merge", "1").err


def test_a_model_of_finished_rows_predicts_from_them(run):
    run("embed", "notes.csv", *OWN, "-o", "rows.npy")
    run("train", "notes.csv", "--label", "subject", "--vectors", "rows.npy", "-o", "m.lexloom")
    assert "--vectors ROWS.npy" in run("predict", "m.lexloom", "notes.csv").err
    outcome = run("predict", "m.lexloom", "notes.csv", "--vectors", "rows.npy")
    assert outcome.column("prediction") == outcome.column("subject")


def test_columns_of_zeros_and_ones(run):
    subjects = lx.sample().meta["subject"].to_numpy()
    lx.sample().with_meta(
        food=1 * (subjects == "baking"), sky=1 * (subjects == "stargazing")
    ).export("a.csv")
    assert (
        "of 2 classes, from 72 documents: food, sky"
        in run("train", "a.csv", "--label", "food,sky").out
    )


def test_themes_on_a_terminal_are_paragraphs(run):
    lines = run(
        "topics", "notes.csv", "-k", "3", "--label", "subject", terminal=True
    ).out.splitlines()
    assert [line[:2] for line in lines if "leading in" in line] == ["0.", "1.", "2."]
    assert sum(line.startswith('   "') for line in lines) == 9
    assert len(lines) < 45
