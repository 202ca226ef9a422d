import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

import lexloom as lx

TALK = "Recorded in May.\nANN: Ready?\n  Say so.\nBO:\nANN: Good.\n"
SPEAKER = r"^(?P<speaker>[A-Z]+):"
ARTICLE = r"^Article \d+"


def bundles(count):
    return lx.Corpus(
        "".join(f"Article {n}\nStory {b} {n} starts. Story {b} {n} ends.\n" for n in range(20))
        for b in range(count)
    )


def test_pieces_groups_and_sources():
    corpus = lx.Corpus([TALK, "No one spoke.", " "], names=list("abc"), meta={"day": [1, 2, 3]})
    turns = corpus.segment(SPEAKER, keep_match=False)
    assert turns.to_list() == [
        "Recorded in May.",
        "Ready?\n  Say so.",
        "",
        "Good.",
        "No one spoke.",
    ]
    assert turns.meta.fillna({"speaker": "-"}).to_dict("list") == {
        "document": list("aaaab"),
        "day": [1, 1, 1, 1, 2],
        "speaker": ["-", "ANN", "BO", "ANN", "-"],
    }
    assert corpus.segment(SPEAKER).to_list()[1:3] == ["ANN: Ready?\n  Say so.", "BO:"]
    assert corpus.segment(re.compile("^bo:", re.IGNORECASE))[1] == "BO:\nANN: Good."


@pytest.mark.filterwarnings("ignore:The pattern")
@given(st.lists(st.text("ab \né")), st.sampled_from(["a", "^", "(?=b)", "(?P<x>a)?b", "\n\n"]))
def test_nothing_is_lost(texts, pattern):
    pieces = lx.Corpus(texts).segment(pattern)
    assert "".join("".join(pieces).split()) == "".join("".join(texts).split())


def test_mistakes_are_named():
    with pytest.warns(UserWarning, match="matches in no text"):
        assert lx.Corpus(["a", "b"]).segment("x").to_list() == ["a", "b"]
    with pytest.raises(ValueError, match="not a valid regular expression"):
        lx.Corpus("a").segment("(")
    with pytest.raises(ValueError, match='has a column "speaker"'):
        lx.Corpus(TALK, meta={"speaker": ["x"]}).segment(SPEAKER)


@pytest.mark.parametrize("count", [1, 2])
def test_a_split_takes_articles_for_texts_of_their_own(count):
    articles = bundles(count).segment(ARTICLE, keep_match=False)
    assert len(articles.split(0.2)[1]) == 4 * count
    train, test = articles.sentences().split(0.2)
    assert len(test) == 8 * count
    assert not set(train.meta["document"]) & set(test.meta["document"])


def test_a_scan_gives_the_same(tmp_path):
    lx.Corpus(["Nothing here."] * 9 + [TALK] * 9).export(tmp_path / "talks.csv")
    whole = lx.read(tmp_path / "talks.csv", text="text").segment(SPEAKER)
    scan = lx.scan(tmp_path / "talks.csv", text="text", batch_bytes=60).segment(SPEAKER)
    assert scan.collect().to_pandas().equals(whole.to_pandas())
    assert len(scan.filter("speaker == 'ANN'")) == 18
    assert len(scan.head(11).collect()) == 11
