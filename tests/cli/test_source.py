import pytest

from lexloom.cli.source import Source


def test_standard_input_as_a_text_and_as_a_table(run, folder):
    assert run("freq", "-", stdin="thé thé tea".encode()).column("term") == ["thé", "tea"]
    table = (folder / "pets.csv").read_bytes()
    piped = run("freq", "-", "--text", "review", "--label", "kind", stdin=table)
    assert piped.rows == run("freq", "pets.csv", "--text", "review", "--label", "kind").rows


def test_a_guess_is_a_note_that_names_the_flag(run):
    outcome = run("freq", "pets.csv")
    assert "Note: " in outcome.err
    assert "--text" in outcome.err
    assert "Note" not in outcome.out


def test_encoding_language_and_name_pattern_reach_the_reader(run, folder):
    (folder / "1999-x.txt").write_bytes("IŞIK".encode("cp1254"))
    flags = ["--encoding", "cp1254", "--language", "tr", "--name-pattern", r"(?P<year>\d+)"]
    (row,) = run("freq", "1999-x.txt", *flags, "--label", "year").rows
    assert (row["year"], row["term"]) == ("1999", "ışık")


@pytest.mark.parametrize("name", ["tokenize", "freq", "vectorize"])
def test_only_analyze_falls_back_on_the_sample(run, name):
    assert run(name).status == 2


def test_the_title_hides_the_folders_above(folder):
    assert Source([str(folder / "pets.csv"), "-"]).title == "pets.csv, Standard input"
    assert Source(["."]).title == folder.name
    assert Source(list("abcde")).title == "a and 4 more"
