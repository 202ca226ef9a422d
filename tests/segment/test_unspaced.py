import pickle

import pytest
from hypothesis import given
from hypothesis import strategies as st
from icu4py.breakers import WordBreaker

import lexloom as lx
from lexloom.recipe.token_steps import Tokenize

TEXTS = {
    "zh": "他毕业于北京的一所大学",
    "ja": "東京の大学でコンピューターを勉強した",
    "th": "ภาษาไทยง่ายมาก",
}
PIECES = [
    *TEXTS.values(),
    "𠮷野家",
    "iPhone",
    " ",
    "13",
    "。",
    "😀",
    "\n\n",
    "か\u3099",
    "www.a.cn ",
    "\u200b",
]


@pytest.mark.parametrize("language", TEXTS)
@pytest.mark.parametrize("style", ["unicode", "treebank", "wordpunct", "tweet"])
def test_words_are_icus_and_the_rest_is_cut_as_ever(language, style):
    rest = " iPhone 13 😀 don't"
    found = lx.Corpus(TEXTS[language] + rest, language=language).tokenize(style).to_lists()[0]
    plain = lx.Corpus(rest, language="de").tokenize(style).to_lists()[0]
    assert found == [*WordBreaker(TEXTS[language], language), *plain]


@given(st.lists(st.lists(st.sampled_from(PIECES), max_size=8).map("".join), max_size=4))
def test_offsets_are_exact_and_a_text_is_cut_alone(texts):
    tokens = lx.Corpus(texts, language="ja").tokenize()
    assert tokens.to_lists() == [
        lx.Corpus(it, language="ja").tokenize().to_lists()[0] for it in texts
    ]
    for row in tokens.to_pandas().itertuples():
        typed = texts[row.document][row.start : row.end]
        assert typed.replace("か\u3099", "が").replace("\u200b", "") == row.token


def test_very_and_i_stand_alone_in_chinese():
    tokens = lx.Corpus("服务很好。我在北京，我们很多人", language="zh").tokenize()
    assert tokens.lookup({"good": ["好"], "i": ["我"], "we": ["我们"]}).iloc[0].tolist() == [
        1,
        1,
        1,
    ]
    assert tokens.kwic("北京")["start"].tolist() == [7]


def test_many_blocks_give_the_same(monkeypatch):
    corpus = lx.Corpus(["。".join(TEXTS.values())] * 9, language="zh")
    expected = corpus.tokenize().to_pandas()
    monkeypatch.setattr("lexloom.segment.unspaced.BLOCK", 20)
    assert corpus.tokenize().to_pandas().equals(expected)


def test_words_go_through_stop_lists_recipes_and_search():
    corpus = lx.Corpus([TEXTS["zh"], "我们去过东京都"], language="zh")
    words = corpus.tokenize().drop_stopwords()
    assert words.to_lists()[0][:2] == ["毕业", "北京"]
    assert words.kwic("北京")["start"].tolist() == [4]
    counts = pickle.loads(pickle.dumps(words.count()))
    assert counts.transform("北京的大学").to_pandas().loc[0, ["北京", "大学"]].tolist() == [1, 1]
    assert lx.Index(corpus).search("京都").document[0] == 1


def test_an_older_recipe_cuts_characters_and_another_icu_is_told(tmp_path, monkeypatch):
    old = lx._restore(1, {"type": "Tokenize", "language": "zh"})
    assert old == Tokenize(language="zh", is_literal=True)
    assert lx.Corpus("北京", language="zh")._tokenized(old).to_lists() == [["北", "京"]]
    lx.Corpus("北京", language="zh").count().save(tmp_path / "a")
    monkeypatch.setattr("icu4py.icu_version", "99.1")
    with pytest.warns(lx.LexloomWarning, match="now it is ICU 99"):
        lx.load(tmp_path / "a")
