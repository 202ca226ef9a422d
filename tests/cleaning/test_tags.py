import html
from html.entities import html5

import pytest

from lexloom.cleaning.markup import visible_text


@pytest.mark.parametrize(
    "tangle",
    [
        "<div>" * 2000 + "</div>" * 2000,
        "<span><div></span></div>" * 2000,
        "".join(f"<p><b id={number}></p>" for number in range(2000)),
        "".join(f"<body a{number}=1>" for number in range(2000)),
        "<p " + " ".join(f"a{number}=1" for number in range(2000)) + ">",
        "<div><!-- </div> -->" * 2000,
        "<svg><style>" + "<div>" * 2000 + "</style>",
    ],
    ids=lambda tangle: tangle[:20],
)
def test_a_tangled_page_keeps_its_text(cleaned, tangle):
    page = f"<p>one</p><script>no</script>{tangle}t<i>w</i>o<td>&lt;3"
    assert cleaned(page, html=True) == "one\n\ntwo <3"


def test_a_long_sloppy_page_still_hides(cleaned):
    page = '<div><ul><li><span>a<li hidden=1>b<br></ul><svg><path d="M"/></svg><p>c</div>' * 1000
    assert cleaned(page, html=True).split() == ["a", "c"] * 1000


def test_entities_are_read_as_python_reads_them():
    names = [f"&{name}" for name in html5 if name[-1] == ";" and name not in ("nGt;", "nLt;")]
    numbers = ["&#0;", "&#150;", "&#x1F600;", "&#233", "&#xD800;", f"&#{'9' * 30};", "&#;", "&#x"]
    text = "|".join([*names, *numbers])
    assert visible_text(text) == html.unescape(text)
