import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import lexloom as lx
from lexloom.annotate import tagged_stream

PIECES = ["New York ", "new-york ", "isn't ", "Big. ", "cafe\u0301 ", "\n\n", "is ", "big city "]
texts = st.lists(st.lists(st.sampled_from(PIECES), max_size=8).map("".join), min_size=1, max_size=5)


def joined(tokens):
    return tokens.join_phrases(["new york", "big city"]).join_phrases(["new_york is"])


@pytest.fixture
def taggings(monkeypatch):
    calls, tag_ids = [], tagged_stream.tag_ids
    monkeypatch.setattr(tagged_stream, "tag_ids", lambda *it: calls.append(1) or tag_ids(*it))
    return calls


def test_the_tagger_runs_once(taggings, tmp_path):
    tagged = lx.Corpus(["\n\nNew York isn't big. It is.", "Go to New York."]).tokenize().tag()
    assert tagged.to_pandas().sentence.tolist() == [0] * 6 + [1] * 3 + [0] * 5
    assert tagged.to_pandas().start.tolist()[:4] == [2, 6, 11, 13]
    assert tagged.kwic("n't").left.tolist() == ["New York is"]
    tagged.save(tmp_path / "tagged.lexloom")
    loaded = joined(lx.load(tmp_path / "tagged.lexloom").lemmatize()).filter([False, True])
    assert loaded.to_pandas().iloc[2].tolist() == [1, "new_york", 6, 14, 0, "NNP"]
    assert len(taggings) == 1


@pytest.mark.parametrize("style", ["unicode", "treebank"])
@settings(max_examples=40)
@given(texts, st.data())
def test_they_follow_picks_and_joins_whenever_they_were_made(tmp_path, style, documents, data):
    mask = data.draw(st.lists(st.booleans(), min_size=len(documents), max_size=len(documents)))
    corpus = lx.Corpus(documents)
    expected = corpus.filter(mask).tokenize(style)
    expected.to_pandas()  # Every step now carries the spans along.
    expected = joined(expected.tag()).to_pandas()
    early, late = corpus.tokenize(style).tag(), joined(corpus.tokenize(style).tag())
    early.to_pandas()
    late.save(tmp_path / "late.lexloom")
    for tokens in (joined(early), late, lx.load(tmp_path / "late.lexloom")):
        pd.testing.assert_frame_equal(tokens.filter(mask).to_pandas(), expected)
    for row in expected.itertuples():
        sentences = lx.sent_tokenize(corpus[row.document])
        assert corpus[row.document][row.start : row.end].split()[0] in sentences[row.sentence]
