import pytest

import lexloom as lx
from lexloom.cli.commands import classify

TRAIN = ("train", "notes.csv", "--text", "text", "--label")


@pytest.fixture(autouse=True)
def notes(folder):
    lx.sample().with_meta(day=range(72), kind=[0, 1, 2] * 24).export(folder / "notes.csv")
    (folder / "new.csv").write_text("id,text\n007,Knead the dough and flour\n008,zzz\n")


def test_train_then_predict(run):
    trained = run(*TRAIN, "subject", "-o", "m.lexloom")
    assert "Scored by cross-validation:\nAccuracy" in trained.out
    assert "all 72 documents" in trained.err
    outcome = run(
        "predict",
        "m.lexloom",
        "new.csv",
        "--text",
        "text",
        "--min-confidence",
        0.5,
        "--probabilities",
    )
    assert list(outcome.rows[0])[:6] == [
        "id",
        "text",
        "prediction",
        "confidence",
        "known",
        "p_baking",
    ]
    assert (outcome.column("id"), outcome.column("prediction")) == (["007", "008"], ["baking", ""])
    assert "No known term is in 1 text" in outcome.err
    assert "Accuracy 100.0%" in run("predict", "m.lexloom", *TRAIN[1:], "subject").err


@pytest.mark.parametrize(
    ("flags", "expected"),
    [
        (["--test", "notes.csv"], "Scored on notes.csv"),
        (["--time", "kind"], "latest fifth"),
        (["--group", "kind"], "cross-validation"),
        (["--sentences", "--folds", 2], "cross-validation"),
        (["--stem", "--ngrams", "1-2", "--clean", "digits"], "a random fifth"),
    ],
)
def test_there_is_always_a_score(run, flags, expected, monkeypatch):
    monkeypatch.setattr(classify, "_FEWEST_FOR_ONE_SPLIT", 50)
    out = run(*TRAIN, "subject", "--model", "nb", "--alpha", 0.1, *flags).out
    assert expected in out
    assert "Accuracy" in out


def test_whole_numbers_stay_whole_beside_an_empty_prediction(run):
    run(*TRAIN, "kind", "--model", "nb", "-o", "m.lexloom")
    first, second = run("predict", "m.lexloom", "new.csv", "--min-confidence", 0).column(
        "prediction"
    )
    assert (first.isdigit(), second) == (True, "")


def test_regression(run):
    assert "RMSE" in run(*TRAIN, "day", "--regression", "-o", "m.lexloom").out
    assert float(run("predict", "m.lexloom", "new.csv").column("prediction")[0]) < 20
    assert "predicts numbers" in run("predict", "m.lexloom", "new.csv", "--probabilities").err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (TRAIN[:-1], "Name the column to predict"),
        ((*TRAIN, "text"), "holds the texts, so it cannot be the --label"),
        (("train", "note.txt"), "(--label folder)"),
        (("train", "note.txt", "--label", "year"), "(--label folder)"),
        ((*TRAIN, "subjcet"), 'Did you mean "subject"'),
        ((*TRAIN, "subject", "-o", "notes.csv"), ".lexloom"),
        ((*TRAIN, "subject", "--time", "day", "--folds", 3), "only one"),
        (("predict", "new.csv", "new.csv"), "not saved by lexloom"),
    ],
)
def test_errors(run, arguments, message):
    outcome = run(*arguments)
    assert outcome.status
    assert message in outcome.err


def test_a_column_of_ids_is_refused_before_training(run, folder):
    rows = "".join(f"{n},Note number {n}\n" for n in range(60))
    (folder / "ids.csv").write_text(f"id,text\n{rows}")
    outcome = run("train", "ids.csv", "--label", "id")
    assert outcome.status == 1
    assert "60 of 60 documents have a label that no other has" in outcome.err
    assert "--regression" in outcome.err


def test_lines_that_are_taken_for_one_text_are_pointed_out(run):
    run(*TRAIN, "subject", "--model", "nb", "-o", "m.lexloom")
    predict = ("predict", "m.lexloom", "-")
    assert "--unit line" in run(*predict, stdin=b"bread\nbike\n").err
    assert not run(*predict, stdin=b"bread\n").err
    assert len(run(*predict, "--unit", "line", stdin=b"bread\nbike\n").rows) == 2


def test_the_paragraphs_of_a_file_are_scored_together(run, folder, monkeypatch):
    monkeypatch.setattr(classify, "_FEWEST_FOR_ONE_SPLIT", 10)
    for book in range(20):
        path = folder / "books" / "ab"[book % 2] / f"{book}.txt"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("\n\n".join(f"name{book} page{book}x{page}" for page in range(5)))
    outcome = run("train", "books", "--unit", "paragraph", "--label", "folder", "--model", "nb")
    assert "cross-validation:\nAccuracy 50.0%" in outcome.out
