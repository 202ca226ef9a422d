import unicodedata

import pytest
import regex
from hypothesis import given, settings
from hypothesis import strategies as st

import lexloom as lx
from lexloom.language.folding import fold_word
from lexloom.segment.styles import STYLES, style_pattern

# Tokens are separated by spaces.
UNICODE = [
    ("We don’t know", "We don’t know"),
    ("well…maybe", "well … maybe"),
    ("See https://example.org/a?b=1 now", "See https://example.org/a?b=1 now"),
    ("(at www.example.org/x_(y)).", "( at www.example.org/x_(y) ) ."),
    ("Go to HTTP://example.org/茶, ok?", "Go to HTTP://example.org/茶 , ok ?"),
    ("请看https://example.org了解", "请 看 https://example.org 了 解"),
    ("<first.last+x@mail.my-site.org>.", "< first.last+x@mail.my-site.org > ."),
    ("go 👩🏽‍🚀🇰🇪 ❤️", "go 👩🏽‍🚀 🇰🇪 ❤"),
    ("3.14, 1,000.5 and 2nd", "3.14 , 1,000.5 and 2nd"),
    ("well-known U.S.A. rock'n'roll 'tis", "well - known U.S.A . rock'n'roll ' tis"),
    ("_so_ snake_case __init__", "_ so _ snake_case _ _ init _ _"),
    ("Subject:Re", "Subject : Re"),
    ("किताब अच्छी है।", "किताब अच्छी है ।"),
    ("น้ำ ที่นี่ ไป", "น้ำ ที่ นี่ ไป"),
    ("我喜欢喝茶。", "我 喜 欢 喝 茶 。"),
    ("コーヒーを飲む", "コーヒー を 飲 む"),
    ("한국어를 배워요", "한국어를 배워요"),
    ('צה"ל שָׁלוֹם', 'צה"ל שָׁלוֹם'),
    ("می\u200cخواهم", "می\u200cخواهم"),
    ("\ufeffone\u200e two \u200bthree\xa0four", "one two three four"),
    ("bonjour\u202f!", "bonjour !"),
]

OTHER_STYLES = [
    ("treebank", 'a "big" dog', 'a " big " dog'),
    (
        "treebank",
        "They’ll say I can't've; John's dogs' GONNA",
        "They ’ll say I ca n't 've ; John 's dogs ' GON NA",
    ),
    (
        "treebank",
        "Mr. J. Fox paid $1,000.50 at 3:30 in the U.S. So did I.",
        "Mr. J. Fox paid $ 1,000.50 at 3:30 in the U.S. So did I .",
    ),
    (
        "treebank",
        "well-known--and/or... (yes.) We sat. no.",
        "well-known -- and/or ... ( yes . ) We sat . no .",
    ),
    (
        "treebank",
        "See https://example.org/it's, a@b.org.",
        "See https://example.org/it's , a@b.org .",
    ),
    ("treebank", "我喜欢。किताब। 👩🏽‍🚀!", "我 喜 欢 。 किताब । 👩🏽‍🚀 !"),
    ("wordpunct", "isn’t it?! किताब_1 ❤️", "isn ’ t it ?! किताब_1 ❤"),
    ("tweet", "LMAO #killing it, luv :D :-) <3 @raju", "LMAO #killing it , luv :D :-) <3 @raju"),
    (
        "tweet",
        "don’t re-use #किताब a#b 3:30 Re:Done (1:2)...",
        "don’t re-use #किताब a # b 3:30 Re : Done ( 1:2 ) ...",
    ),
    ("whitespace", " a,\xa0b!\n\nc ", "a, b! c"),
]

TRICKY = "aWhtps:/w.@-_'’,1 \n\r\u0301\u200d\u00ad😀🇰ก\u0e40א\"茶ア()!#<3;Dnl+&\u200b"
texts = st.text(TRICKY, max_size=60) | st.text(max_size=30)


def tokens(text, style="unicode"):
    return lx.Corpus([text]).tokenize(style).to_lists()[0]


@pytest.mark.parametrize(("text", "expected"), UNICODE)
def test_unicode(text, expected):
    assert tokens(text) == unicodedata.normalize("NFC", expected).split(" ")


