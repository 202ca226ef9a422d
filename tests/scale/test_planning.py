"""Whatever the format and the size of a batch, a scan reads what `lx.read` reads."""

import csv
import gzip
import io
import json
import os
import sys
import zipfile
from pathlib import Path

import fsspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import lexloom as lx
from lexloom.reading import framing

CELLS = st.text(st.sampled_from('ab é"\n,;\t7'), max_size=12)
ROWS = 'id,text\n1,"Good, very good"\n2,"Café\nau lait"\n3,A 5" nail\n4,"He said ""no"""\n5,\n'


@settings(max_examples=25)
@given(
    st.lists(st.tuples(CELLS, CELLS), min_size=1, max_size=8),
    st.sampled_from(",;\t"),
    st.sampled_from(["\n", "\r\n"]),
    st.booleans(),
    st.integers(1, 60),
)
def test_any_table(read_alike, rows, delimiter, ending, packed, size):
    content = io.StringIO()
    writer = csv.writer(content, delimiter=delimiter, lineterminator=ending)
    writer.writerows([("id", "text", "note"), *((n, *row) for n, row in enumerate(rows))])
    path, data = Path("a.csv.gz" if packed else "a.csv"), content.getvalue().encode()
    path.write_bytes(gzip.compress(data) if packed else data)
    whole = read_alike(path, [size], text="text", encoding="utf-8")
    assert whole.to_list() == [text for text, _ in rows]


@pytest.mark.parametrize(
    ("name", "content", "options"),
    [
        ("a.csv", ROWS.encode(), {}),
        ("a.csv", ROWS.encode("utf-8-sig"), {}),
        ("a.csv", ROWS.encode("utf-16"), {}),
        ("a.csv", ROWS.encode("cp1252"), {}),
        ("a.csv", ROWS.encode("cp1252"), {"encoding": "cp1252"}),
        ("a.csv", ROWS.rstrip().encode(), {}),
        ("a.csv", ROWS.replace("\n", "\r").encode(), {}),
        ("a.csv", f"Reviews of May\n\n{ROWS},\n\n".encode(), {}),
        ("a.csv", b'id, text\n1, "Yes,\nplease"\n2, No\n3, "A, b"\n', {}),
        ("a.csv", b'\xef\xbb\xbf"It is good,\nI think so.",1\nIt is too slow for me.,2\n', {}),
        ("a.csv", b'text\nOne, two\n"Three\nfour"\nFive\n', {}),
        ("a.csv", b"text;price\nGood food;1\nBad food;2,5\n", {}),
        ("a.tsv", b'id\ttext\n1\t"Whole"\n2\tPlain\n3\t"Half" quoted\n4\t"Open\n5\tEnd\n', {}),
        ("a.tsv.gz", gzip.compress(b'id\ttext\n1\t"Whole"\n2\t"Open\n3\tEnd\n'), {}),
        ("a.jsonl", b'{"text":"a b"}\n\n{"n":1}\n{"n":2.5,"text":"c"}\n{"when":"2024-01-02"}', {}),
        ("a.json", b'{"text":"a b"}\n{"text":"c d"}\n', {}),
        ("a.json", b'[{"text":"a b"},\n{"text":"c d"}]\n', {}),
        ("a.txt", b"one\r\n\r\ntwo\r\nthree\r\n \r\n\r\nfour", {"unit": "line"}),
        ("a.txt", b"one\r\n\r\ntwo\r\nthree\r\n \r\n\r\nfour", {"unit": "paragraph"}),
        ("a.txt", "één\n\ntwee\n".encode("utf-16"), {"unit": "line"}),
        ("a.txt", b"one\ntwo\n", {}),
        ("export", ROWS.encode(), {}),
    ],
)
def test_files_as_people_save_them(read_alike, name, content, options):
    Path(name).write_bytes(content)
    assert len(read_alike(name, (1, 11, 30), **options))


@pytest.mark.parametrize("name", ["a.csv", "a.csv.gz", "a.jsonl", "a.jsonl.gz", "a.parquet"])
def test_types_are_settled_on_all_batches(read_alike, table, name):
    if "csv" in name:
        table.to_csv(name, index=False)
    elif "json" in name:
        table.to_json(name, orient="records", lines=True)
    else:
        table.to_parquet(name, row_group_size=25)
    whole = read_alike(name, [2000])
    assert whole.meta["code"].iloc[-1] == "007"
    batches = list(lx.scan(name, text="text", batch_bytes=2000).batches())
    assert len(batches) > 5
    assert all(batch.meta.dtypes.equals(whole.meta.dtypes) for batch in batches)


def test_a_folder_of_many_kinds(read_alike, folder):
    files = {
        "old/1990-ann.txt": "An old letter.",
        "new/2020-bob.html": "<p>A new page.</p>",
        "new/2021-cy.csv": ROWS,
        "new/2022-di.jsonl": '{"text": "One.", "ID": 9}\n{"text": "Two.", "tags": ["a"]}\n',
        "new/2023-empty.csv": "id,text\n",
        "new/2024-list.csv": "file,size\nann,3\nbob,4\n",
    }
    for name, content in files.items():
        (folder / "all" / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / "all" / name).write_text(content, "utf-8")
    whole = read_alike("all", name_pattern=r"(?P<year>\d+)-")
    assert whole.names[:3] == ["new/2020-bob.html", "new/2021-cy.csv:1", "new/2021-cy.csv:2"]


def test_a_zip_and_standard_input(read_alike, same, monkeypatch):
    with zipfile.ZipFile("a.zip", "w") as archive:
        archive.writestr("a.txt", "One.")
        archive.writestr("b.txt", "Two.")
    assert read_alike("a.zip").to_list() == ["One.", "Two."]
    Path("a.csv").write_text(ROWS, "utf-8")
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(ROWS.encode())))
    same(lx.scan("-", text="text", batch_bytes=20), lx.read("a.csv", text="text"))


