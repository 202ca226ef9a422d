from hypothesis import given
from hypothesis import strategies as st

import lexloom as lx

BEES = [
    "Bees collect nectar from flowers to make honey.",
    "My cousin phoned.",
    "Bees collect nectar from flowers to make honey!",
    "A hive of bees needs a queen, and the queen lays eggs in the hive.",
    "It rained.",
]


def test_central_sentences_in_order_without_repeats():
    assert lx.Corpus(" ".join(BEES)).summaries(2)[0] == f"{BEES[0]} {BEES[3]}"


def test_groups_keep_their_names_and_sentences_stay_apart():
    corpus = lx.Corpus(["soft fabric", "long sleeves", "", "Oh."], meta={"kind": list("aabc")})
    summaries = corpus.summaries(by="kind")
    assert dict(zip(summaries.names, summaries, strict=True)) == {
        "a": "soft fabric\n\nlong sleeves",
        "b": "",
        "c": "Oh.",
    }


@given(
    st.lists(st.lists(st.sampled_from(BEES), max_size=6).map(" ".join), max_size=4),
    st.integers(1, 3),
)
def test_a_summary_depends_on_its_text_alone(texts, count):
    summaries = lx.Corpus(texts).summaries(count).to_list()
    assert summaries == [lx.Corpus([it]).summaries(count)[0] for it in texts]
    for text, own in zip(texts, map(lx.sent_tokenize, summaries), strict=True):
        assert len(set(own)) == len(own) <= count
        assert set(own) <= set(lx.sent_tokenize(text))
