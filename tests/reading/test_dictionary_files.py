import warnings

import pandas as pd
import pytest

import lexloom as lx
from lexloom.reading.dictionary_files import read_dictionaries

EXPECTED = {"money": ["sav*", "credit card", "café"], "sky": ["star*", "moon"]}
PAIRS = "money,sav*\nmoney,credit card\nmoney,café\nsky,star*\nsky,moon\n"
LIWC = "%\n1\tmoney\n02\tsky (The Sky)\n%\nsav*\t1\ncredit card\t01\ncafé\t1\nstar*\t2\nmoon\t2\n"
LAYOUTS = {
    "long.csv": "category,word\n" + PAIRS,
    "semicolons.csv": "sep=;\n Category ;WORD;\n" + PAIRS.replace(",", ";") + ";;\n",
    "titled.csv": "My words, May\n\ncategory, word\n" + PAIRS.replace(",", ", "),
    "pasted.csv": f"```csv\ncategory,word\n{PAIRS}```\n",
    "bare.csv": PAIRS,
    "tabs.txt": "theme\tterm\n" + PAIRS.replace(",", "\t"),
    "turned.csv": 'terms,note,theme\n"sav*, credit card",,money\ncafé,x,Money\nstar*;moon,,sky\n',
    "wide.csv": "money,sky\nsav*,star*\ncredit card,moon\ncafé\n",
    "marks.dicx": "DicTerm,money,sky\nsav*,X,\ncredit card,X,\ncafé,x,\nstar*,,X\nmoon,,X\n",
    "nrc.txt": "sav*\tmoney\t1\nsav*\tsky\t0\ncredit card\tmoney\t1\ncafé\tmoney\t1\n"
    "star*\tsky\t1\nmoon\tmoney\t0\nmoon\tsky\t1\n",
    "lists.json": '{"money": ["sav*", "credit card", "café"], "sky": ["star*", "moon"]}',
    "records.json": '[{"category": "money", "words": ["sav*", "credit card", "café"]},\n'
    '{"category": "sky", "words": "star*, moon"}]',
    "named.txt": "# Mine\nmoney: sav*, credit card, café\n\nsky: star*, moon\n",
    "tabs.dic": LIWC,
    "spaces.dic": LIWC.replace("\t", "  "),
    "from_excel.txt": LIWC.replace("\n", "\t\t\n"),
}


@pytest.fixture
def read(tmp_path):
    def read(name, text, encoding="utf-8"):
        (tmp_path / name).write_bytes(text.encode(encoding))
        return read_dictionaries([tmp_path / name])

    return read


@pytest.mark.filterwarnings("ignore::lexloom.LexloomWarning")
@pytest.mark.parametrize(
    ("encoding", "ending"),
    [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n"), ("cp1252", "\r")],
)
@pytest.mark.parametrize("name", LAYOUTS)
def test_every_layout_gives_the_same_however_it_is_saved(read, name, encoding, ending):
    assert read(name, LAYOUTS[name].replace("\n", ending), encoding) == EXPECTED


def test_a_workbook_is_read_from_the_sheet_that_has_the_words(tmp_path):
    rows = [line.split(",") for line in PAIRS.splitlines()]
    with pd.ExcelWriter(tmp_path / "own.xlsx") as book:
        pd.DataFrame({"about": list("abcdefghi")}).to_excel(book, sheet_name="Notes", index=False)
        pd.DataFrame(rows, columns=["Category", "Word"]).to_excel(book, startrow=2, index=False)
    with pytest.warns(lx.LexloomWarning, match='Read only sheet "Sheet1"'):
        assert read_dictionaries([tmp_path / "own.xlsx"]) == EXPECTED


def test_a_plain_list_is_named_after_its_file_and_keeps_signs(read):
    with warnings.catch_warnings(action="error"):
        found = read("praise.txt", ";;;;\n; By me\n\ngood \n#blessed\n;)\n1,000\nnull\ngood\n")
    assert found == {"praise": ["good", "#blessed", ";)", "1,000", "null"]}
    assert read("praise.csv", "Word\ngood\nfine\n") == {"praise": ["good", "fine"]}


def test_categories_nest_in_json(read):
    assert read("a.json", '{"self": {"we": ["our"]}, "x": []}') == {"self.we": ["our"], "x": []}


def test_liwc_rules_about_neighbours_are_left_out_with_a_warning(read):
    text = "%\n1 a\n2 b\n%\nkind\t<of>1/2\t2\nlike\t(01 2)1/2\t1\n(i) like*\t2\ncatch 2\t1\n(:\t2\n"
    with pytest.warns(lx.LexloomWarning, match="lines 5, 6, 7"):
        assert read("a.dic", text) == {"a": ["like", "catch 2"], "b": ["kind", "(:"]}


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.dic", "%\n1 a\n%\nx 1\n\ny 7\n", 'line 6 has the category "7"'),
        ("a.dic", "%\n1 a\n%\nx\n", 'line 4 gives "x" no category'),
        ("a.dic", "%\n1 a\n1 b\n%\nx 1\n", "line 3 repeats"),
        ("a.dic", "%\nmoney\n%\nx 1\n", "line 2 must be a number and a name"),
        ("a.dic", "2\ncat/S\ndog/S\n", "not a LIWC dictionary"),
        ("a.csv", "category,word\na,x\n,y\n", 'line 3 gives "y" no category'),
        ("a.csv", "category,word\na,x\nb,y,z\n", "line 3 has more cells"),
        ("a.csv", 'category,word\na,"x\nb,y\n', "line 2 has a quotation mark"),
        ("a.csv", "Art,Wort\na,u\na,v\na,w\nb,x\n", "line 1 does not say which column"),
        ("a.csv", "word,a,b\nx,1,0\nz,0,2009\n", 'line 3 has "2009" under "b"'),
        ("a.txt", "good\t3\nbad\t-3\nfine\t2\n", "line 2 has the number -3"),
        ("a.txt", "a: x\nb: y\nz\n", "line 3 names no category"),
        ("a.json", '{"a": ["x"],\n}', "line . is not valid JSON"),
        ("a.json", '{"good": "praise"}', '"good" is not a list of words'),
        ("a.json", '{"a": ["x"], "a": ["y"]}', '"a" twice'),
        ("a.csv", "category,word\n", "no words"),
        ("a.csv", "category\nmoney\n", "line 1 has a column of categories but no words"),
        ("a.txt", "", "no words"),
        ("a.yml", "a:\n  - x\n", "Use .csv"),
    ],
)
def test_a_fault_is_named_with_its_line(read, name, text, message):
    with pytest.raises(lx.LexloomError, match=message):
        read(name, text)


def test_lookup_takes_a_path_in_memory_and_in_a_scan(tmp_path):
    (path := tmp_path / "own.dic").write_text(LIWC, "utf-8")
    (texts := tmp_path / "texts.txt").write_text("Savings on a credit card\nStars\n")
    for corpus, given in (
        (lx.read(texts, unit="line"), path),
        (lx.scan(texts, unit="line"), str(path)),
    ):
        assert corpus.tokenize().lookup(given).to_dict("list") == {"money": [2, 0], "sky": [0, 1]}
