import pytest

import lexloom as lx


@pytest.mark.parametrize(
    ("text", "phrases"),
    [
        (
            "The old dog's big bone fell on the kitchen floor.",
            "The old dog's big bone|the kitchen floor",
        ),
        ("She is a very good doctor.", "She|a very good doctor"),
        ("Jane Austen wrote six novels and some letters.", "Jane Austen|six novels|some letters"),
        ("The battery life of my phone is awful.", "The battery life|my phone"),
        ("It was a well-known problem.", "It|a well-known problem"),
        ("Run quickly!", ""),
    ],
)
def test_phrases(text, phrases):
    assert "|".join(lx.Corpus(text).noun_phrases()["text"]) == phrases


def test_types_heads_and_places():
    tokens = lx.Corpus(["", "He didn't like Ann's red car in Paris."]).tokenize()
    table = tokens.noun_phrases()
    assert table[["type", "head"]].to_numpy().tolist() == [
        ["pronoun", "He"],
        ["noun", "car"],
        ["name", "Paris"],
    ]
    assert tokens[1][slice(*table.loc[1, ["token_start", "token_end"]])] == ["Ann's", "red", "car"]
