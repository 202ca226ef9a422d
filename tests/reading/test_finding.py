import os

import pandas as pd
import pytest

from lexloom import LexloomError


def test_a_folder(tmp_path, save, read):
    documents = ["2.txt", "10.txt", "49960", "a/x.txt", "a/y/z.md", "B.txt", "source_1.txt"]
    silent = [".DS_Store", ".git/x.txt", "Thumbs.db", "~$a.txt", "__MACOSX/a.txt"]
    for name in [*documents, *silent, "README.md", "a/LICENSE", "photo.png", "m.lexloom"]:
        save(name, name)
    found = read(tmp_path)
    assert found.names == found.texts == documents
    about, unsupported = found.said.splitlines()
    assert "a/LICENSE, README.md" in about
    assert "m.lexloom, photo.png" in unsupported


def test_a_binary_file_with_no_suffix_is_passed_over(tmp_path, save, read):
    save("a.txt", "words")
    save("program", b"\x7fELF\x02\x01\0\0\xff\xfe\x80")
    found = read(tmp_path)
    assert found.names == ["a.txt"]
    assert "program" in found.said


def test_globs_and_lists(tmp_path, save, read, monkeypatch):
    for name in ["[x] y/pos/10.txt", "[x] y/pos/9.txt", "[x] y/neg/9.txt", "[x] y/neg/README.txt"]:
        save(name, "words")
    root = tmp_path / "[x] y"
    assert read(root / "**" / "*.txt").names == ["neg/9.txt", "pos/9.txt", "pos/10.txt"]
    assert read([root / "pos", root / "neg"]).meta == {"folder": ["pos", "pos", "neg"]}
    monkeypatch.chdir(root / "neg")
    assert read("*.txt").names == read(["9.txt", "./9.txt"]).names == ["9.txt"]
    assert read("README.txt").names == ["README.txt"]


@pytest.mark.skipif(os.name == "nt", reason="links need special rights")
def test_a_link_to_a_parent_is_not_followed(tmp_path, save, read):
    save("a/x.txt", "words")
    (tmp_path / "a" / "up").symlink_to(tmp_path)
    assert read(tmp_path).names == ["a/x.txt"]


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("reveiws.png", 'Did you mean "reviews.png"'),
        ("*.txt", "No file matches"),
        (".", "holds only reviews.png"),
        ("", "No path"),
        ([], "No path"),
        ("This is a text and no path", "lx.Corpus"),
        (pd.DataFrame({"a": [1]}), "lx.Corpus"),
        ([3], "path"),
    ],
)
def test_errors(tmp_path, save, read, monkeypatch, source, message):
    save("reviews.png", "")
    monkeypatch.chdir(tmp_path)
    with pytest.raises(LexloomError, match=message):
        read(source)


def test_a_folder_that_spark_wrote(tmp_path, save, read):
    save("_SUCCESS", "")
    pd.DataFrame({"complaint_narrative": ["It broke"]}).to_parquet(tmp_path / "part-0.parquet")
    assert read(tmp_path).texts == ["It broke"]


def test_format_reads_any_suffix(tmp_path, save, read):
    path = save("news.de", "Guten Tag")
    save("logo.png", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR")
    with pytest.raises(LexloomError, match='format="txt"'):
        read(path)
    assert read(path, format="txt").texts == read(tmp_path, format=".TXT").texts == ["Guten Tag"]
