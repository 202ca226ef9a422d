import base64
import hashlib
import re
from html.parser import HTMLParser

import pytest

import lexloom as lx
from lexloom.report.page import is_report


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.attributes, self.text = [], [], ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.attributes += attributes

    def handle_data(self, data):
        self.text += data


def test_the_page_stands_alone_and_may_run_its_own_script(study, html, tmp_path):
    page = html(study(lx.sample(), label="subject"))
    links = [value for name, value in Page(page).attributes if name in ("href", "src")]
    assert all(link.startswith(("#", "data:")) for link in links)
    script = re.search("<script>(.*)</script>", page, re.DOTALL)[1]
    assert f"sha256-{base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()}" in page
    (tmp_path / "r.html").write_text(page, encoding="utf-8")
    assert is_report(tmp_path / "r.html")


@pytest.mark.parametrize("count", [4, 100])
def test_users_text_stays_text_everywhere(study, html, count):
    odd = '"><script>x</script>'
    corpus = lx.Corpus(
        [f"{odd} {odd} {odd}{number % 2} {{{{7*7}}}}" for number in range(count)],
        names=[f"{odd}{number}" + "' onclick='x" * (number % 2) * 9 for number in range(count)],
    ).with_meta(**{odd: [odd, "</title>"] * (count // 2)})
    page = Page(
        html(study(corpus, title=f"</title>{odd}\udcff", label=odd, steps={"pattern": r"\S+"}))
    )
    assert page.tags.count("script") == 3
    assert not [name for name, _ in page.attributes if name.startswith("on")]
    assert f"</title>{odd}\\udcff" in page.text
    assert "{{7*7}}" in page.text


@pytest.mark.parametrize(
    ("texts", "words"),
    [
        (["One red fox."], "need two or more documents"),
        (["", "red fox", None], "2 documents have no terms"),
        (["red fox", "red fox"], "No key terms"),
        (["tea", "milk", "rice"], "No word pair"),
        (["tea", "milk", "rice"], "No two of these documents share a term"),
        (["किताब अच्छी", "كتاب جيد", "我喜欢喝茶"], "किताब अच्छी"),
    ],
)
def test_small_corpora(study, html, texts, words):
    page = Page(html(study(texts)))
    assert words in page.text


@pytest.mark.parametrize("label", [None, "few", "each"])
def test_fifty_thousand_documents_make_a_small_page(study, html, label):
    numbers = range(50_000)
    texts = [f"red fox w{number % 997} w{number % 13}" for number in numbers]
    page = html(study(texts, label=label, few=[n % 5 for n in numbers], each=list(numbers)))
    assert len(page.encode()) < 2_000_000
    assert "200 of the 50,000 documents" in page


def test_a_huge_word_or_name_is_cut(study, html):
    assert len(html(study(["x" * 1_000_000, "fox"], names=["n" * 100_000, "b"]))) < 100_000


def test_text_that_swells_when_escaped_stays_under_five_megabytes(study, html):
    words = ['"<' * 70 + str(number) for number in range(3000)]
    texts = [" ".join(words[(row * 7 + step) % 3000] for step in range(14)) for row in range(1600)]
    names = ['"' * 200 + str(row) for row in range(1600)]
    kinds = [names[row % 40] for row in range(1600)]
    found = study(texts, names=names, label="kind", kind=kinds, steps={"pattern": r"\S+"})
    assert len(html(found).encode()) < 5_000_000
