import re
import runpy
from math import log
from pathlib import Path

import numpy as np
import pytest
from matplotlib import pyplot

import lexloom as lx

EXAMPLES = Path(__file__).parents[1] / "examples"


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Run a lesson's script in an empty folder, and give its variables."""
    monkeypatch.chdir(tmp_path)
    pyplot.switch_backend("agg")
    yield lambda number: runpy.run_path(str(next(EXAMPLES.glob(f"lesson_{number}_*.py"))))
    pyplot.close("all")


@pytest.fixture
def lesson(data):
    """Give the text of a published lesson, which is not ours to keep."""

    def read(number):
        for path in (data.parent / "tutorials").glob(f"{number}_*.txt"):
            return path.read_text("utf-8")
        pytest.skip("needs the lessons, in a folder named tutorials beside the corpora")

    return read


@pytest.mark.parametrize("number", ["000", "003"])
def test_a_script_says_that_the_corpora_are_absent(run, number, monkeypatch, tmp_path):
    monkeypatch.setenv("LEXLOOM_DATA", str(tmp_path))
    with pytest.raises(SystemExit, match="Set LEXLOOM_DATA"):
        run(number)


@pytest.mark.usefixtures("data")
def test_words_and_similarity(run, capsys):
    script = run("000")
    assert capsys.readouterr().out.startswith("scarv scarf love\n")
    assert {path.name for path in Path().glob("*.png")} == {"cosines.png", "stages.png"}
    if "meanings" in script:
        _, paraphrase, unrelated = script["meanings"].similarity()[0]
        assert paraphrase > unrelated + 0.4


def test_the_similarities_of_the_first_lesson(run, lesson):
    text = lesson("000")
    first, second, *_, fifth = re.findall(r'^text\d = "(.*)"', text, re.MULTILINE)[:5]
    others = (second, fifth)
    assert [round(lx.jaccard(first, other, unit="char"), 2) for other in others] == [0.47, 0.64]
    assert [lx.jaccard(first, other) for other in others] == [0.4, 0.75]
    assert [lx.levenshtein(first, other) for other in others] == [10, 9]

    lists = [re.findall('"(.*?)"', found) for found in re.findall(r"\ndocs = \[([^]]*)]", text)]
    tables = run("000")["cosines"](lists[0])
    assert [table.to_numpy()[np.triu_indices(3, 1)].round(4).tolist() for table in tables] == [
        [0.7638, 0.5477, 0.7171],
        [0.6215, 0.5442, 0.8948],
    ]
    counts = (
        lx.Corpus(lists[1]).tokenize().lemmatize().words().lower().drop_stopwords("nltk").count()
    )
    cosines = [matrix.similarity()[4][5] for matrix in (counts, counts.tfidf())]
    assert cosines == pytest.approx([0.4924, 0.3995], abs=5e-5)


def test_find_the_author(run):
    assert run("001")["author"] == "sailor"


def test_the_poems_of_the_second_lesson(run, lesson):
    *poems, unsigned = re.findall(r'"""(.*?)"""', lesson("001"), re.DOTALL)[-5:]
    counts, cosines, author = run("001")["attribute"](poems, ["a", "a", "b", "b"], unsigned)
    assert (counts.shape, author) == ((4, 118), "b")
    assert cosines.round(4).tolist() == [0.1826, 0.3059, 0.6836, 0.5222]


def test_posts_to_vectors(run):
    script = run("002")
    assert script["hashtags"] == ["late", "monday"]
    assert script["weights"].to_pandas().loc[0, ["hot", "soup"]].round(2).tolist() == [0.23, 0]
    assert not np.allclose(script["means"].matrix, script["weighted_means"].matrix)
    assert {path.name for path in Path().glob("*.png")} == {"cloud.png", "bars.png"}


@pytest.mark.usefixtures("data")
@pytest.mark.filterwarnings("ignore:Passed over")
def test_weights_and_newsgroups(run, capsys):
    script = run("003")
    printed = capsys.readouterr().out
    assert "smooth {'rain': 1.9163, 'wind': 1.5108, 'and': 1.0}" in printed
    assert "Terms: 130107 and 101631" in printed
    assert "Accuracy 0.64604, F1 0.62038\nAccuracy 0.65268, F1 0.62688" in printed
    assert "ebook" not in script["novels"].terms + script["novels"].dropped_terms


def test_own_vocabulary(run):
    script = run("004")
    assert script["bag"].terms[:5] == ["owls", "hunt", "at", "night", "bats"]
    assert script["pair_weights"].terms[:2] == ["owls hunt", "hunt at"]
    assert [script[name].to_pandas()["at"][1] for name in ("one_hot", "bag")] == [1, 2]
    assert script["shifted"].idf[["owls", "at"]].tolist() == pytest.approx([log(3), log(2)])
