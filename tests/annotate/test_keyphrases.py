import pytest
from hypothesis import given
from hypothesis import strategies as st

import lexloom as lx

TEXT = """Solar panels on dairy farms. Many dairy farms now put a solar
panel on each barn, and sell low-cost electricity to the national grid. It is a good idea."""


def test_a_lone_text():
    table = lx.Corpus(TEXT).keyphrases(4)
    assert set(table["phrase"]) == {
        "Solar panels",
        "dairy farms",
        "low-cost electricity",
        "national grid",
    }
    assert table["rank"].tolist() == [1, 2, 3, 4]
    assert table["score"].is_monotonic_decreasing


@pytest.mark.parametrize(
    ("text", "phrases"),
    [
        (
            "Fast delivery\nGreat price\nFriendly staff",
            {"Fast delivery", "Great price", "Friendly staff"},
        ),
        ("They sell COVID-19 vaccines.", {"COVID-19 vaccines"}),
        ("They sell state-of-the-art systems.", {"state-of-the-art systems"}),
    ],
)
def test_where_phrases_end(text, phrases):
    assert set(lx.Corpus(text).keyphrases()["phrase"]) == phrases


def test_what_all_documents_say_ranks_lower():
    texts = [f"The hotel room had {it}." for it in ["a broken lamp", "fleas", "a view"] * 9]
    text = "The hotel room had a marble bath. We liked the hotel room."
    assert lx.Corpus(text).keyphrases(1)["phrase"].tolist() == ["hotel room"]
    assert lx.Corpus([text, *texts]).keyphrases(1)["phrase"][0] == "marble bath"


def test_another_language_goes_by_its_stop_words():
    text = "Die erneuerbare Energie ist wichtig, und die erneuerbare Energie ist billig."
    assert lx.Corpus(text, language="de").keyphrases(1)["phrase"].item() == "erneuerbare Energie"


@pytest.mark.parametrize("language", ["en", "sw"])
@given(
    st.lists(
        st.lists(
            st.sampled_from(["red ", "fox", "-", " ", "the ", ". ", "\n\n", "7"]), max_size=12
        ).map("".join),
        max_size=4,
    )
)
def test_phrases_are_distinct_parts_of_their_texts(language, texts):
    table = lx.Corpus(texts, language=language).keyphrases(3)
    assert all(
        "".join(it.phrase.split()) in "".join(texts[it.document].split())
        for it in table.itertuples()
    )
    assert not table.duplicated(["document", "phrase"]).any()
