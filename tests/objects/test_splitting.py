from pathlib import Path

import pandas as pd
import pytest

import lexloom as lx

TEXTS = [f"text {number}" for number in range(20)]


@pytest.mark.parametrize("form", [lambda c: c, lx.Corpus.tokenize, lx.Corpus.count])
def test_copies_stay_together(form):
    training, test = form(lx.Corpus(TEXTS + [f" {text.upper()}" for text in TEXTS])).split()
    assert (len(training), len(test)) == (32, 8)
    assert not {name % 20 for name in training.names} & {name % 20 for name in test.names}


def test_a_seed_decides():
    tests = [lx.Corpus(TEXTS).split(seed=seed)[1].names for seed in (0, 0, 1)]
    assert tests[0] == tests[1] != tests[2]


def test_by_label_group_and_time():
    days = pd.date_range("2024-01-01", periods=10).repeat(2)[::-1]
    corpus = lx.Corpus(TEXTS, meta={"label": list("aaab") * 5, "day": days})
    assert sorted(corpus.split(stratify="label")[1].meta["label"]) == list("aaab")
    assert corpus.split(by="day")[1].meta["day"].value_counts().tolist() == [2, 2]
    assert corpus.split(time="day")[1].names == [0, 1, 2, 3]
    assert corpus.split(time=days.astype(str))[1].names == [0, 1, 2, 3]


def test_copies_across_time_are_reported():
    with pytest.warns(lx.LexloomWarning, match="copies of 1 text"):
        lx.Corpus(["a", "b", "a"]).split(time=[1, 2, 3])


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"test": 20}, "share"),
        ({"test": 0}, "empty"),
        ({"by": [1, 1]}, "two different groups"),
        ({"time": ["1/2/24", "2/1/24"]}, "dates such as"),
        ({"time": [1, None]}, "no value for 1 document"),
        ({"time": [1, 2], "by": [1, 2]}, "alone"),
    ],
)
def test_errors(options, message):
    with pytest.raises(lx.LexloomError, match=message):
        lx.Corpus(["a", "b"]).split(**options)


def test_pieces_in_a_file_of_format_1_are_known_by_their_column():
    pieces = lx.load(Path(__file__).parents[1] / "saved" / "format-1" / "corpus-sentences.lexloom")
    with pytest.warns(lx.LexloomWarning, match="All pieces are from one text"):
        pieces.split()
