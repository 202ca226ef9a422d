import io
import sys

import docx
import pypdf
import pytest
from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.figure import Figure

from lexloom import LexloomError

PAGE = """<!doctype html><html><head><title>Tab</title><style>p {}</style></head><body>
<h1>Tea &amp; café</h1><script>go()</script><p>It  is
<b>open</b>.</p><p hidden>Secret</p></body></html>"""


def pdf(*pages):
    content = io.BytesIO()
    with PdfPages(content) as file:
        for words in pages:
            figure = Figure()
            figure.text(0.1, 0.5, words)
            file.savefig(figure)
    return content.getvalue()


def word():
    document = docx.Document()
    document.add_heading("Café")
    paragraph = document.add_paragraph("It is ")
    for change in ("<del><r><delText>shut</delText></r></del>", "<ins><r><t>open</t></r></ins>"):
        named = change.replace(">", f' xmlns="{docx.oxml.ns.nsmap["w"]}">', 1)
        paragraph._p.append(docx.oxml.parse_xml(named))
    for cell, words in zip(document.add_table(1, 2).rows[0].cells, ["Tea", "Cake"], strict=True):
        cell.text = words
    content = io.BytesIO()
    document.save(content)
    return content.getvalue()


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        ("a.html", PAGE.encode, "Tea & café\n\nIt is open."),
        ("a.HTM", lambda: PAGE.replace("\n", "\r\n").encode("utf-16"), "Tea & café\n\nIt is open."),
        ("a.pdf", lambda: pdf("The office is", "open today."), "The office is\nopen today."),
        ("a.docx", word, "Café\n\nIt is open\n\nTea\n\nCake"),
    ],
)
def test_from_a_file_a_zip_and_a_pipe(save, read, zipped, monkeypatch, name, content, expected):
    content = content()
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(content)))
    for source in (save(name, content), save("a.zip", zipped({name: content})), "-"):
        found = read(source)
        assert (found.texts, found.said) == ([expected], "")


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


@pytest.mark.parametrize(("name", "content"), [("b.pdf", lambda: pdf("Words")), ("b.docx", word)])
def test_damage_is_named(tmp_path, save, read, name, content):
    save("a.txt", "words")
    save(name, content()[:900])
    with pytest.raises(LexloomError, match=f"{name} is damaged"):
        read(tmp_path)


@pytest.mark.parametrize(("name", "module"), [("a.pdf", "pypdf"), ("a.docx", "docx")])
def test_without_the_extra(tmp_path, save, read, monkeypatch, name, module):
    monkeypatch.setitem(sys.modules, module, None)
    with pytest.raises(ImportError, match=r"\[documents\]"):
        read(save(name, "content"))
    save("b.txt", "words")
    found = read(tmp_path)
    assert found.names == ["b.txt"]
    assert f"Passed over {name}" in found.said
    assert "[documents]" in found.said
