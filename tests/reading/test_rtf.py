import pytest

from lexloom import LexloomError

HEAD = (
    r"{\rtf1\ansi\ansicpg1250\deff0{\fonttbl{\f0 Arial;}{\f1\fcharset204 A;}{\f2\fcharset128 B;}}"
    r"{\colortbl;\red0;}{\*\generator Pad;}{\info{\title Menu}}{\header Page 1\par}"
)
LINK = r'{\field{\*\fldinst{HYPERLINK "http://example.org" }{\b}}{\fldrslt menu}}'


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("op{\\b e}\r\nn\\par it\\rquote s\\line \\{a\\}\\\nb", "open\n\nit’s\n{a}\n\nb"),
        (r"\'a3\'f3d\'9f {\f1 \'ec\'e8\'f0} \'a3", "Łódź мир Ł"),
        (r"\f2 \'93\'fa\'96\{\'83e\plain  \'a3", "日本テ Ł"),
        ("\\f1 \xec\xe8\xf0", "мир"),
        (r"\u233?t\u233\'e9 {\uc0\u955 x}\u-10179?\u-8704?", "été λx😀"),
        (r"a {\deleted shut}{\v secret}\v x\v0 b", "a b"),
        (r"Tea{\*\footnote\chftn Green.} is hot.", "Tea is hot.\n\nGreen."),
        (r"\trowd Tea\cell Cake\cell\row", "Tea\n\nCake"),
        (r"{\shp{\*\shpinst{\sp{\sn a}{\sv 1}}{\shptxt Box}}{\shprslt Box}}", "Box"),
        (r"a{\pict\bin3 }}{}b{\pict 00ff}", "ab"),
        (LINK * 5000, "menu" * 5000),
        ("{" * 100_000 + "deep" + "}" * 100_000, "deep"),
    ],
    ids=range(12),
)
def test_text(read_everywhere, body, expected):
    assert read_everywhere("a.rtf", (HEAD + body + "}\r\n\0").encode("latin-1")) == expected


@pytest.mark.parametrize(("content", "cause"), [("Words", "start"), (HEAD + "Wor", "too early")])
def test_errors(save, read, content, cause):
    with pytest.raises(LexloomError, match=f"damaged or not an RTF file.*{cause}"):
        read(save("a.rtf", content))


def test_bytes_outside_the_code_page(save, read):
    path = save("a.rtf", r"{\rtf1 a\'81}")
    with pytest.raises(LexloomError, match=r"a\.rtf is not cp1252"):
        read(path)
    assert read(path, errors="replace").texts == ["a\ufffd"]
    assert read(path, encoding="cp850").texts == ["aü"]
