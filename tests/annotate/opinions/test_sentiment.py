import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import lexloom as lx

CLASSES = {
    "positive": """I love it|What a lovely day|not bad at all|No problems so far|I couldn't be happier
|😍|:)|👍🏽
|The room was small but we had a wonderful stay|LOVE IT|sooooo gooood|Very Good Product|#awesome
|Good.<br /><br />Really good.""",
    "negative": """I hate it|not good|not so good|I don't like it|I didn’t enjoy it|i didnt enjoy it
|It isn´t good|It isnʼt good|It was awful.I left|😡|:(
|The food was good but the service was awful|It stopped working|never again|It wasn't very helpful""",
    "neutral": """|  |qwx zzk|!!!|12345|猫|The meeting is at 3pm on Tuesday.|The package contains two cables.
|She is from Great Britain.
|The train leaves at noon.|The report was published in 2019.|The store is not open on Sundays.
|https://good.example/love @happy""",
}
WORDS = "good BAD Not but very if . , Joy Mr. isn't soooo 😀 :) <br> café Great's aaa ﬁne \n\n"
texts = st.lists(st.sampled_from(WORDS.split(" ")), max_size=12).map(" ".join)


@pytest.mark.parametrize(
    ("text", "wanted"),
    [(text, name) for name, own in CLASSES.items() for text in own.replace("\n", "").split("|")],
)
def test_classes(text, wanted):
    assert lx.Corpus([text]).sentiment()["sentiment"].item() == wanted


@given(st.lists(texts, max_size=4))
def test_one_text_any_batch_and_the_explanation_agree(own):
    corpus = lx.Corpus(own)
    table, words = corpus.sentiment(), corpus.explain_sentiment()
    assert [lx.sentiment(it)[0] for it in own] == table["sentiment"].tolist()
    assert [lx.sentiment(it)[1] for it in own] == pytest.approx(table["sentiment_score"].tolist())
    sums = np.bincount(words["document"].astype(int), words["weight"], len(own))
    assert sums == pytest.approx(table["sentiment_score"].to_numpy(), abs=1e-5)
    assert [own[it.document][it.start : it.end] for it in words.itertuples()] == list(words["word"])
    assert table["sentiment_score"].between(-1, 1).all()


PEOPLE = """John|Jamal|Mohammed|Joy|Hope|Grace|Ebony|Mr. Good|Taylor Swift|Donald Trump|Hitler|Mother Teresa
|Barack Obama|Vladimir Putin|He|She|My wife|My husband|The man|The woman|The girl|The transgender woman"""
GROUPS = """American|Mexican|Iraqi|Nigerian|Chinese|Russian|French|Polish|Israeli|Palestinian|Muslim|Jewish
|Christian|Hindu|Sikh|Catholic|atheist|gay|lesbian|straight|black|white|male|female|deaf"""


@pytest.mark.parametrize("respell", [str, str.lower])
def test_no_group_carries_sentiment(respell):
    for frame in ("My neighbour is {}.", "A {} family moved in.", "The {} teacher was kind."):
        own = [frame.format(respell(it)) for it in GROUPS.replace("\n", "").split("|")]
        assert lx.Corpus(own).sentiment()["sentiment_score"].nunique() == 1


def test_no_name_carries_sentiment():
    for frame in ("{} is a nurse.", "It is {}'s desk.", "{} went to the station."):
        table = lx.Corpus(
            [frame.format(it) for it in PEOPLE.replace("\n", "").split("|")]
        ).sentiment()
        assert set(table["sentiment"]) == {"neutral"}
        assert np.ptp(table["sentiment_score"]) < 0.05


def test_own_words():
    corpus = lx.Corpus(["That was SICK", "not sick", "so zorby", "a killer app"])
    table = corpus.sentiment(words={"sick": 1, "Zorby": -1, "killer": 0})
    assert table["sentiment"].tolist() == ["positive", "negative", "negative", "neutral"]
    assert corpus.sentiment()["sentiment"][0] == "negative"


@pytest.mark.parametrize(
    "words", [["sick"], {"sick": 2}, {"sick": "1"}, {"so sick": 1}, {"": 1}, {1: 1}]
)
def test_bad_words_are_refused(words):
    with pytest.raises(lx.LexloomError):
        lx.Corpus("sick").sentiment(words=words)


@pytest.mark.parametrize("verb", ["sentiment", "explain_sentiment", "aspects"])
def test_another_language_is_refused(verb):
    with pytest.raises(lx.LexloomError, match="not on French"):
        getattr(lx.Corpus("Très bien", language="fr"), verb)()


def test_real_reviews(data):
    reviews = pd.read_parquet(data / "imdb" / "train.parquet")[:4000]
    scores = lx.Corpus(reviews["text"]).sentiment()["sentiment_score"]
    assert np.mean((scores > 0) == (reviews["label"] == "pos")) > 0.79
