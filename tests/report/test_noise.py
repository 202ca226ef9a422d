import pandas as pd
import pytest

import lexloom as lx
from lexloom.report.noise import CLEANINGS, needs_cleaning

POST = "Path: news\nFrom: ann@example.org\nX-Note: a\n long one\nSubject: Tea\n\nYes."
NOTES = [f"red fox w{number}" for number in range(99)]


@pytest.mark.parametrize(
    ("texts", "options"),
    [
        (["a < b", "Subject: history\n\nIt is long.", None], []),
        (["plain", "plain", "one<br>two"], ["html"]),
        (["plain", "*** START OF THE PROJECT GUTENBERG EBOOK FOX ***"], ["gutenberg"]),
        ([POST, POST.replace("\n", "\r\n"), "plain"], ["mail"]),
        ([f"From ann@example.org Sat Jan  2 10:00:00 2021\n{POST}"], ["mail"]),
        ([POST, "plain", f"She showed me this.\n{POST}"], []),
        (["see https://t.co/x", "plain"], ["urls"]),
        (["see https://t.co/x", *NOTES], []),
        ([], []),
    ],
)
def test_signs(texts, options):
    assert [name for name in CLEANINGS if needs_cleaning(lx.Corpus(texts), name)] == options


def test_a_burst_leaves_the_lists_and_the_page_says_so(study, html):
    found = study([*NOTES, "hen " + "Ax " * 1000]).without_noise()
    assert found.top_words["term"].head(3).tolist() == ["fox", "red", "hen"]
    assert found.kept.collocations()["term"].tolist() == ["red fox"]
    assert "ax" not in found.counts.terms
    assert repr(found.kept.recipe[-1]) == "drop(words=['ax'])"
    assert "repeat them at length: ax." in html(found)


@pytest.mark.parametrize(
    "texts",
    [
        [*NOTES[:10], "ax " * 1000],
        [*NOTES, *["ax " * 1000] * 5],
        [*["red fox " * 200] * 99, "ax " * 50],
        [f"w{number} " * 100 for number in range(100)],
    ],
    ids=["small corpus", "many documents have it", "long documents", "nothing else"],
)
def test_what_is_no_burst(study, texts):
    found = study(texts)
    assert found.without_noise() is found


def test_real_posts(study, data):
    posts = pd.read_parquet(data / "20newsgroups" / "train.parquet")
    assert needs_cleaning(lx.Corpus(posts["text"]), "mail")
    assert study(posts["text_clean"]).without_noise().bursts[0] == "ax"


def test_a_handle_that_many_texts_address_is_no_subject(study, html):
    found = study(
        [f"@Airline {note} @w{len(note)}" for note in NOTES] + ["an airline"]
    ).without_noise()
    assert (found.handles[0], found.top_words["term"][0]) == ("airline", "fox")
    assert "addressed: @airline" in html(found)
