import io

import pandas as pd
import pytest

import lexloom as lx
from lexloom.cli import main


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    rows = [
        "007,The battery died.,1",
        "008,Great screen,5",
        "009,the battery DIED,2",
        "010,Battery life is great,5",
    ]
    (tmp_path / "a.csv").write_text("\n".join(["id,review,stars", *rows]))

    def run(*arguments, status=0):
        with pytest.raises(SystemExit, match=str(status)):
            main(arguments)
        out, err = capsys.readouterr()
        return pd.read_csv(io.StringIO(out), dtype=str) if out else err

    return run


def test_similar(run):
    assert run("similar", "a.csv", "-k", "1").document.tolist() == ["2", "3", "0", "1"]
    found = run("similar", "a.csv", "--to", "screen", "--label", "stars")
    assert found.drop(columns="score").to_numpy().tolist() == [
        ["screen", "1", "1", "5", "Great screen"]
    ]
    assert run("similar", "a.csv", "--matrix").shape == (4, 5)


@pytest.mark.parametrize("query", ["a.txt", "notes/a.txt", "new.txt"])
def test_similar_to_a_document_or_a_file(run, tmp_path, query):
    (tmp_path / "notes").mkdir()
    texts = {"notes/a": "red fox", "notes/b": "a txt file", "notes/c": "a fox", "new": "red fox"}
    for name, text in texts.items():
        (tmp_path / f"{name}.txt").write_text(text)
    found = run("similar", "notes", "--to", query)
    assert (found.document.tolist(), found["query"][0]) == (["a.txt", "c.txt"], query)


def test_duplicates(run):
    assert run("duplicates", "a.csv")[["first", "second", "second_text"]].to_numpy().tolist() == [
        ["0", "2", "the battery DIED"]
    ]
    kept = run("duplicates", "a.csv", "--unique")
    assert (list(kept), kept.id.tolist()) == (["id", "review", "stars"], ["007", "008", "010"])


def test_duplicates_go_by_wording_unless_a_cosine_is_given(run, tmp_path):
    (tmp_path / "b.csv").write_text("text\nman bites dog\ndog bites man\n")
    assert len(run("duplicates", "b.csv", "--unique", "--threshold", "0.5")) == 2
    assert len(run("duplicates", "b.csv", "--unique", "--cosine", "0.9")) == 1


def test_index_add_and_search(run, tmp_path):
    run("index", "a.csv", "-o", "i.lexloom")
    assert run("search", "i.lexloom", "batteries").equals(run("search", "a.csv", "batteries"))
    (tmp_path / "b.csv").write_text("id,review,stars\n011,Spare batteries came too,4")
    run("index", "b.csv", "--text", "review", "-o", "i.lexloom", "--add")
    found = run(
        "search", "i.lexloom", "battery", "--where", "stars=4", "--where", "stars=5", "--explain"
    )
    assert sorted(found.snippet) == ["**Battery** life is great", "Spare **batteries** came too"]
    (tmp_path / "q.txt").write_text("screen\ndied\n")
    assert run("search", "i.lexloom", "--queries", "q.txt")["query"].tolist() == [
        "screen",
        "died",
        "died",
    ]


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        ("search a.csv", 2, "then a query"),
        ("search a.csv battery life", 2, 'in quotes: "battery life"'),
        ("kwic a.csv the battery died", 2, 'in quotes: "the battery died"'),
        ("search battery a.csv", 2, 'first: lexloom search a.csv "battery"'),
        ("kwic battery a.csv", 2, 'first: lexloom kwic a.csv "battery"'),
        ("search a.csv b.csv x", 1, "There is no file or folder b.csv"),
        ("search a.csv x --where stars=3 -o x.csv", 0, "The values of stars: 1, 5, 2."),
        ("search a.csv a.csv -o x.csv", 0, "though it is also a file"),
        ("search a.csv x --where stars:3", 2, "COLUMN=VALUE"),
        ("search a.csv x --where star=1", 1, 'Did you mean "stars"'),
        ("search a.csv x -o a.csv", 1, "is an input file"),
        ("index a.csv -o a.csv", 2, ".lexloom"),
        ("duplicates a.csv --threshold 1 --cosine 1", 2, "either"),
        ("duplicates a.csv --threshold 90", 1, "from 0 to 1"),
    ],
)
def test_errors(run, arguments, status, message):
    assert message in run(*arguments.split(), status=status)


