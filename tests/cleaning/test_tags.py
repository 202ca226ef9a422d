import pytest

from lexloom.cleaning.tags import limit_nesting


@pytest.mark.parametrize(
    "tangle",
    [
        "<div>" * 2000 + "</div>" * 2000,
        "<span><div></span></div>" * 2000,
        "".join(f"<p><b id={number}></p>" for number in range(2000)),
        "".join(f"<body a{number}=1>" for number in range(2000)),
        "<p " + " ".join(f"a{number}=1" for number in range(2000)) + ">",
        "<div><!-- </div> -->" * 2000,
        "<div><textarea></div></textarea>" * 2000,
        "<svg><style>" + "<div>" * 2000 + "</style>",
    ],
    ids=lambda tangle: tangle[:20],
)
def test_a_tangled_page_is_flattened_and_keeps_its_text(cleaned, tangle):
    page = f"<p>one</p><script>no</script>{tangle}t<i>w</i>o<td>&lt;3"
    assert "<" not in limit_nesting(page).replace("<br>", "").replace("<hr>", "")
    assert cleaned(page, html=True) == "one\n\ntwo <3"


def test_a_long_sloppy_page_is_left_as_it_is():
    page = '<div><ul><li><span>a<li>b<br></ul><svg><path d="M"/></svg><p>c</div>' * 1000
    assert limit_nesting(page) == page
