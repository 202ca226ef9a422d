import json
import re
import textwrap
from itertools import accumulate, pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import lexloom as lx
from lexloom.core.messages.errors import InputError, InputTypeError
from lexloom.core.text.strings import Strings
from lexloom.segment.sentences import find_sentences, split_sentences

WHOLE = [
    "https://example.com/a.b?Query=1!Two", "www.example.org/what?Now", "Jane.Doe@example.com",
    "3.14", "３．１４", "1,000.50", "e.g", "don't", "👩‍👩‍👧", "👍🏽", "🇫🇷", "1️⃣", "‼️", "Word", "the", "好",
]  # fmt: skip
BETWEEN = [
    *' \n\r.!?…。"“”()[]<:•—',
    ". ",
    "\n\n",
    "<br />",
    ":)",
    " 1. ",
    " 2. ",
    "\xa0",
    "- ",
    "@",
    "://",
    "Best, ",
]
TEXTS = st.lists(st.sampled_from(WHOLE + BETWEEN) | st.text(max_size=2), max_size=30).map("".join)


def split_all(texts):
    strings = Strings.from_list(texts)
    starts, ends, offsets = find_sentences(strings, "en")
    sentences = Strings.from_spans(strings.data, starts, ends).to_list()
    return [sentences[first:last] for first, last in pairwise(offsets)]


@settings(max_examples=500)
@given(st.lists(TEXTS, max_size=4))
def test_sentences_are_trimmed_slices_that_hold_every_character(texts):
    for text, sentences in zip(texts, split_all(texts), strict=True):
        assert sentences == split_sentences(text)
        for sentence in sentences:
            assert sentence == sentence.strip() != ""
            assert text.lstrip().startswith(sentence)
            text = text.lstrip()[len(sentence) :]
        assert not text.strip()


@settings(max_examples=500)
@given(TEXTS, st.sampled_from(WHOLE), TEXTS)
def test_no_cut_falls_inside_a_token(before, token, after):
    sentences = split_sentences(f"{before} {token} {after}")
    cuts = accumulate(len("".join(sentence.split())) for sentence in sentences)
    start = len("".join(before.split()))
    assert not [cut for cut in cuts if start < cut < start + len(token)]


@settings(max_examples=300)
@given(TEXTS, TEXTS)
def test_nothing_carries_over_a_blank_line(first, second):
    assert split_sentences(f"{first}\n\n{second}") == split_sentences(first) + split_sentences(
        second
    )


def test_blank_texts_have_no_sentences():
    assert split_all(["", "One. Two.", " \r\n\u3000"]) == [[], ["One.", "Two."], []]
    assert split_all([]) == []


def test_a_lone_surrogate_is_replaced():
    assert split_sentences("A \ud800 here. Next.") == ["A \ufffd here.", "Next."]


@pytest.mark.parametrize("threads", [1, 3])
def test_long_texts_are_shared_between_threads(threads):
    paragraph = "Dr. Lee came\r\nhome. She slept.\r\n\r\n"
    lx.set_threads(threads)
    try:
        found = split_all(["", paragraph * 20_000, "", "Hi.", paragraph * 9_000])
    finally:
        lx.set_threads(None)
    pair = ["Dr. Lee came\r\nhome.", "She slept."]
    assert found == [[], pair * 20_000, [], ["Hi."], pair * 9_000]


@pytest.mark.parametrize(
    ("unit", "count"),
    [(".", 1), (". ", 1), ('"', 1), ("(", 1), ("<br>", 1), ("😀", 1), (":", 1), ("x\n", 300_000)],
)
def test_long_runs(unit, count):
    assert len(split_sentences(unit * 300_000)) == count


def test_one_text_is_required():
    with pytest.raises(InputTypeError, match=r"one str, not list.*Corpus"):
        split_sentences(["One.", "Two."])
    with pytest.raises(InputError, match="not a language"):
        split_sentences("One.", ["en"])


def test_golden_rules(data):
    cases = json.loads((data / "golden_rules" / "english_pysbd.json").read_text("utf-8"))
    failed = {case["id"] for case in cases if split_sentences(case["text"]) != case["sentences"]}
    assert failed <= {18, 48}


@pytest.mark.parametrize("width", [50, 70, 100])
def test_wrapping_a_novel_changes_next_to_nothing(data, width):
    text = (data / "gutenberg" / "night_and_day.txt").read_text("utf-8")[20_000:220_000]
    paragraphs = [" ".join(paragraph.split()) for paragraph in re.split(r"\n\n+", text)]
    wrapped = ["\r\n".join(textwrap.wrap(p, width, break_on_hyphens=False)) for p in paragraphs]
    found = [[" ".join(s.split()) for s in sentences] for sentences in split_all(wrapped)]
    changed = sum(a != b for a, b in zip(found, split_all(paragraphs), strict=True))
    assert changed <= len(paragraphs) / 100
