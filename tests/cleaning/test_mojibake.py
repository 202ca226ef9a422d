import pytest

import lexloom as lx

RIGHT = ["café", "it’s 5 €", "Привет, мир", "日本語です", "voilà le travail", "so good 😀"]


@pytest.mark.parametrize("encoding", ["latin-1", "cp1252", "macroman"])
def test_it_is_mended(encoding):
    def garbled(text):
        return "".join(bytes([it]).decode(encoding, "ignore") or chr(it) for it in text.encode())

    texts = [f"Déjà vu\n{garbled(text)}" for text in RIGHT]
    assert lx.Corpus(texts).clean(mojibake=True).to_list() == [f"Déjà vu\n{it}" for it in RIGHT]


def test_all_else_stays():
    texts = [*RIGHT, "", "SÃO PAULO", "“ﬁne” &amp; ＵＳＢ"]
    assert lx.Corpus(texts).clean(mojibake=True).to_list() == texts
