import pytest
from hypothesis import given
from hypothesis import strategies as st

import lexloom as lx
from lexloom.core.text.strings import Strings
from lexloom.language.folding import fold, fold_word

FOLDED = {
    "Kranken\xadversicherung": "Krankenversicherung",
    "Kranken\u200bversicherung": "Krankenversicherung",
    "Auf\u200clage": "Auflage",
    "no\u2060body\u200d": "nobody",
    "cafe\xad\u0301": "café",
    "ﬁnal": "final",
    "Ĳssel": "IJssel",
    "ＵＳＢ３．１": "USB3.1",
    "ｶﾞｽ": "ガス",
    "𝐛𝐨𝐥𝐝": "bold",
    "𝑡ℎ𝑒": "the",
    "ﻣﺮﺣﺒﺎ": "مرحبا",
    "مرحـــبا": "مرحبا",
    "کتاب\u200c": "کتاب",
    "⼈": "人",
    "葛\U000e0100": "葛",
    "\xb5g": "\u03bcg",
    "❤\ufe0f": "❤",
}
SCOTLAND = "🏴\U000e0067\U000e0062\U000e0073\U000e0063\U000e0074\U000e007f"
KEPT = [
    *["x²", "H₂O", "½", "™", "№", "①", "Ⅳ", "1º", "ℝ", "5ℓ", "㎏", "，", "…", "ﷺ", "ß", "œuf"],
    *["می\u200cخواهم", "क्\u200dष", "ශ්\u200dරී", "അവന്\u200d", "ᠭᠠᠵᠠᠷ\u180eᠠ"],
    *["👩🏽\u200d🚀", "🏳\ufe0f\u200d🌈", "1\ufe0f\u20e3", "©\ufe0f", SCOTLAND],
]


@pytest.mark.parametrize(("typed", "plain"), FOLDED.items())
def test_a_token_is_the_plain_word_and_its_offsets_are_the_texts(typed, plain):
    table = lx.Corpus(f"é {typed} b").tokenize().to_pandas()
    assert table.iloc[1].tolist() == [0, plain, 2, 2 + len(typed)]


@pytest.mark.parametrize("token", KEPT)
def test_what_means_something_stays(token):
    assert fold_word(token) == token


@given(st.text("".join([*FOLDED, *KEPT]), min_size=1, max_size=6) | st.text(min_size=1))
def test_no_token_vanishes(token):
    assert fold_word(token)


def test_a_large_vocabulary_is_folded_alike():
    words = [f"a{chr(code)}b" for code in range(0x80, 0x20000) if not 0xD800 <= code < 0xE000]
    assert fold(Strings.from_list(words)).to_list() == list(map(fold_word, words))


def test_the_users_words_are_folded_too():
    for tokens in (lx.Corpus("a final ❤").tokenize(pattern=it) for it in (None, r"\S+")):
        assert tokens.keep(["ﬁnal", "❤\ufe0f"]).to_lists() == [["final", "❤"]]
        assert tokens.drop_stopwords(["ﬁnal"]).to_lists() == [["a", "❤"]]
        assert tokens.kwic("ﬁn*").keyword.tolist() == ["final"]


def test_pieces_of_folded_tokens_have_their_offsets():
    text = "I ｄｏｎ’ｔ can\xadnot ﬁn's"
    table = lx.Corpus(text).tokenize().tag().to_pandas()
    assert table.token.tolist() == ["I", "do", "n’t", "can", "not", "fin", "'s"]
    slices = [text[start:end] for start, end in zip(table.start, table.end, strict=True)]
    assert slices == ["I", "ｄｏ", "ｎ’ｔ", "can\xad", "not", "ﬁn", "'s"]


def test_ready_tokens_stay_as_they_are():
    assert lx.Tokens.from_lists([["ﬁnal"]]).to_lists() == [["ﬁnal"]]


def test_users_words_are_folded_like_the_tokens():
    tokens = lx.Corpus("5 µg ﬁnal dose").tokenize()
    assert "µg" in tokens.word2vec(min_count=1, dimensions=2)
    assert tokens.count(vocabulary=["µg", "ﬁnal"]).matrix.toarray().tolist() == [[1, 1]]
    assert (lx.stem("ﬁnally"), lx.lemmatize("oﬃces")) == ("final", "office")


def test_no_token_is_folded_away():
    assert all(lx.Corpus("ـ.都").tokenize("treebank").to_lists()[0])


def test_users_lists_reach_elided_words():
    tokens = lx.Corpus("d'abord c’est l‘eau qu'il", language="fr").tokenize()
    dropped = tokens.drop_stopwords(["d'abord", "c'est", "l"])
    assert dropped.to_lists() == [["eau", "qu'", "il"]]
    assert tokens.keep(["d'abord", "l'eau"]).to_lists() == [["abord", "eau"]]
    assert tokens.drop_stopwords(keep=["c'est"]).to_lists() == [["abord", "c’", "est", "eau"]]


def test_an_elided_word_is_spared_when_its_lemma_is_a_stop_word():
    tokens, spared = lx.Corpus("c'est l'eau", language="fr").tokenize(), ["c'est"]
    expected = [["ce", "être", "eau"]]
    assert tokens.lemmatize().drop_stopwords(keep=spared).to_lists() == expected
    assert tokens.drop_stopwords(keep=spared).lemmatize().to_lists() == expected