@pytest.mark.parametrize("style", ["unicode", "wordpunct", "tweet", "whitespace"])
@settings(max_examples=200)
@given(text=texts, language=st.sampled_from(["en", "it"]))
def test_the_automaton_equals_a_backtracking_engine(tiny_blocks, style, text, language):
    text = f"www.{text} http://{text}"
    found = regex.finditer(f"(?V1){style_pattern(style, language)}", text)
    expected = [match.span() for match in found if match.lastgroup != "blank_line"]
    table = lx.Corpus([text], language=language).tokenize(style).to_pandas()
    assert list(zip(table.start, table.end, strict=True)) == expected
    assert table.token.tolist() == [fold_word(text[a:b]) for a, b in expected]


@pytest.mark.parametrize("style", STYLES)
@given(text=texts)
def test_no_visible_character_is_lost(style, text):
    def visible(characters):
        plain = unicodedata.normalize("NFKD", characters).replace("\u2010", "-")
        return sorted(regex.sub(r"[\s\x1c-\x1f\p{Cf}\p{DI}\u0640]", "", plain))

    assert visible("".join(tokens(text, style))) == visible(text)


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize(
    "unit",
    [
        "a-",
        "1.2.3.",
        "a.1.",
        "a@",
        "a@b-",
        "_",
        "a_",
        "!",
        "http://(",
        "www.a!",
        "\n ",
        "\u00ad",
        "a'",
        "#",
        "1,a",
    ],
)
def test_repeats_are_not_quadratic(style, unit):
    """A quadratic scan of these would take hours."""
    text = "http://a" + unit * (400_000 // len(unit))
    for variant in (text, text[8:]):
        assert "".join(tokens(variant, style)).replace("\xad", "") == regex.sub(
            r"[\s\xad]", "", variant
        )


@pytest.mark.parametrize(("style", "text", "expected"), OTHER_STYLES)
def test_other_styles(style, text, expected):
    assert tokens(text, style) == expected.split(" ")


@pytest.mark.parametrize("style", STYLES)
@given(text=st.text("an't sI.", max_size=20))
def test_both_apostrophes_are_treated_alike(style, text):
    assert tokens(text.replace("'", "’"), style) == [
        t.replace("'", "’") for t in tokens(text, style)
    ]


@given(st.lists(st.sampled_from([*TRICKY, "n't", "’s", "e\u0301", "cannot", "Mr."])).map("".join))
def test_treebank_tokens_are_slices_by_either_route(tiny_blocks, text):
    table = lx.Corpus(text).tokenize("treebank").to_pandas()
    slices = [fold_word(text[a:b]) for a, b in zip(table.start, table.end, strict=True)]
    assert slices == table.token.tolist() == lx.word_tokenize(text)


@pytest.mark.parametrize("style", ["unicode", "treebank", "tweet"])
@pytest.mark.parametrize(
    ("language", "expected"),
    [
        ("fr", "L'¦eau d’¦eau jusqu'¦ici qu'¦aujourd'hui quelqu'un presqu'île"),
        ("it", "dell'¦acqua l'¦11 vent'¦anni c'¦è l'¦FBI O'Neill"),
        ("ca", "l'¦aigua d’¦hora col·legi"),
        ("en", "l'eau O'Neill"),
    ],
)
def test_elided_words_are_tokens(style, language, expected):
    found = lx.Corpus(expected.replace("¦", ""), language=language).tokenize(style)
    assert found.to_lists() == [expected.replace("¦", " ").split()]


@pytest.mark.parametrize(
    ("language", "text"),
    [("fr", "L'eau d’eau eau"), ("it", "dell'acqua l’acqua acqua"), ("ca", "l'oli d’oli oli")],
)
def test_stop_lists_drop_them_and_phrases_find_them(language, text):
    tokens, (first, _, word) = lx.Corpus(text, language=language).tokenize(), text.split()
    assert tokens.drop_stopwords().to_lists() == [[word] * 3]
    assert tokens.kwic(first).keyword.tolist() == [first]
    assert tokens.to_pandas().end.tolist()[1] == len(first)


def test_emoticons_are_words():
    assert lx.Corpus("ok :) !").tokenize("tweet").words().to_lists() == [["ok", ":)"]]


def test_words_agree_with_unicode_boundaries_on_real_text(posts):
    text = " ".join(posts.text_clean[:300]).replace(":", " ").replace("@", " ").replace("_", " ")
    text = regex.sub(
        r"(?<!\p{L})'|'(?=[aeiouAEIOU])", " ", text
    )  # Where `regex` tailors the rules.
    expected = [piece for piece in regex.split(r"(?wV1)\b", text) if regex.search(r"\w", piece)]
    assert lx.Corpus(text).tokenize().words().to_lists() == [expected]
