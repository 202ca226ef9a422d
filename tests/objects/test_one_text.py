import pytest

import lexloom as lx


@pytest.mark.parametrize(
    ("word", "pos", "lemma"),
    [
        ("scarves", None, "scarf"),
        ("was", None, "be"),
        ("us", None, "us"),
        ("loving", "v", "love"),
        ("had", "verb", "have"),
        ("are", "v", "be"),
        ("does", "v", "do"),
        ("bring", "v", "bring"),
        ("need", "v", "need"),
        ("leaves", "n", "leaf"),
        ("leaves", "VBZ", "leave"),
        ("bus", "n", "bus"),
        ("better", "a", "good"),
        ("clever", "a", "clever"),
        ("honest", "a", "honest"),
        ("", "n", ""),
    ],
)
def test_lemmatize(word, pos, lemma):
    assert lx.lemmatize(word, pos=pos) == lemma


def test_nltks_language_names():
    assert lx.sent_tokenize("Am 3. Mai. Ja.", "german") == ["Am 3. Mai.", "Ja."]
    assert lx.word_tokenize("Hi.", language="english") == ["Hi", "."]
    assert lx.stem("Häuser", language="german") == "haus"


def test_nothing_gives_nothing():
    assert lx.sent_tokenize("") == lx.word_tokenize(" \n\n") == lx.pos_tag([]) == []


@pytest.mark.parametrize(
    "call",
    [
        lambda: lx.word_tokenize(["a"]),
        lambda: lx.sent_tokenize(None),
        lambda: lx.pos_tag("a sentence"),
        lambda: lx.stem(["a"]),
        lambda: lx.stem("a", "lancaster"),
        lambda: lx.lemmatize("a", "x"),
    ],
)
def test_misuse_is_explained(call):
    with pytest.raises(lx.LexloomError):
        call()


@pytest.mark.parametrize("function", [lx.stem, lx.lemmatize])
def test_a_sentence_in_place_of_a_word_is_pointed_out(function):
    with pytest.warns(lx.LexloomWarning, match="whole text for one word"):
        function("the dogs were running")
    assert function("hot dogs") == "hot dog"