def test_by_meaning(run, tmp_path):
    assert (
        run("similar", "a.csv", "--semantic", "--to", "display", "-k", "1").text[0]
        == "Great screen"
    )
    assert run("search", "a.csv", "display", "--semantic", "-k", "1").snippet[0] == "Great screen"
    assert len(run("duplicates", "a.csv", "--semantic", "--threshold", "0.9")) == 1
    assert len(run("duplicates", "a.csv", "--semantic", "--cosine", "0.01")) > 1
    assert run("embed", "a.csv").shape == (4, 258)
    run("word2vec", "a.csv", "-o", "w.txt", "--min-count", "2", "--dimensions", "3")
    assert run("embed", "a.csv", "--vectors", "w.txt").coverage.tolist() == ["1", "0.5", "1", "0.5"]
    assert "--min-count 9" in run("word2vec", "a.csv", "-o", "w.txt", "--min-count", "9", status=1)
    with pytest.raises(SystemExit, match="0"):
        main(["analyze", "a.csv", "--semantic"])
    assert "word vectors" in (tmp_path / "report.html").read_text("utf-8")


def test_the_weight_of_meaning(run):
    search = ("search", "a.csv", "display", "-k", "1", "--meaning", "0.5")
    assert run(*search, "--semantic").score[0] == "0.5"
    assert "--meaning weighs" in run(*search, "--semantic", "--by", "words", status=1)


@pytest.mark.parametrize("command", ["similar", "topics", "analyze", "embed"])
def test_the_english_vectors_refuse_another_language(run, command):
    refusal = run(command, "a.csv", "--semantic", "--language", "de", status=1)
    assert "--vectors minishlab/potion-multilingual" in refusal


def test_adding_to_an_index_of_sentences_cuts_the_new_texts_too(run, tmp_path):
    run("index", "a.csv", "--sentences", "-o", "i.lexloom")
    for word in ("owl", "hen"):
        (tmp_path / "b.csv").write_text(f"id,review\n1,The {word} flew. A cat slept.")
        run("index", "b.csv", "--text", "review", "-o", "i.lexloom", "--add")
        assert run("search", "i.lexloom", word).snippet.tolist() == [f"The **{word}** flew."]


def test_kwic(run):
    found = run("kwic", "a.csv", "batter* died", "--label", "stars")
    assert found[["stars", "left", "keyword"]].to_numpy().tolist() == [
        ["1", "The", "battery died"],
        ["2", "the", "battery DIED"],
    ]
    assert len(run("kwic", "a.csv", "DIED", "--match-case")) == 1


@pytest.mark.parametrize("flags", [(), ("--cluster",), ("--semantic",)])
def test_topics(run, flags):
    table = run("topics", "a.csv", "-k", "2", "--label", "stars", *flags)
    assert list(table)[1:7] == ["share", "terms", "typical", "stars=1", "stars=2", "stars=5"]
    rows = run("topics", "a.csv", "-k", "2", "--rows", *flags)
    assert list(rows)[:3] == ["id", "review", "stars"]
    assert rows.iloc[0, 3] == rows.iloc[2, 3] != rows.iloc[1, 3]


def test_adding_never_mixes_whole_texts_and_pieces(run, capsys):
    run("index", "a.csv", "-o", "whole.lexloom")
    lx.Index(lx.read("a.csv", "review").chunks(2)).save("chunks.lexloom")
    for flags, cause in [("whole.lexloom --sentences", "whole"), ("chunks.lexloom", "chunks(2)")]:
        with pytest.raises(SystemExit, match=r"[12]"):
            main(["index", "a.csv", "--add", "-o", *flags.split()])
        assert cause in capsys.readouterr().err


def test_similar_to_a_numbered_document(run):
    assert run("similar", "a.csv", "--to", "1").document[0] == "1"
