import gzip

import pytest

import lexloom as lx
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


ROW = "The café was good, and we’d go again."
RUSSIAN = "Доставка была быстрой, но коробка оказалась помятой."


def both(path, **options):
    """Read in memory and by a scan, which must agree."""
    texts = lx.read(path, **options).to_list()
    assert lx.scan(path, batch_bytes=9000, **options).collect().to_list() == texts
    return texts


@pytest.mark.parametrize("place", [0, 7, 2500, 4999])
@pytest.mark.parametrize("row", [ROW, RUSSIAN, "配送很快但是盒子有点变形"])
@pytest.mark.parametrize("bad", [b"cr\xe8me br\xfbl\xe9e", b"cut \xe2\x80"])
def test_one_damaged_row_garbles_no_other(save, place, row, bad):
    lines = [row.encode()] * 5000
    lines[place] = bad
    path = save("a.txt", b"\n".join(lines))
    for reading in (
        lx.read,
        lambda *given, **more: lx.scan(*given, batch_bytes=9000, **more).collect(),
    ):
        with pytest.raises(LexloomError, match=f'a.txt .* line {place + 1:,}.*errors="replace"'):
            reading(path, unit="line")
    assert both(path, unit="line", errors="replace") == [
        it.decode(errors="replace") for it in lines
    ]


@pytest.mark.parametrize("encoding", ["cp1251", "iso8859-5", "koi8-r"])
@pytest.mark.parametrize("plain", [0, 20_000])
def test_a_code_page_is_found_after_any_ascii(save, encoding, plain):
    lines = ["plain words"] * plain + [RUSSIAN] * 3
    with pytest.warns(lx.LexloomWarning, match="a guess"):
        assert both(save("a.txt", "\n".join(lines).encode(encoding)), unit="line") == lines


def test_a_few_foreign_names_among_english(save, read):
    names = ["Łódź", "Gdańsk", "Białystok", "Świnoujście", "Częstochowa", "Poznań"]
    rows = "".join(f"{name},The parcel came late and the box was dented\n" for name in names)
    assert read(save("a.csv", f"city,text\n{rows}".encode("cp1250"))).meta["city"] == names


@pytest.mark.parametrize("log", ["\x1b[31mred\x1b[0m\n" * 50, "\x1b[32mok ✓\x1b(B\x1b[m\n" * 50])
def test_colour_codes_are_text(save, read, log):
    found = read(save("a.txt", log))
    assert (found.texts, found.said) == ([log], "")


def test_one_long_line_is_not_judged_by_cut_letters(save, read):
    text = "a" + "配送很快" * 60_000
    assert read(save("a.txt", text)).texts == [text]
