import pytest

import lexloom as lx
from lexloom.cli import main

TEXTS = {"a.txt": "red fox runs", "b.txt": "red fox runs far", "c.txt": "blue hen sits"}
TABLES = ["csv", "tsv", "json", "jsonl", "parquet", "xlsx"]
COMMANDS = ["tokenize .", "vectorize .", "vectorize . --long", "vectorize . --top 1", "similar ."]
COMMANDS += ["similar . --matrix", "duplicates . --threshold 0.5", "search . fox", "kwic . fox"]
COMMANDS += ["topics . -k 2", "topics . -k 2 --rows", "topics . -k 2 --rows --cluster"]
COMMANDS += ["entities .", "relations .", "sentiment .", "aspects .", "keyphrases ."]
COMMANDS += ["predict ../model.lexloom .", "embed . --vectors ../vectors.lexloom"]


@pytest.fixture
def folder(tmp_path, save, monkeypatch):
    for name, text in TEXTS.items():
        save(f"texts/{name}", text)
    monkeypatch.chdir(tmp_path / "texts")


@pytest.mark.parametrize(
    ("command", "suffix"),
    [
        *(("freq .", suffix) for suffix in TABLES),
        *((command, suffix) for command in COMMANDS for suffix in ("csv", "xlsx")),
        ("analyze .", "html"),
        ("analyze .", "xlsx"),
    ],
)
def test_results_in_the_folder_are_not_documents(folder, command, suffix):
    if command.startswith("predict"):
        lx.train([*TEXTS.values()] * 2, list("aab" * 2), model="nb").save("../model.lexloom")
    lx.Vectors(["red", "blue"], [[1, 0], [0, 1]]).save("../vectors.lexloom")
    with pytest.raises(SystemExit, match="0"):
        main([*command.split(), "-o", f"out.{suffix}"])
    with pytest.warns(lx.LexloomWarning, match="own results"):
        assert lx.read(".").names == list(TEXTS)


def test_word_vectors_are_not_a_document(folder):
    lx.Vectors(["red", "blue"], [[0.25, -0.001], [0, 1]]).export("words.txt")
    with pytest.warns(lx.LexloomWarning, match="words.txt: word vectors"):
        assert lx.read(".").names == list(TEXTS)


def test_such_names_deep_in_a_users_file_do_not_count(tmp_path, save, read):
    inner = '{"left":1,"keyword":2,"right":3}'
    save("a.html", f"<script>go({inner})</script><p>One</p>")
    save("b.json", f'[{{"text":"Two","style":{inner}}}]')
    assert read(tmp_path).texts == ["One", "Two"]


@pytest.mark.parametrize("suffix", TABLES)
def test_a_users_table_is_read_whatever_its_columns(tmp_path, save, read, suffix):
    meta = {"first": ["a b"], "second": ["c"], "score": [1]}
    lx.Corpus(["=d"], meta=meta).export(tmp_path / f"a.{suffix}")
    save("b.csv", "\ufefffirst,second,score\r\ne f,g,2\r\n")
    assert read(tmp_path, text="first").texts == ["a b", "e f"]


def test_a_result_keeps_its_guard_against_formulas(save, tmp_path):
    path = save("in.csv", "text,Order ID\n=red fox,1\n=red fox,2\nhen,3\n")
    with pytest.raises(SystemExit, match="0"):
        main(["kwic", str(path), "fox", "-o", str(tmp_path / "out.csv")])
    assert b"'=red" in (tmp_path / "out.csv").read_bytes()
    assert lx.read(tmp_path / "out.csv", text="left").to_list() == ["=red"] * 2
