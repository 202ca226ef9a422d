from hypothesis import given
from hypothesis import strategies as st

from lexloom.cleaning.pipeline import clean
from lexloom.core.compute import threads
from lexloom.core.text.strings import Strings

OPTIONS = ["html", "urls", "emails", "digits", "punctuation", "accents", "gutenberg", "mail"]
EVERYTHING = dict.fromkeys(OPTIONS, True)
PIECES = ["<p>", "<", "&amp;", "www.", "a@b.c", "\n> ", "\r", "'", "1", "\u0301", "\ufeff", "\0"]


def test_all_options_together(cleaned):
    text = "From: a@example.org\nSubject: Hi\n\n<p>Zo&euml;'s 2 caf&eacute;s: www.example.org!</p>"
    assert cleaned(text, **EVERYTHING) == "Zoe's cafes"


def test_no_texts():
    assert clean(Strings.from_list([]), **EVERYTHING).to_list() == []


@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=3)), st.sets(st.sampled_from(OPTIONS)))
def test_any_text_comes_out_valid_and_tidy(cleaned, pieces, options):
    result = cleaned("".join(pieces), **dict.fromkeys(options, True))
    assert result == result.strip(" \n")
    assert not any(untidy in result for untidy in ("  ", " \n", "\n ", "\n\n\n", "\r"))


def test_threads_and_batches_change_nothing(monkeypatch):
    monkeypatch.setattr(threads, "_limit", 3)
    texts = ["<b>é</b>  www.example.org/1 and, " * 200, "", "plain  " * 500] * 200
    expected = [clean(Strings.from_list([text]), **EVERYTHING)[0] for text in texts[:3]]
    assert clean(Strings.from_list(texts), **EVERYTHING).to_list() == expected * 200
