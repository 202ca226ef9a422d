from pathlib import Path

import numpy as np
import pytest
from click import BadParameter

import lexloom as lx
from lexloom.cli.where import masks_of

WHERE = ["--where", "n < 60 and n != 3", "--where", "subject=baking", "--where", "subject=cycling"]


@pytest.fixture(autouse=True)
def notes(folder):
    table = lx.sample().to_pandas().assign(n=range(72))
    table.to_csv("notes.csv", index=False)
    Path("kept").mkdir()
    kept = table.query("n < 60 and n != 3 and subject in ['baking', 'cycling']")
    assert kept["subject"].nunique() == 2
    kept.to_csv("kept/notes.csv", index=False)


@pytest.mark.parametrize(
    "command",
    [
        "tokenize {}",
        "freq {} --label subject",
        "freq {} --sentences --batch-bytes 2000",
        "vectorize {} --long",
        "vectorize {} --long --batch-bytes 2000",
        "similar {} -k 1",
        "duplicates {} --unique",
        "kwic {} the",
        "topics {} -k 2 --rows",
        "embed {} --vectors vectors.lexloom --batch-bytes 2000",
        "predict model.lexloom {}",
        "predict model.lexloom {} --batch-bytes 2000",
    ],
)
def test_it_is_as_if_the_file_had_only_those_rows(run, command):
    lx.train(lx.sample(), "subject", "nb").save("model.lexloom")
    lx.Vectors(["the", "a", "and"], np.eye(3)).save("vectors.lexloom")

    def rows(path, *flags):
        found = run(*command.format(path).split(), "--text", "text", *flags).rows
        names = ("document", "_document", "query")  # The rows keep their numbers.
        return [{key: it for key, it in row.items() if key not in names} for row in found]

    assert rows("notes.csv", *WHERE) == rows("kept/notes.csv") != []


@pytest.mark.parametrize(
    "command", ["index", "word2vec --min-count 2", "train --label subject --model nb"]
)
def test_what_is_saved_knows_only_those_rows(run, command):
    def saved(path, *flags):
        assert run(*command.split(), path, "--text", "text", "-o", "a.lexloom", *flags).status == 0
        made = lx.load("a.lexloom")
        return list(made.classes) if "train" in command else len(made)

    assert saved("notes.csv", *WHERE) == saved("kept/notes.csv")


def test_the_report_shows_the_condition(run):
    done = run("analyze", "notes.csv", "--text", "text", "--where", "n < 20")
    assert "20 documents" in done.out
    assert ".filter(&#x27;n &lt; 20&#x27;)" in Path("report.html").read_text("utf-8").replace(
        "&#39;", "&#x27;"
    )


def test_a_search_scores_among_all_documents(run):
    run("index", "notes.csv", "--text", "text", "-o", "i.lexloom")
    expected = lx.load("i.lexloom").search(
        "water", where="n < 60 and n != 3 and subject in ['baking', 'cycling']"
    )
    for path in (["i.lexloom"], ["notes.csv", "--text", "text"]):
        found = run("search", *path, "water", *WHERE).column("score")
        assert list(map(float, found)) == pytest.approx(expected["score"].tolist())
        assert found


@pytest.mark.parametrize(
    ("where", "expected"),
    [
        ("a b=x == 1", "one"),
        (" a b = it's ", "two"),
        ("`a b` == 'x == 1'", "one"),
        ("n=2", "two"),
        ("n==2", "two"),
        ("n>=2", "two"),
        ("n!=2", "one"),
        ("new", "one"),
        ("new=false", "two"),
    ],
)
def test_both_forms(run, where, expected):
    Path("a.csv").write_text("text,a b,n,new\none,x == 1,1,true\ntwo,it's,2,false\n")
    assert run("freq", "a.csv", "--where", where).column("term") == [expected]


@pytest.mark.parametrize("flags", [[], ["--batch-bytes", 2000]])
@pytest.mark.parametrize(
    ("where", "status", "message"),
    [
        ("n > 99", 1, "No document passes --where."),
        ("subject=bakin", 1, "No document passes --where."),
        ("subjet == 'a'", 1, 'Did you mean "subject"'),
        ("subject == baking", 1, "put it in quotes"),
        ("subject > 3", 1, "holds text"),
        ("n >", 2, "Cannot read the condition"),
        ("n >= 1 & n <= 3", 2, "Write and, or"),
    ],
)
def test_errors(run, flags, where, status, message):
    done = run("freq", "notes.csv", "--text", "text", "--where", where, *flags)
    assert (done.status, done.out) == (status, "")
    assert message in done.err


def test_pairs_that_are_joined_as_conditions_get_the_hint():
    with pytest.raises(BadParameter, match="=="):
        masks_of(["label=pos or label=neg"])
    assert masks_of(["dish=fish and chips"]) == [{"dish": ["fish and chips"]}]
