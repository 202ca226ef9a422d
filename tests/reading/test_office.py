import io

import docx
import pytest

from lexloom import LexloomError

SPACES = " ".join(
    f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
    for name in ("office", "text", "table", "draw", "svg")
)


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


@pytest.fixture
def odt(zipped):
    def build(body, prolog="", manifest=""):
        content = (
            f"{prolog}<office:document-content {SPACES}><office:styles>Bold</office:styles>"
            f"<office:body><office:text>{body}</office:text></office:body></office:document-content>"
        )
        parts = {"mimetype": "application/vnd.oasis.opendocument.text", "content.xml": content}
        return zipped(parts | {"META-INF/manifest.xml": manifest}, 0)

    return build


def test_word(read_everywhere):
    assert read_everywhere("a.docx", word()) == "Café\n\nIt is open\n\nTea\n\nCake"


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        (
            "<text:h>Café</text:h><text:p>op<text:span>en</text:span>\nnow</text:p>",
            "Café\n\nopen now",
        ),
        ("<text:p>a<text:tab/>b<text:line-break/>c</text:p>", "a b\nc"),
        (
            "<text:tracked-changes><text:p>shut</text:p></text:tracked-changes><text:p>It is"
            "<office:annotation><text:p>Sure?</text:p></office:annotation> open</text:p>",
            "It is open",
        ),
        (
            "<text:p>Tea<text:note><text:note-citation>1</text:note-citation><text:note-body>"
            "<text:p>Green.</text:p></text:note-body></text:note> is hot.</text:p>",
            "Tea is hot.\n\nGreen.",
        ),
        (
            "<text:p><text:title>Menu</text:title><draw:frame><svg:title>Logo</svg:title>"
            "<draw:text-box><text:p>Box</text:p></draw:text-box></draw:frame></text:p>",
            "Menu\n\nBox",
        ),
        (
            '<table:table-row table:number-rows-repeated="9999999999"><table:table-cell>'
            '<text:p>a<text:s text:c="9999999999"/>b</text:p></table:table-cell></table:table-row>',
            "a b",
        ),
        ("<text:span>" * 50_000 + "deep" + "</text:span>" * 50_000, "deep"),
    ],
    ids=range(7),
)
def test_open_document(read_everywhere, odt, body, expected):
    assert read_everywhere("a.odt", odt(body)) == expected


def test_errors(save, read, odt):
    for name, content, message in [
        ("a.docx", word()[:900], "a.docx is damaged"),
        ("a.odt", odt("")[:200], "a.odt is damaged"),
        ("a.odt", odt("<text:p>"), "a.odt is damaged"),
        ("a.odt", odt("&a;", '<!DOCTYPE a [<!ENTITY a "b">]>'), "declares entities"),
        ("a.odt", odt("", manifest="<manifest:encryption-data/>"), "needs a password"),
    ]:
        with pytest.raises(LexloomError, match=message):
            read(save(name, content))
