import pytest

from lexloom import LexloomError
from lexloom.cli import main

TEXT = "One, 1\nTwo\n \n\n# Three\n"


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("unit", "texts", "lines"),
    [
        ("line", ["One, 1", "Two", "# Three"], [1, 2, 5]),
        ("paragraph", ["One, 1\nTwo", "# Three"], [1, 5]),
    ],
)
def test_units(save, read, ending, unit, texts, lines):
    found = read(save("a.txt", TEXT.replace("\n", ending)), unit=unit)
    assert (found.texts, found.names, found.meta) == (texts, None, {"line": lines})
    assert ("Skipped the empty lines" in found.said) == (unit == "line")


def test_each_piece_knows_its_file(tmp_path, save, read):
    save("neg/a.txt", "One\nTwo")
    save("pos/b.html", "<p>Three</p>")
    found = read(tmp_path, unit="line")
    assert (found.meta["folder"], found.meta["file"][-1]) == (["neg", "neg", "pos"], "pos/b.html")


@pytest.mark.parametrize(
    ("name", "unit", "message"), [("a.txt", "lines", 'mean "line"'), ("a.csv", "line", "each row")]
)
def test_errors(save, read, name, unit, message):
    with pytest.raises(LexloomError, match=message):
        read(save(name, "text\nHi\n"), unit=unit)


def test_the_flags(save, workbook, capsys):
    lines = [str(save("a.txt", "fox\nfox")), "--unit", "line"]
    sheet = [str(save("a.xlsx", workbook(A=[["x"]], B=[["text"], ["fox"], ["fox"]]))), "--sheet=B"]
    for arguments in (lines, sheet):
        with pytest.raises(SystemExit, match="0"):
            main(["freq", *arguments])
        assert '"fox",2,2,1' in capsys.readouterr().out
