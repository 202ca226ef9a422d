from html.parser import HTMLParser

import pytest

import lexloom as lx

HOSTILE = (
    'Jane Smith typed <script>alert(1)</script> & "<img src=x onerror=y>" for $5 or $6\x1b[2J.'
)


class Page(HTMLParser):
    def __init__(self, markup):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(markup._repr_html_())

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)

    def handle_data(self, data):
        self.text += data


@pytest.mark.parametrize("style", ["unicode", "whitespace"])
@pytest.mark.parametrize("plot", [lx.plot.entities, lx.plot.arcs])
def test_text_stays_text(plot, style):
    markup = plot(lx.Corpus([HOSTILE, "Oh"], names=["<i>a", "<script>"]).tokenize(style))
    page = Page(markup)
    assert set(page.tags) <= {"div", "b", "p", "mark", "small", "svg", "text", "path"}
    assert "<" in page.text
    assert "\x1b" not in page.text
    assert "mathjax_ignore" in markup.html


def test_entities_are_marked_in_place():
    page = Page(lx.plot.entities("We gave Jane Smith a Dot.", extra={"<b>": ["dot"]}))
    assert page.text == "We gave Jane Smith person a Dot <b>."
    assert Page(lx.plot.entities(lx.Tokens.from_lists([["in", "Paris"]]))).text == "in Paris place"


def test_every_word_has_an_arc_though_it_was_dropped():
    page = Page(
        lx.plot.arcs(lx.Corpus("The dogs barked.\n\nSo?").tokenize().words().lower(), limit=1)
    )
    assert page.tags.count("path") == 4
    assert page.text.startswith("TheDTdetdogsNNSnsubj")
    assert page.text.endswith("raise the limit.")


def test_what_is_left_out_is_said():
    corpus = lx.Corpus(["word " * 2000] * 3)
    assert "5,000 more characters" in Page(lx.plot.entities(corpus, limit=2)).text
    assert "1 more document." in Page(lx.plot.entities(corpus, limit=2)).text
    assert "1,900 more tokens" in Page(lx.plot.arcs(corpus, limit=1)).text


def test_saving(tmp_path):
    lx.plot.entities("Zoë lives in Paris.").save(tmp_path / "page.html")
    assert "Zoë" in (tmp_path / "page.html").read_text("utf-8")
