import base64
import hashlib
import re
from html.parser import HTMLParser

import pytest

import lexloom as lx
from lexloom.report.page import is_report, render


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.attributes, self.text = [], [], ""
        self.feed(html)
        self.sections = [value for name, value in self.attributes if name == "id"][:-3]

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.attributes += attributes

    def handle_data(self, data):
        self.text += data


def test_the_page_stands_alone_and_may_run_its_own_script(study, tmp_path):
    html = render(study(lx.sample(), label="subject"))
    links = [value for name, value in Page(html).attributes if name in ("href", "src")]
    assert all(link.startswith(("#", "data:")) for link in links)
    script = re.search("<script>(.*)</script>", html, re.DOTALL)[1]
    assert f"sha256-{base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()}" in html
    (tmp_path / "r.html").write_text(html, encoding="utf-8")
    assert is_report(tmp_path / "r.html")


@pytest.mark.parametrize("count", [4, 100])
def test_users_text_stays_text_everywhere(study, count):
    odd = '"><script>x</script>'
    corpus = lx.Corpus(
        [f"{odd} {odd} {odd}{number % 2} {{{{7*7}}}}" for number in range(count)],
        names=[f"{odd}{number}" + "' onclick='x" * (number % 2) * 9 for number in range(count)],
    ).with_meta(**{odd: [odd, "</title>"] * (count // 2)})
    page = Page(render(study(corpus, title=f"</title>{odd}\udcff", label=odd, pattern=r"\S+")))
    assert page.tags.count("script") == 2
    assert not [name for name, _ in page.attributes if name.startswith("on")]
    assert f"</title>{odd}\\udcff" in page.text
    assert "{{7*7}}" in page.text


@pytest.mark.parametrize(
    ("texts", "words", "sections"),
    [
        (["One red fox."], "need two or more documents", 3),
        (["", "red fox", None], "2 documents have no terms", 3),
        (["red fox", "red fox"], "No term sets it apart", 6),
        (["tea", "milk", "rice"], "No word pair", 5),
        (["tea", "milk", "rice"], "No two of these documents share a term", 5),
        (["किताब अच्छी", "كتاب جيد", "我喜欢喝茶"], "किताब अच्छी", 5),
    ],
)
def test_small_corpora(study, texts, words, sections):
    page = Page(render(study(texts)))
    assert words in page.text
    assert len(page.sections) == sections


@pytest.mark.parametrize("label", [None, "few", "each"])
def test_fifty_thousand_documents_make_a_small_page(study, label):
    numbers = range(50_000)
    texts = [f"red fox w{number % 997} w{number % 13}" for number in numbers]
    html = render(study(texts, label=label, few=[n % 5 for n in numbers], each=list(numbers)))
    assert len(html.encode()) < 2_000_000
    assert "200 of the 50,000 documents" in html


def test_a_huge_word_or_name_is_cut(study):
    assert len(render(study(["x" * 1_000_000, "fox"], names=["n" * 100_000, "b"]))) < 60_000


def test_text_that_swells_when_escaped_stays_under_five_megabytes(study):
    words = ['"<' * 70 + str(number) for number in range(3000)]
    texts = [" ".join(words[(row * 7 + step) % 3000] for step in range(14)) for row in range(1600)]
    names = ['"' * 200 + str(row) for row in range(1600)]
    kinds = [names[row % 40] for row in range(1600)]
    found = study(texts, names=names, label="kind", kind=kinds, pattern=r"\S+")
    assert len(render(found).encode()) < 5_000_000
