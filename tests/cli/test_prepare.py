import csv
from pathlib import Path

import pandas as pd
import pytest

import lexloom as lx
from lexloom.recipe.text_steps import Redact
from lexloom.scale.preparing import KeepQuality

TEXTS = [" ".join(lx.sample().to_list()[first : first + 2]) for first in range(0, 8, 2)]
GERMAN = "Das ist ein kurzer Satz, und er ist auf Deutsch geschrieben."
ROWS = [
    TEXTS[0] + " Mail ann@example.org.",
    GERMAN,
    "Call me on the phone at 212-555-0100.",
    *TEXTS,
]
STEPS = ["--text", "body", "--keep", "en", "--quality", "--drop-duplicates", "--redact"]


@pytest.fixture(autouse=True)
def crawl(folder):
    pd.DataFrame({"price": "1.50", "body": ROWS, "language": "??"}).to_csv("crawl.csv", index=False)
    pd.DataFrame({"id": 7, "text": TEXTS[3:]}).to_csv("test.csv", index=False)


def rows(path):
    return list(csv.DictReader(Path(path).read_text("utf-8-sig").splitlines()))


@pytest.mark.parametrize("size", [300, 10**6])
def test_it_says_what_went_and_why(run, size):
    files = ["-o", "out.csv", "--rejected", "no.csv", "--redactions", "masked.csv"]
    ended = run(
        "prepare", "crawl.csv", *STEPS, "--against", "test.csv", *files, "--batch-bytes", size
    )
    assert [" ".join(line.split()) for line in ended.err.splitlines()][-9:-2] == [
        "Read 7 documents.",
        "--keep removed 1 (14.3%): de 1",
        "--quality removed 1 (16.7%): min_words 1",
        "--against removed 1 (20.0%)",
        "--drop-duplicates removed 1 (25.0%)",
        "--redact masked 1: email 1",
        "Wrote 3 rows to out.csv.",
    ]
    bodies = [TEXTS[0] + " Mail [EMAIL].", *TEXTS[1:3]]
    assert rows("out.csv") == [{"price": "1.50", "body": it, "language": "??"} for it in bodies]
    assert [list(row.values())[:4] for row in rows("no.csv")] == [
        ["language", "de", "", "1"],
        ["quality", "min_words", "9", "2"],
        ["held_out", "held_out", "0", "6"],
        ["drop_duplicates", "duplicate", "0", "3"],
    ]
    assert rows("no.csv")[1]["body"] == "Call me on the phone at [PHONE]."
    assert [row["text"] for row in rows("masked.csv")] == ["ann@example.org"]


def test_chunks_in_shards_are_the_librarys(run):
    flags = ["--chunks", 30, "--overlap", 10, "--shards", 2, "-o", "out.parquet"]
    assert run("prepare", "crawl.csv", "--text", "body", *flags).status == 0
    expected = lx.Corpus(ROWS).chunks(30, overlap=10, sentences=True)
    found = pd.read_parquet("out.parquet")
    assert found["body"].tolist() == expected.to_list()
    assert found[list(expected.meta)].equals(expected.meta)


def test_text_files_keep_their_names(run):
    assert (
        run("prepare", "note.txt", "--chunks", 4, "--anywhere").column("document")
        == ["note.txt"] * 2
    )


def test_when_nothing_is_left_the_reasons_are_still_told(run):
    ended = run("prepare", "crawl.csv", *STEPS, "--rule", "min_words=900", "--rejected", "no.csv")
    assert ended.status == 1
    assert "min_words 6" in ended.err
    assert len(rows("no.csv")) == 7


def test_another_column_with_personal_data_is_pointed_out(run):
    assert (
        '"body" has personal data'
        in run("prepare", "crawl.csv", "--text", "language", "--redact").err
    )


@pytest.mark.parametrize(
    ("flags", "problem"),
    [
        ([], "Choose steps"),
        (["--rule", "min_word=3"], "min_words"),
        (["--redact", "--rejected", "crawl.csv"], "is an input file"),
        (["--against", "test.csv", "-o", "test.csv"], "is an input file"),
        (["--redact", "--rejected", "a.csv", "-o", "./a.csv"], "of their own"),
        (["--overlap", "3"], "need --chunks"),
        (["--redact-only", "faxes"], "no 'faxes'"),
        (["--shards", "2"], "Name their folder"),
    ],
)
def test_bad_flags(run, flags, problem):
    ended = run("prepare", "crawl.csv", "--text", "body", *flags)
    assert ended.status
    assert problem in ended.err


def test_a_bad_record_is_named(run):
    Path("bad.jsonl").write_text('{"text": "a"}\n' * 40 + '{"text": \n')
    ended = run("prepare", "bad.jsonl", "--drop-duplicates", "--batch-bytes", 100)
    assert "bad.jsonl" in ended.err
    assert "ine 41" in ended.err


def test_documents_of_one_sentence_count_as_read(run):
    Path("few.csv").write_text(
        "text\n" + "It rains a lot.\n" * 40 + "It rains. It pours.\n", "utf-8"
    )
    ended = run("prepare", "few.csv", "--text", "text", "--sentences", "--batch-bytes", 100)
    assert "Read 41 documents." in ended.err


def test_the_account_judges_nothing_again_and_searches_only_what_was_masked(run, monkeypatch):
    judged, searched, judge, find = [], [], KeepQuality.faults, Redact.find
    monkeypatch.setattr(
        KeepQuality, "faults", lambda step, *it: judged.extend(it[0].to_list()) or judge(step, *it)
    )
    monkeypatch.setattr(
        Redact, "find", lambda step, it: searched.extend(it.to_list()) or find(step, it)
    )
    flags = ["--text", "body", "--quality", "--redact", "--redactions", "masked.csv"]
    assert run("prepare", "crawl.csv", *flags).status == 0
    assert judged == ROWS
    assert [searched.count(text) for text in (ROWS[0], *TEXTS)] == [2, 1, 1, 1, 1]


def test_short_texts_are_pointed_to_the_flag_that_keeps_them(run):
    Path("posts.csv").write_text("text\nGreat game tonight... #win\nYup\n", "utf-8")
    assert "add --posts" in run("prepare", "posts.csv", "--quality").err
    assert "--posts" not in run("prepare", "posts.csv", "--rule", "min_words=9").err
    assert "--posts" not in run("prepare", "crawl.csv", *STEPS).err
    ended = run("prepare", "posts.csv", "--posts")
    assert ended.column("text") == ["Great game tonight... #win"]
    assert "--posts" not in ended.err
