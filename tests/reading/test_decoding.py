import gzip

import pytest

from lexloom import LexloomError
from lexloom.reading import decoding

TEXT = "It’s a “good” café, and we liked it.\n"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-32"])
def test_unicode_needs_no_message(save, read, encoding):
    found = read(save("a.txt", TEXT.replace("\n", "\r\n").encode(encoding)))
    assert (found.texts, found.said) == ([TEXT], "")


def test_a_late_legacy_letter_is_seen_and_the_guess_is_named(save, read):
    text = "The food was good and we liked it. " * 30_000 + "crème brûlée"
    path = save("a.txt", text.encode("cp1252"))
    found = read(path)
    assert found.texts == [text]
    assert "a.txt as" in found.said
    assert "encoding=" in found.said
    assert read(path, encoding="cp1252").said == ""


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "utf-16-le", "utf-8-sig"])
@pytest.mark.parametrize("other", ["plain words " * 500, ""])
def test_files_of_one_folder_may_differ_in_encoding(tmp_path, save, read, encoding, other):
    save("a.txt", TEXT.encode(encoding))
    save("b.txt", other)
    assert read(tmp_path).texts == [TEXT, other]


@pytest.mark.parametrize(
    ("content", "encoding", "message"),
    [
        (b"ok\ncaf\xe9", "utf-8", "line 2"),
        (b"ok", "klingon", "no encoding"),
        (b"ok", "base64", "no encoding"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", None, "a.txt is not"),
        (gzip.compress(b"words " * 99)[:-9], None, "damaged gzip"),
    ],
)
def test_errors(save, read, content, encoding, message):
    with pytest.raises(LexloomError, match=message):
        read(save("a.txt", content), encoding=encoding)


def test_expansion_is_limited(save, read, monkeypatch):
    monkeypatch.setattr(decoding, "ALWAYS_UNPACKED", 1000)
    with pytest.raises(MemoryError, match="200 times"):
        read(save("a.txt.gz", gzip.compress(b"a" * 5_000_000)))