@pytest.mark.parametrize("source", ["in", "in/", "in/*.csv", "in/b.csv"])
def test_a_store_reads_as_a_folder_does(same, folder, source):
    store, root = fsspec.filesystem("memory"), f"memory://{folder.name}"
    (folder / "in").mkdir()
    for name in ("b.csv", "a10.csv", "a9.csv", ".hidden.csv"):
        (folder / "in" / name).write_text(ROWS, "utf-8")
        store.pipe(f"{root}/in/{name}", ROWS.encode())
    scan, whole = lx.scan(f"{root}/{source}", "text", batch_bytes=30), lx.read(source, text="text")
    same(scan, whole)
    scan.count().tfidf().save(f"{root}/out")
    same(lx.load(f"{root}/out"), whole.count().tfidf())
    assert sorted(Path(name).name for name in store.ls(root, detail=False)) == ["in", "out"]


def test_an_unknown_store_says_so():
    with pytest.raises(lx.LexloomError, match=r"Cannot use nowhere://a/b\.csv"):
        lx.scan("nowhere://a/b.csv")


def test_a_late_letter_still_settles_the_encoding(monkeypatch):
    monkeypatch.setattr(framing, "HEAD_SIZE", 256)
    late = "Le café était très bon, et la crème brûlée aussi.\n" * 20
    Path("a.txt").write_bytes(b"plain\n" * 128 + late.encode("cp1252"))
    with pytest.warns(lx.LexloomWarning, match="the encoding is a guess"):
        texts = lx.scan("a.txt", unit="line", batch_bytes=200).collect().to_list()
    assert texts[-1] == late.splitlines()[0]


@pytest.mark.parametrize("size", [1, 50, 10_000])
@pytest.mark.parametrize("packed", [False, True])
@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        (
            "a.csv",
            b"Title\n\nid,text\n" + b'1,"a\nb"\n' * 9 + b"2,c,d\n3,e\n",
            "line 22 has 3 cells",
        ),
        ("a.csv", b"id,text\n" + b"1,a\n" * 9 + b'2,"b" c\n3,d\n', "line 11 has a quotation mark"),
        ("a.jsonl", b'{"text": "a"}\n\n' * 9 + b"{oops}\n", "line 19 is not valid JSON"),
    ],
)
def test_a_bad_record_names_its_file_and_line(name, content, message, packed, size, monkeypatch):
    monkeypatch.setattr(framing, "HEAD_SIZE", 24)
    monkeypatch.setattr("lexloom.scale.planning.HEAD_SIZE", 24)
    name += ".gz" * packed
    Path(name).write_bytes(gzip.compress(content) if packed else content)
    with pytest.raises(lx.LexloomError, match=f"^{name}: {message}"):
        lx.scan(name, "text", batch_bytes=size).count().save("out")
    assert not Path("out").exists()


def test_bad_bytes_name_their_line():
    Path("a.txt").write_bytes(b"fine\n" * 30 + b"\xff\n")
    with pytest.raises(lx.LexloomError, match=r"a\.txt is not utf-8 text: see line 31\."):
        len(lx.scan("a.txt", unit="line", encoding="utf-8", batch_bytes=20))


def test_a_cut_off_gzip_file():
    lines = "".join(json.dumps({"text": f"word {n}"}) + "\n" for n in range(500))
    Path("a.jsonl.gz").write_bytes(gzip.compress(lines.encode())[:-40])
    with pytest.raises(lx.LexloomError, match="damaged gzip"):
        len(lx.scan("a.jsonl.gz", "text", batch_bytes=500))


def test_limits(monkeypatch):
    Path("a.txt.gz").write_bytes(gzip.compress(b"short\n" + b"long " * 100))
    monkeypatch.setattr(framing, "LONGEST_RECORD", 200)
    with pytest.raises(MemoryError, match="has a line, paragraph or row of over"):
        len(lx.scan("a.txt.gz", unit="line", batch_bytes=20))
    monkeypatch.setattr("lexloom.scale.sources.MOST_BATCHES", 3)
    with pytest.raises(MemoryError, match="counts bytes, not documents"):
        len(lx.scan("a.txt.gz", batch_bytes=2))


def test_notes_of_many_batches_are_summed_up():
    rows = "".join("1,a\n" + ",\n" * gap + "2," + "b" * 40 + "\n" for gap in range(1, 12))
    Path("a.csv").write_text(f"id,text\n{rows}")
    with pytest.warns(lx.LexloomWarning) as caught:
        assert len(lx.scan("a.csv", "text", batch_bytes=60)) == 22
    assert len(caught) == 3
    assert "more such notes" in str(caught[-1].message)


@pytest.mark.parametrize("unit", ["line", "paragraph"])
@pytest.mark.parametrize("name", ["a.txt", "a.txt.gz"])
def test_stray_returns_and_byte_order_marks(read_alike, name, unit):
    content = "one\rtwo\n\n\ufeffthree\r\n\r\nfour\r\r\n\nfive\n".encode()
    Path(name).write_bytes(gzip.compress(content) if name.endswith(".gz") else content)
    assert "\ufeffthree" in read_alike(name, sizes=(1, 9), unit=unit).to_list()


@pytest.mark.skipif(sys.platform == "win32", reason="Its pipes have no such paths.")
def test_a_pipe_with_a_path():
    source, sink = os.pipe()
    os.write(sink, b"red fox\nred hen\n")
    os.close(sink)
    scan = lx.scan(f"/dev/fd/{source}", unit="line", batch_bytes=4)
    os.close(source)
    assert (len(scan), scan.count().terms) == (2, ["fox", "hen", "red"])
