import unicodedata

from hypothesis import given
from hypothesis import strategies as st

import lexloom as lx
from lexloom.language.case import lower_word


@given(st.lists(st.text(max_size=8) | st.text("ΣσAİẞ’", max_size=5)))
def test_lower_is_pythons(words):
    def nfc(word):
        return unicodedata.normalize("NFC", word)

    expected = [nfc(nfc(word).lower().replace("’", "'")) for word in words]
    assert lx.Tokens.from_lists([words]).lower().to_lists() == [expected]


def test_turkish():
    assert lx.Corpus("İzmir IŞIK ILIK", language="tr").count().terms == ["izmir", "ılık", "ışık"]


def test_composed_and_decomposed_are_one_term():
    assert lx.Corpus("résumé re\u0301sume\u0301").count().to_pandas().to_dict("list") == {
        "résumé": [2]
    }


def test_a_large_vocabulary_skips_only_words_that_cannot_change():
    letters = [chr(code) for code in range(0x20000) if not 0xD800 <= code < 0xE000]
    words = [*letters, *(start + letter for start in "E\u1100" for letter in letters)]
    tokens = lx.Tokens.from_lists([words])
    composed = [unicodedata.normalize("NFC", word) for word in words]
    assert tokens.to_lists() == [composed]
    assert tokens.lower().to_lists() == [[lower_word(word, "en") for word in composed]]
