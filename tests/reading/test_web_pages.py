import pytest

import lexloom as lx

PAGE = """<!doctype html><html><head><title>Tab</title><style>p {}</style></head><body>
<h1>Tea &amp; café</h1><script>go()</script><p>It  is
<b>open</b>.</p><p hidden>Secret</p></body></html>"""


@pytest.mark.parametrize(
    ("name", "content"),
    [("a.html", PAGE.encode()), ("a.HTM", PAGE.replace("\n", "\r\n").encode("utf-16"))],
)
def test_a_page(read_everywhere, name, content):
    assert read_everywhere(name, content) == "Tea & café\n\nIt is open."


def test_only_reading_a_page_picks_its_main_content(save, read):
    page = "<nav>Subscribe</nav><article>Tea is served.</article><footer>Cookies</footer>"
    whole = ["Subscribe\n\nTea is served.\n\nCookies"]
    assert read(save("a.html", page)).texts == ["Tea is served."]
    assert read(save("a.html", page), whole_page=True).texts == whole
    assert read(save("a.eml", "Content-Type: text/html\n\n" + page)).texts == whole
    assert lx.Corpus([page]).clean(html=True).to_list() == whole
