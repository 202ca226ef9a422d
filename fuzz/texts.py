"""The scanner and the sentence splitter: any text is cut into ordered slices of itself."""

import unicodedata

import lexloom as lx
from lexloom.segment.styles import STYLES

SEEDS = [
    "Mr. Fox can't pay $1,000.50 at 3:30, e.g. now... “Why?” See https://example.org/a_(b)?c=1.",
    "Steps:\n1. Wash\n2. Boil\n\n- a@b.org :-) #tag @name 👩🏽‍🚀🇰🇪 下雨了。น้ำ किताब। e\u0301\0",
]


def seeds(folder):
    return [bytes([place]) + text.encode() for text in SEEDS for place in range(len(STYLES))]


def check(content, folder):
    if not content:
        return
    style = list(STYLES)[content[0] % len(STYLES)]
    texts = content[1:].decode(errors="surrogateescape").split("|")
    corpus = lx.Corpus(texts)
    texts = corpus.to_list()
    table = corpus.tokenize(style).to_pandas()
    reached = (0, 0)
    for document, token, start, end in table.itertuples(index=False):
        assert reached <= (document, start) < (document, end)
        assert token == unicodedata.normalize("NFC", texts[document][start:end])
        reached = (document, end)
    sentences = corpus.sentences().to_list()
    assert _letters(sentences) == _letters(texts)


def _letters(texts):
    return [character for text in texts for character in text if character.isalnum()]
