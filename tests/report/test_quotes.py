import pytest

import lexloom as lx
from lexloom.report.quotes import resolved


def test_a_term_is_quoted_as_typed_from_its_own_group_or_document(study):
    found = study(
        ["A red\nFox, asleep.", "One fox."], label="kind", kind=["a", "b"], year=[2001, 2002]
    )
    terms = [("red fox",), ("fox", "b"), ("fox", None, 0), ("fox",)]
    phrase, in_group, in_document, anywhere = resolved(found, [found.term(*it) for it in terms])
    assert phrase.quotes == (("#0 · a · 2001", "A ", "red Fox", ", asleep."),)
    assert (in_group.caption, in_group.quotes[0][1:]) == ("1 match in b.", ("One ", "fox", "."))
    assert [quote.match for quote in in_document.quotes] == ["Fox"]
    assert anywhere.caption == "2 matches."


@pytest.mark.parametrize(
    "steps",
    [
        {},
        {"stem": True},
        {"lemmatize": True},
        {"lower": False},
        {"ngrams": (1, 3)},
        {"ngrams": 2, "across_gaps": True, "stem": True},
    ],
)
def test_a_click_finds_as_many_matches_as_were_counted(study, steps):
    texts = [
        *lx.sample().head(12),
        "Credit cards. Credit, card! A credit-card, credit card; credit of a card",
    ]
    found = study(texts * 2, steps=steps)
    for table, is_phrase in (
        (found.stages.terms.frequencies(), False),
        (found.kept.collocations(), True),
    ):
        terms = [found.term(text, is_phrase=is_phrase) for text in table["term"]]
        assert [int(it.caption.split()[0]) for it in resolved(found, terms)] == table[
            "count"
        ].tolist()


def test_a_much_copied_text_is_quoted_once(study):
    texts = [f"Order {number} is late." for number in range(300)]
    texts[100:103] = ["A late train.", "Too late for tea.", "It was late!"]
    found = study(texts)
    (late,) = resolved(found, [found.term("late")])
    assert (late.caption, len(late.quotes)) == ("300 matches.", 4)
