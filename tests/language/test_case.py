import unicodedata

from hypothesis import given
from hypothesis import strategies as st

import lexloom as lx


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
