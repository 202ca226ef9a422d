import pandas as pd
import pytest

import lexloom as lx


def verdicts(texts, *own, **options):
    table = lx.Corpus(texts).aspects(*own, **options)
    return {it.aspect: (it.documents, it.negative, it.positive) for it in table.itertuples()}


@pytest.mark.parametrize(
    ("text", "praised", "blamed"),
    [
        ("The screen is lovely but the battery is awful", "screen", "battery"),
        ("Great food and terrible service.", "food", "service"),
        ("I love the colour but I hate the zipper.", "colour", "zipper"),
        ("The room was not clean, although the staff were wonderful.", "staff", "room"),
        (
            "The battery life is excellent. The keyboard is a huge disappointment.",
            "battery life",
            "keyboard",
        ),
    ],
)
def test_each_mention_has_its_own_clause(text, praised, blamed):
    assert verdicts([text]) == {praised: (1, 0, 1), blamed: (1, 1, 0)}


def test_variants_are_merged_and_empty_nouns_left_out():
    texts = [
        "The color is great.",
        "The COLOURS are awful.",
        "One thing: this time the color changed.",
    ]
    assert verdicts(texts) == {"color": (3, 1, 1)}


def test_a_rant_and_its_copies_count_once():
    rant = "The zipper is awful. " * 30
    texts = [rant, rant, rant.upper(), "The fabric is lovely.", "I liked the soft fabric."]
    assert list(verdicts(texts).items()) == [("fabric", (2, 0, 2)), ("zipper", (1, 1, 0))]


def test_near_copies_that_disagree_both_count():
    text = (
        "I bought this for my trip to the coast last year and used it on each of twelve long days. "
    )
    text += "The battery is {}."
    assert verdicts([text.format("great"), text.format("awful")])["battery"] == (2, 1, 1)


def test_words_and_quotes():
    texts = [
        "We ate. The soup was\ncold and bland.",
        "Sadly the soup was bland.",
        "The soup was not good.",
    ]
    row = lx.Corpus(texts).aspects().iloc[0]
    assert row["negative_words"] == "bland, not good"
    assert sorted(row["negative_quotes"]) == sorted(["The soup was cold and bland.", *texts[1:]])
    assert (row["positive_words"], row["positive_quotes"], row["score"]) == ("", [], -1)


def test_own_aspects_and_words():
    texts = ["Shipping was terrible.", "The couriers were rude.", "The price is sick."]
    own = {"delivery": ["ship*", "courier"], "price": "price", "size": ["size"]}
    assert verdicts(texts, own, words={"sick": 1}) == {"delivery": (2, 2, 0), "price": (1, 0, 1)}
    with pytest.raises(lx.LexloomError, match="by="):
        verdicts(texts, "shop")


def test_groups_and_periods():
    days = pd.to_datetime(["2024-01-05", "2024-01-20", "2024-02-01"])
    corpus = lx.Corpus(["Great food.", "The food was awful.", "Great food."], meta={"day": days})
    table = corpus.aspects(by="day", period="month")
    assert table.astype({"day": str}).iloc[:, :5].to_numpy().tolist() == [
        ["2024-01", "food", 2, 1, 1],
        ["2024-02", "food", 1, 0, 1],
    ]


@pytest.mark.parametrize("texts", [[], [""], ["Oh!", "\n\n"], ["It is a table."]])
def test_little_to_find(texts):
    table = lx.Corpus(texts).aspects()
    assert list(table) == list(lx.Corpus("Great food.").aspects())
    assert not table[["negative", "positive"]].to_numpy().any()


def test_real_reviews(data):
    texts = pd.read_parquet(data / "sentiment" / "cebab" / "dev.parquet")["text"]
    table = lx.Corpus(texts).aspects(top=5).set_index("aspect")
    assert {"food", "service", "ambiance"} < set(table.index)
    assert "slow" in table.loc["service", "negative_words"]
