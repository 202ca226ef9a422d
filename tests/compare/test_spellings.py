"""A search with default settings finds what was meant."""

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import lexloom as lx

# Each query's documents, the best first.
FOUND = [
    ("C++", ["I write C++", "I write C", "I write C#"]),
    ("c#", ["I write C#", "I write C", "I write C++"]),
    ("C", ["I write C", "I write C#"]),
    (".NET", ["the .NET runtime", "a fishing net"]),
    (".net", ["ASP.NET pages"]),
    ("Disney", ["Disney+ is down"]),
    ("AT&T", ["AT&T bills", "T cells"]),
    ("USA", ["in the U.S.A. now"]),
    ("IT", ["ask IT today", "WHAT IS IT TODAY"]),
    ("CAN bus", ["the CAN bus failed", "the bus can fail"]),
    ("WHO", ["the WHO said", "who said"]),
    ("cafe", ["a cafe", "a café"]),
    ("café", ["a café", "a cafe"]),
    ("strasse", ["die Straße"]),
    ("еж", ["еж", "ёж"]),
    ("XR4410", ["XR4410 unit", "XR-4410 unit"]),
    ("XR-4410", ["XR-4410 unit", "XR4410 unit"]),
    ("5551234", ["call 555-1234"]),
    (".NET", ["VB.Net code"]),
    ("IT", ["IT's budget"]),
    ("IL6", ["anti-IL-6"]),
    ("wifi", ["wifi down", "Wi-Fi down"]),
    ("Wi-Fi", ["Wi-Fi down", "wifi down"]),
    ("to-do", ["to-do list", "todo list"]),
    ("emails", ["an e-mail"]),
    ("שלום", ["שלום עולם", "שָׁלוֹם עולם"]),
    ("שָׁלוֹם", ["שָׁלוֹם עולם", "שלום עולם"]),
    ("احمد", ["أَحْمَد"]),
    ("میخواهم", ["می\u200cخواهم"]),
    ("京都", ["私は去年の春に友達と京都に行きました", "東京は都会だ"]),
    ("サーバー", ["サーバー", "データベースサーバー"]),
    ("도서관", ["도서관 앞", "도서관에서 읽다"]),
    ("책", ["책을 읽다"]),
    ("iphone", ["iPhone을 샀다"]),
    ("แมว", ["ฉันรักแมว", "แมลงบิน"]),
]


@pytest.mark.parametrize(("query", "texts"), FOUND)
def test_the_spelling_that_was_asked_for_comes_first(query, texts):
    index = lx.Index(["it is as it can be", "other words", *texts[::-1]])
    found = [index[name] for name in index.search(query).document]
    assert found[0] == texts[0]
    assert set(found) == set(texts)


@pytest.mark.parametrize("stem", [True, False])
@pytest.mark.parametrize(
    ("language", "plain", "marked"),
    [("fr", "cafe", "café"), ("de", "Bar", "Bär"), ("es", "papa", "papá"), ("tr", "kir", "kır")],
)
def test_accents_rank_whatever_the_stemmer_does_with_them(language, plain, marked, stem):
    index = lx.Index([marked, plain], language=language, stem=stem)
    assert index.search([plain, marked]).document.tolist() == [1, 0, 0, 1]


def test_words_that_differ_in_one_accent_are_told_apart():
    index = lx.Index(["la côte", "le côté"], language="fr")
    assert index.search(["côté", "côte"]).document.tolist() == [1, 0, 0, 1]


def test_stop_words_are_still_dropped():
    assert lx.Index(["ask IT", "it is"]).search("it").empty
    assert lx.Index(["ACME tools", "x"], stopwords=["acme"]).search("ACME").empty
    assert lx.Index(["à Paris"], language="fr").search(["à", "a"]).empty


def test_snippets_and_explanations_show_words_as_typed():
    index = lx.Index(["Wi-Fi for C++ at the café", "私は京都に行く"])
    found = index.search(["wifi c++ Café", "京都"], snippets=True, explain=True)
    assert found.snippet.tolist() == ["**Wi-Fi** for **C++** at the **café**", "私は**京都**に行く"]
    assert set(found.terms[0]) == {"wifi", "c++", "Café"}
    assert found.score.tolist() == pytest.approx([sum(it.values()) for it in found.terms])


PIECES = [
    *"C+#.-& 京都é2'",
    "IT",
    "NET",
    " ",
    "the",
    "Wi",
    "도서",
    "サー",
    "\n\n",
    "ก",
    "ﬁ",
    "\u200d",
    "İ",
]
texts = st.lists(st.lists(st.sampled_from(PIECES), max_size=12).map("".join), max_size=5)


@given(texts, texts, st.sampled_from(["en", "tr"]))
def test_one_query_many_and_added_documents_agree(old, new, language):
    whole = lx.Index(["x", *old, *new], language=language)
    added = lx.Index(["x", *old], language=language).add(new)
    for query in old + new:
        found = whole.search(query, explain=True, snippets=True)
        pd.testing.assert_frame_equal(found, added.search([query, ""], explain=True, snippets=True))
