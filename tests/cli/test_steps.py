import pytest


@pytest.mark.parametrize(
    ("flags", "tokens"),
    [
        ([], "The|red|fox|and|the|red|hen|."),
        (["--words", "--lower"], "the|red|fox|and|the|red|hen"),
        (["--drop-stopwords"], "red|fox|red|hen|."),
        (["--stopwords", "sklearn", "--words"], "red|fox|red|hen"),
        (["--drop", "THE, fox", "--drop", "hen"], "red|and|red|."),
        (["--min-length", "2"], "The|red|fox|and|the|red|hen"),
        (["--pattern", r"\S+n\S*"], "and|hen."),
    ],
)
def test_flags_become_verbs(run, flags, tokens):
    assert "|".join(run("tokenize", "note.txt", *flags).column("token")) == tokens


@pytest.mark.parametrize(
    ("flags", "terms"),
    [
        (["--ngrams", "2"], {"red fox", "red hen"}),
        (["--ngrams", "2", "--across-gaps"], {"red fox", "fox red", "red hen"}),
        (["--ngrams", "1-2"], {"red", "fox", "hen", "red fox", "red hen"}),
        (["--ngrams", "1,2"], {"red", "fox", "hen", "red fox", "red hen"}),
    ],
)
def test_ngrams(run, flags, terms):
    assert set(run("freq", "note.txt", "--drop-stopwords", *flags).column("term")) == terms


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("name", ["stop.txt", "stop.csv", "stop.lst", "stop"])
def test_a_stop_list_as_notepad_saves_it(run, folder, encoding, name):
    (folder / name).write_bytes("Red\r\n\r\n the , and\r\n".encode(encoding))
    assert run("freq", "note.txt", "--stopwords", name).column("term") == ["fox", "hen"]
