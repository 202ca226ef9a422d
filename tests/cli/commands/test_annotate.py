import conllu
import pytest

import lexloom as lx


@pytest.fixture(autouse=True)
def news(folder):
    rows = [
        "a,Angela Merkel visited Paris. We love PARIS. She did not buy an Echo Dot.",
        "b,Nothing happened.",
        'a,"We flew to Paris for $50."',
        ",They live in London.",
    ]
    (folder / "news.csv").write_text("\n".join(["desk,text", *rows * 3]) + "\n")
    (folder / "products.txt").write_bytes("\ufeffEcho Dot\r\n\r\n".encode())


def test_mentions_are_those_of_the_library(run):
    assert (
        run("entities", "news.csv").column("text")
        == lx.read("news.csv", "text").entities()["text"].tolist()
    )


def test_counts_by_label_merge_spellings(run):
    rows = run("entities", "news.csv", "--label", "desk", "--type", "place").rows
    assert [list(row.values()) for row in rows] == [
        ["a", "Paris", "place", "9", "6"],
        ["", "London", "place", "3", "3"],
    ]


def test_lists_of_names(run):
    outcome = run(
        "entities", "news.csv", "--extra", "product=products.txt", "--type", "product", "-k", 1
    )
    assert outcome.rows == [{"text": "Echo Dot", "type": "product", "count": "3", "documents": "3"}]


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--extra", "products.txt"], "product=products.txt"),
        (["--extra", "a=none.txt"], "no file none.txt"),
        (["--extra", "a=products.txt", "-o", "news.csv"], "input"),
        (["--type", "people"], "person"),
        (["--language", "fr"], "not on French"),
    ],
)
def test_mistakes(run, flags, message):
    outcome = run("entities", "news.csv", *flags)
    assert outcome.status
    assert message in outcome.err


def test_relations(run):
    row = run("relations", "news.csv", "--label", "desk").rows[2]
    assert list(row.values()) == ["0", "a", "2", "She", "did not buy", "an Echo Dot", "true"]


def test_parse(run, folder):
    assert run("tokenize", "note.txt", "--parse").column("relation")[:2] == ["det", "amod"]
    assert run("tokenize", "news.csv", "-o", "whole.conllu").status == 0
    assert run("tokenize", "news.csv", "-o", "parts.conllu", "--batch-bytes", 100).status == 0
    text = (folder / "whole.conllu").read_text()
    assert len(conllu.parse(text)) == 18
    assert text == (folder / "parts.conllu").read_text()


def test_names_as_terms(run):
    assert "angela_merkel" in run("freq", "news.csv", "--join-entities").column("term")


@pytest.mark.parametrize(
    "command",
    [
        "entities",
        "entities --label desk",
        "entities --counts --sentences",
        "relations --label desk",
        "tokenize --parse",
    ],
)
def test_streaming_changes_nothing(run, command):
    whole = run(*command.split(), "news.csv").rows
    assert whole
    assert run(*command.split(), "news.csv", "--batch-bytes", 60).rows == whole
