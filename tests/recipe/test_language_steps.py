from itertools import permutations

import pytest
from hypothesis import given
from hypothesis import strategies as st

import lexloom as lx
from lexloom.annotate import tagger
from lexloom.language import stems

TEXT = "Mr. Fox was willing, but they'll say it isn’t ready.\n\nThe geese can't fly"


def tokens(text=TEXT, style="unicode", **options):
    return lx.Corpus(text, **options).tokenize(style)


def chain(start, verbs):
    for verb in verbs:
        start = getattr(start, verb)()
    return start


@pytest.mark.parametrize("style", ["unicode", "treebank"])
@pytest.mark.parametrize(
    "verbs", [("words", "lower", "lemmatize"), ("words", "stem", "tag"), ("stem", "lemmatize")]
)
def test_the_order_of_verbs_does_not_matter(style, verbs):
    first, *others = (
        chain(tokens(style=style), order).to_pandas() for order in permutations(verbs)
    )
    assert all(first.equals(other) for other in others)


def test_tags_come_from_the_whole_sentence():
    whole, part = tokens().tag().to_pandas(), tokens().words().drop_stopwords().tag().to_pandas()
    assert part.tag.tolist() == whole.set_index("start").tag[part.start].tolist()
    assert "they" not in part.token.tolist()
    assert "'ll" not in part.token.tolist()


def test_the_table_has_sentences_tags_and_the_offsets_of_pieces():
    table = lx.Corpus(["", "Go. Now.", "Zoé can’t.\n\nRun"]).tokenize().words().tag().to_pandas()
    assert list(table) == ["document", "token", "start", "end", "sentence", "tag"]
    assert table.sentence.tolist() == [0, 1, 0, 0, 0, 1]
    assert table.iloc[3:5].to_numpy().tolist() == [
        [2, "ca", 4, 6, 0, "MD"],
        [2, "n’t", 6, 9, 0, "RB"],
    ]


@pytest.mark.parametrize(
    "options", [{}, {"style": "treebank"}, {"pattern": r"\w+"}, {"pattern": r"(\w)\w*\1?"}]
)
@given(
    st.lists(
        st.lists(st.sampled_from(["They", "can", "don't", "fish", "saw.", "é!", "\n\n"])).map(
            " ".join
        ),
        max_size=4,
    )
)
def test_a_corpus_is_tagged_as_its_sentences_are(tiny_blocks, options, texts):
    tagged = lx.Corpus(texts).tokenize(**options).tag()
    for _, sentence in tagged.to_pandas().groupby(["document", "sentence"]):
        assert [tag for _, tag in lx.pos_tag(sentence.token)] == sentence.tag.tolist()
    assert list(map(len, tagged.tags())) == list(map(len, tagged.to_lists()))


@pytest.mark.parametrize(
    ("verbs", "expected"),
    [
        (("stem", "drop_stopwords"), "mr fox will say isn't readi gees can't fli"),
        (("tag", "drop_stopwords"), "Mr Fox willing say n’t ready geese n't fly"),
        (("lemmatize", "lower", "drop_stopwords"), "mr fox willing say not ready goose not fly"),
    ],
)
def test_stop_words_match_the_original_or_the_lemma(verbs, expected):
    assert chain(tokens().words(), verbs).to_lists() == [expected.split()]


def test_a_listed_contraction_takes_all_its_pieces_and_a_kept_word_stays():
    assert tokens("it isn't ready").tag().drop_stopwords("nltk").to_lists() == [["ready"]]
    assert tokens("it was").lemmatize().drop_stopwords(keep="was").to_lists() == [["be"]]


def test_stop_words_lose_their_accents_with_the_text():
    corpus = lx.Corpus("für Bäume", language="de").clean(accents=True)
    assert corpus.tokenize().drop_stopwords().to_lists() == [["Baume"]]


def test_choosing_by_tag():
    text = "The old dog chased two cats."
    assert tokens(text).keep(tag="noun").to_lists() == [["dog", "cats"]]
    assert tokens(text).words().drop(tag=["noun", "DT"]).to_lists() == [["old", "chased", "two"]]
    with pytest.raises(ValueError, match='Did you mean "noun"'):
        tokens(text).keep(tag="nouns")


def test_ready_tokens_are_tagged_but_not_split():
    ready = lx.Tokens.from_lists([["Dogs", "don't", "bark"], []]).lemmatize()
    assert (ready.to_lists()[0][0], list(map(len, ready.tags()))) == ("dog", [3, 0])


def test_other_languages():
    german = tokens("Die Häuser waren alt", language="de")
    assert german.lemmatize().to_lists()[0][1:3] == ["Haus", "sein"]
    assert german.stem().to_lists()[0][1] == "haus"
    for call, message in [
        (german.tag, "Only English"),
        (lambda: german.stem("porter"), "for English"),
    ]:
        with pytest.raises(ValueError, match=message):
            call()
    for verb in ("stem", "lemmatize"):
        with pytest.raises(ValueError, match=r"no (stemmer|lemmas) for Chinese"):
            chain(tokens("茶", language="zh"), [verb])


@pytest.mark.parametrize("verb", ["tag", "stem", "lemmatize"])
def test_not_after_ngrams(verb):
    with pytest.raises(ValueError, match=rf"{verb}\(\) works on single words"):
        chain(tokens().tag().ngrams(2), [verb])


def test_tags_need_tagging():
    with pytest.raises(ValueError, match=r"Call tag\(\) first"):
        tokens().tags()


def test_saved_recipes_replay_and_notice_changed_answers(tmp_path, monkeypatch):
    path, corpus = (
        tmp_path / "saved",
        lx.Corpus(["The <b>geese</b> were flying", "Cats"]).clean(html=True),
    )
    prepared = corpus.tokenize().lemmatize().stem()
    prepared.filter([True, False]).save(path)
    assert lx.load(path).tags() == prepared.tags()[:1]
    prepared.count().save(path)
    assert lx.load(path).transform("A <i>goose</i> flies").matrix.sum() == 2
    for module in (stems, tagger):
        with monkeypatch.context() as patch:
            patch.setattr(module, "fingerprint", lambda *name: "another")
            with pytest.warns(lx.LexloomWarning, match="gave other answers"):
                lx.load(path)


def test_a_cleaned_corpus_is_not_cleaned_again():
    corpus = lx.Corpus(["&lt;b&gt;bold&lt;/b&gt;"]).clean(html=True)
    assert corpus.count().transform(corpus).to_pandas().equals(corpus.count().to_pandas())


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"words": ["be", "film"]}, "Ann 's do not bad"),
        ({"extra": ["film"]}, "Ann not bad"),
        ({"words": ["don't", "be"], "keep": ["do"]}, "Ann 's film do bad"),
    ],
)
def test_stop_words_go_alike_before_and_after_lemmas(options, expected, tmp_path):
    words = lx.Corpus("Ann's films were, don't, bad").tokenize().words()
    words.drop_stopwords(**options).save(tmp_path / "tokens")
    for before in (words.drop_stopwords(**options), lx.load(tmp_path / "tokens")):
        assert before.lemmatize().to_lists() == [expected.split()]
    assert words.lemmatize().drop_stopwords(**options).to_lists() == [expected.split()]


def test_earlier_stop_lists_match_lemmas_in_other_languages():
    words = lx.Corpus("Bäume Häuser Katzen", language="de").tokenize()
    stopped = words.drop_stopwords(["Baum"]).drop_stopwords(["Haus"])
    assert stopped.lemmatize().to_lists() == [["Katze"]]
