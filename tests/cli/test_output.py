import json
import sys

import pandas as pd
import pytest

PETS = ("pets.csv", "--text", "review")


def complaints(process):
    return [line for line in process.stderr if not line.startswith(b"Note: Compiling")]


def test_formats_hold_the_same_table(run):
    records = json.loads(run("freq", "note.txt", "--format", "json").out)
    assert records[0] == {"term": "red", "count": 2, "documents": 1, "share": 2 / 7}
    lines = run("freq", "note.txt", "--format", "jsonl").out.splitlines()
    assert list(map(json.loads, lines)) == records
    assert run("freq", "note.txt", "-o", "-").column("term") == [row["term"] for row in records]
    assert run("freq", "note.txt", "-o", "out.csv")[:2] == (0, "")
    assert pd.read_csv("out.csv").to_dict("records") == list(map(pytest.approx, records))


def test_a_format_that_contradicts_the_name_is_refused(run):
    assert run("freq", "note.txt", "--format", "json", "-o", "out.csv").status == 2


@pytest.mark.parametrize("name", ["tokenize", "freq", "vectorize"])
@pytest.mark.parametrize(
    "arguments", [PETS, ("*.csv",), ("note.txt", "--stopwords", "pets.csv")], ids=str
)
def test_an_input_is_never_overwritten(run, folder, name, arguments):
    before = (folder / "pets.csv").read_bytes()
    outcome = run(name, *arguments, "-o", folder / "pets.csv")
    assert outcome.status == 1
    assert "is an input file" in outcome.err
    assert (folder / "pets.csv").read_bytes() == before


def test_nor_is_the_file_behind_standard_input(start, folder):
    with (folder / "pets.csv").open("rb") as file:
        _, message = start("freq", "-", "-o", "pets.csv", stdin=file).communicate()
    assert b"is an input file" in message


@pytest.mark.parametrize(
    ("target", "words"), [("out.docx", "End its name with"), ("no/out.csv", "no folder")]
)
def test_a_bad_target_is_refused_before_anything_is_read(run, target, words):
    assert words in run("freq", "missing.txt", "-o", target).err


@pytest.mark.parametrize("format", [(), ("--format", "csv"), ("--format", "json")])
def test_a_terminal_never_gets_an_escape_code_from_the_text(run, folder, format):
    (folder / "odd.txt").write_text("\x1b]0;title\x07 \x9b2J [red]x[/oops]", encoding="utf-8")
    shown = run("tokenize", "odd.txt", "--pattern", r"\S+", *format, terminal=True).out
    assert "[red]x[/oops]" in shown
    assert "\\x9b2J" in shown
    assert not {"\x1b]", "\x07", "\x9b"} & {*shown, *(shown[i : i + 2] for i in range(len(shown)))}


def test_a_closed_pipe_ends_quietly(start, folder):
    (folder / "long.txt").write_text("word " * 200_000)
    process = start("tokenize", "long.txt")
    process.stdout.readline()
    process.stdout.close()
    assert (complaints(process), process.wait()) == ([], 0)


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
def test_a_full_disk_is_one_message(start):
    with open("/dev/full", "wb") as full:  # noqa: PTH123
        process = start("freq", "note.txt", stdout=full)
    (message,) = complaints(process)
    assert message == b"Error: Cannot write to standard output: No space left on device.\n"
    assert process.wait() == 1
