import ftfy
import pytest

import lexloom as lx

RIGHT = ["café", "it’s 5 €", "Привет, мир", "日本語です", "voilà le travail", "so good 😀"]


def garbled(text, encoding):
    return "".join(bytes([it]).decode(encoding, "ignore") or chr(it) for it in text.encode())


@pytest.mark.parametrize("encoding", ["latin-1", "cp1252"])
def test_it_is_mended(encoding):
    texts = [f"Déjà vu\n{garbled(text, encoding)}" for text in RIGHT]
    assert lx.Corpus(texts).clean(mojibake=True).to_list() == [f"Déjà vu\n{it}" for it in RIGHT]


@pytest.mark.parametrize("encoding", ["cp1250", "cp1251", "cp1253", "cp1257", "cp437", "macroman"])
def test_no_text_that_ftfy_would_mend_is_passed_over(encoding):
    texts = [garbled(text, encoding) for text in RIGHT]
    mended = lx.Corpus(texts).clean(mojibake=True, spaces=False).to_list()
    assert mended == [ftfy.fix_encoding(text) for text in texts] != texts


def test_all_else_stays():
    texts = [*RIGHT, "", "SÃO PAULO", "“ﬁne” &amp; ＵＳＢ"]
    assert lx.Corpus(texts).clean(mojibake=True).to_list() == texts
