import io

import pypdf
import pytest
from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.figure import Figure

from lexloom import LexloomError
from lexloom.reading.pdfs import joined_over_lines

PLAIN = "/Subtype/Type1/BaseFont/Helvetica"
NAMED = PLAIN + "/Encoding<</Differences[97/gid00087/gid00012/g3]>>"
NUMBERED = (
    "/Subtype/Type0/BaseFont/A/Encoding/Identity-H/DescendantFonts[<</Subtype/CIDFontType2>>]"
)


def pdf(*pages):
    content = io.BytesIO()
    with PdfPages(content) as file:
        for words in pages:
            figure = Figure()
            figure.text(0.1, 0.5, words)
            file.savefig(figure)
    return content.getvalue()


def in_fonts(*lines):
    """Build one page from each line's font and string."""
    writer = pypdf.PdfWriter()
    page, drawing = writer.add_blank_page(300, 300), pypdf.generic.DecodedStreamObject()
    fonts = "".join(f"/F{n}<</Type/Font{font}>>" for n, (font, _) in enumerate(lines))
    page.update(
        pypdf.generic.read_object(
            io.BytesIO(f"<</Resources<</Font<<{fonts}>> >> >>".encode()), None
        )
    )
    shown = (f"BT /F{n} 9 Tf 9 {200 - 20 * n} Td ({it}) Tj ET " for n, (_, it) in enumerate(lines))
    drawing.set_data("".join(shown).encode())
    page.replace_contents(drawing)
    writer.write(content := io.BytesIO())
    return content.getvalue()


def test_pages(read_everywhere):
    content = pdf("The office of the govern-", "ment is", "open today.")
    assert read_everywhere("a.pdf", content) == "The office of the government is\nopen today."


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("govern-|ment", "government"),
        ("GOVERN\u2010|MENT", "GOVERNMENT"),
        ("Kran\xad|ken-|ver-|sicherung", "Krankenversicherung"),
        ("прави-|тельство, κυβέρ-|νηση, re\u0301-|sume", "правительство, κυβέρνηση, re\u0301sume"),
        ("Well-known, well-|known", "Well-known, well-known"),
        ("well-|known, known well", "well-known, known well"),
        ("in-|to, in, to", "into, in, to"),
        ("some-|thing, some thing, something", "something, some thing, something"),
        ("Uhr-|zeit, Uhr, Zeit", "Uhrzeit, Uhr, Zeit"),
        ("up-to-|date, up to date", "up-to-date, up to date"),
        ("Anglo-|Saxon, DNA-|based", "Anglo-Saxon, DNA-based"),
        ("Ein-|und Ausgang, Vor- und Nachteil", "Ein- und Ausgang, Vor- und Nachteil"),
        ("bem-|-vindo", "bem-vindo"),
        ("govern -|ment, government", "government, government"),
        ("tea -|hot, 10-|20, COVID-|19, a-||b", "tea -|hot, 10-|20, COVID-|19, a-||b"),
    ],
)
def test_hyphens(text, expected):
    assert joined_over_lines(text.replace("|", "\n")) == expected.replace("|", "\n")


@pytest.mark.parametrize("unit", ["a", "a-", "a-\n", "a- "])
def test_long_runs(unit):
    assert joined_over_lines(unit * 200_000 + ". govern-\nment").endswith("government")


@pytest.mark.parametrize(
    ("font", "string"), [(NAMED, "abc"), (NUMBERED, "abcd"), (PLAIN, r"\1\2\3")]
)
def test_a_font_with_no_unicode_map(save, read, font, string):
    with pytest.raises(LexloomError, match=r"no Unicode map.*OCR"):
        read(save("a.pdf", in_fonts((font, string))))
    found = read(save("a.pdf", in_fonts((PLAIN, "See /g1/g2/g3"), (font, string))))
    assert found.texts == ["See /g1/g2/g3"]
    assert "no Unicode map on page 1" in found.said


def test_pdfs_with_no_text_share_one_message(tmp_path, save, read):
    save("a.pdf", pdf("Words", ""))
    scans = [save(name, pdf("")) for name in ("b.pdf", "c.pdf")]
    found = read(tmp_path)
    assert found.names == ["a.pdf"]
    assert "a.pdf has no text on page 2" in found.said
    assert "Passed over b.pdf, c.pdf: PDF with no text" in found.said
    with pytest.raises(LexloomError, match="OCR"):
        read(scans[0])


def test_a_password(tmp_path, read):
    writer = pypdf.PdfWriter(io.BytesIO(pdf("Words")))
    writer.encrypt("secret")
    writer.write(tmp_path / "a.pdf")
    with pytest.raises(LexloomError, match="needs a password"):
        read(tmp_path)


def test_damage_is_named(tmp_path, save, read):
    save("a.txt", "words")
    save("b.pdf", pdf("Words")[:900])
    with pytest.raises(LexloomError, match=r"b\.pdf is damaged"):
        read(tmp_path)
