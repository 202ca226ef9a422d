import pytest

import lexloom as lx


def tokens(text):
    return lx.Corpus(text).tokenize()


def test_words_keeps_words_numbers_urls_and_emoji():
    kept = tokens("Wow! $5 © http://a.org ❤ 😀 _ # ½ → ™").words()
    assert kept.to_lists() == [["Wow", "5", "http://a.org", "❤", "😀", "½"]]


@pytest.mark.parametrize(
    ("tests", "expected"),
    [
        ({"words": ["The", "x"]}, "The"),
        ({"words": "café"}, "café"),
        ({"pattern": r"\d+"}, "300"),
        ({"pattern": r"^\d"}, "2nd 300"),
        ({"pattern": "he$"}, "The the"),
        ({"min_length": 4}, "café किताब"),
        ({"max_length": 3, "alphabetic": True}, "The the"),
        ({"alphabetic": False}, "2nd 300"),
    ],
)
def test_drop_is_the_complement_of_keep(tests, expected):
    words = ["The", "the", "2nd", "300", "café", "किताब"]
    assert tokens(" ".join(words)).keep(**tests).to_lists() == [expected.split()]
    assert tokens(" ".join(words)).drop(**tests).to_lists() == [
        [w for w in words if w not in expected.split()]
    ]


def test_words_to_drop_ignore_case_once_tokens_are_lower_case():
    assert tokens("Paris paris x").lower().drop(["Paris"]).to_lists() == [["x"]]


def test_a_selection_needs_a_test():
    with pytest.raises(ValueError, match="needs words or a test"):
        tokens("a").drop()


def test_offsets_index_the_text_as_it_is():
    text = "😀 re\u0301sume\u0301 \ud800x"
    table = lx.Corpus(["é", text], names=["a", "b"]).tokenize().words().to_pandas()
    assert table.to_numpy().tolist()[1:] == [
        ["b", "😀", 0, 1],
        ["b", "résumé", 2, 10],
        ["b", "x", 12, 13],
    ]


def test_ready_tokens_are_never_split():
    ready = lx.Tokens.from_lists([["New York", "don't"], None, iter(["a.b c"])])
    assert ready.to_lists() == list(ready) == [["New York", "don't"], [], ["a.b c"]]
    assert ready.to_pandas().token.tolist() == ["New York", "don't", "a.b c"]
    matrix = ready.lower().count()
    assert matrix.transform([["NEW YORK"]]).to_pandas().loc[0, "new york"] == 1
    assert matrix.transform(ready).to_pandas().equals(matrix.to_pandas())
    for raw in ("new york", ["new york"], lx.Corpus("new york")):
        with pytest.raises(TypeError, match=r"lists? of"):
            matrix.transform(raw)


@pytest.mark.parametrize("lists", ["abc", ["abc"], [[1]], 5])
def test_ready_tokens_must_be_lists_of_str(lists):
    with pytest.raises(lx.LexloomError):
        lx.Tokens.from_lists(lists)


def test_a_ten_megabyte_word():
    word = "é" * 5_000_000
    assert lx.Corpus(f"a {word.upper()} {word}").count().to_pandas().to_dict("list") == {
        "a": [1],
        word: [2],
    }


@pytest.mark.parametrize("words", ["red fox", "red, fox", "red,fox"])
def test_several_words_in_one_str_are_pointed_out(words):
    tokens = lx.Corpus("red fox 1,000").tokenize()
    for verb in (tokens.keep, tokens.drop, lambda words: tokens.drop_stopwords(extra=words)):
        with pytest.warns(lx.LexloomWarning, match=r"give a list: \['red', 'fox'\]"):
            verb(words)
    assert tokens.ngrams(2).keep("red fox").to_lists() == [["red fox"]]
    assert tokens.drop("2,000").drop(",").to_lists() == [["red", "fox", "1,000"]]
    assert lx.Tokens.from_lists([[words, "ox"]]).drop(words).to_lists() == [["ox"]]


@pytest.mark.parametrize("cut", [{"style": "wordpunct"}, {"pattern": r"\w+"}])
def test_the_ends_of_contractions_are_stop_words_where_they_are_cut_off(cut):
    tokens = lx.Corpus("We'll say it's John's").tokenize(**cut).words()
    assert tokens.drop_stopwords().to_lists() == [["say", "John"]]
    assert tokens.drop_stopwords(keep=["ll"]).to_lists() == [["ll", "say", "John"]]
    letters = lx.Corpus(["vitamin D, size 'M', we’d say x'", "d"]).tokenize(**cut).words()
    assert letters.drop_stopwords().tag().to_lists() == letters.drop_stopwords().to_lists()
    assert letters.drop_stopwords().to_lists() == [["vitamin", "D", "size", "M", "say", "x"], ["d"]]


def test_stop_words_go_alike_before_and_after_tagging():
    tokens = lx.Corpus("We'll say John's dog can't, won't and cannot").tokenize().words()
    expected = [["say", "John", "dog", "n't", "n't", "not"]]
    assert tokens.drop_stopwords().tag().to_lists() == expected
    assert tokens.tag().drop_stopwords().to_lists() == expected
