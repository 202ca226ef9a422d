import pytest

from lexloom.cli import main


@pytest.mark.parametrize(
    ("arguments", "column", "expected"),
    [
        ("freq --clean html --lemmatize --drop-stopwords", 0, "duck fly sing"),
        ("freq --clean html,digits --stem --stopwords nltk", 0, "duck fli sing"),
        ("freq --clean html --keep-tag noun", 0, "duck ducks"),
        ("tokenize --clean html --sentences --words", 0, "0 0 0 0 1 1 1"),
        ("tokenize --clean html --style treebank --tag --words", 5, "DT NNS VBD VBG DT NN VBZ"),
    ],
)
def test_flags(tmp_path, capsys, arguments, column, expected):
    (tmp_path / "a.txt").write_text("<p>The ducks were flying.</p> The duck sings.")
    with pytest.raises(SystemExit, match="0"):
        main([*arguments.split(), str(tmp_path / "a.txt")])
    rows = capsys.readouterr().out.replace('"', "").splitlines()[1:]
    assert [row.split(",")[column] for row in rows] == expected.split()
