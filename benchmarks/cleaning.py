"""Each cleaning option's throughput, and its cost for one short text."""

from functools import partial

from benchmarks.harness import DATA, at_least, at_most, column, seconds
from lexloom.cleaning.pipeline import clean
from lexloom.core.text.strings import Strings

CORPUS_OF = {
    "html": "IMDB train",
    "urls": "Wikipedia",
    "emails": "20 Newsgroups",
    "digits": "20 Newsgroups",
    "punctuation": "IMDB train",
    "accents": "Wikipedia",
    "mail": "20 Newsgroups",
}
SHORT = "Café no. 9 was <b>great</b>!<br />See https://example.org or ask ann@example.org."


def throughput(name, texts, must=100, **options):
    strings = Strings.from_list(texts)
    clean(Strings.from_list([SHORT]), **options)
    speed = len(strings.data) / 1e6 / seconds(partial(clean, strings, **options))
    at_least(name, speed, " MB/s", must)


def as_page(text):
    """Mark a text up about as densely as a web page is."""
    lines = (
        f'<div class="row"><p>{line[:40]}<a href="/wiki/page">{line[40:60]}</a>{line[60:]}</p></div>'
        for line in text.splitlines()
    )
    return f"<!doctype html><html><head><title>Page</title></head><body>{''.join(lines)}</body>"


def run():
    throughput("Spaces alone, IMDB train", column("IMDB train"))
    for option, corpus in CORPUS_OF.items():
        throughput(f"{option}, {corpus}", column(corpus), **{option: True})
    books = [path.read_text("utf-8") for path in (DATA / "gutenberg").glob("[a-z]*.txt")]
    throughput("gutenberg, novels", books, gutenberg=True)
    pages = list(map(as_page, column("Wikipedia")[:200]))
    throughput("html, Wikipedia marked up as pages", pages, html=True)
    short = Strings.from_list([SHORT])
    for option in [*CORPUS_OF, "gutenberg"]:
        time = seconds(partial(clean, short, **{option: True}), calls=200)
        at_most(f"{option}, one short text", time * 1e6, " µs", 100)
