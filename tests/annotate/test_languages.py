"""Each text's language, a corpus's, and the refusal of English rules for another."""

import unicodedata
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import lexloom as lx
from lexloom.annotate.detector import shipped_detector
from lexloom.language.codes import NAMES, language_code
from lexloom.language.stoplists import has_stopwords

SENTENCES = {
    "de": "Das Essen war leider kalt, und wir mussten eine Stunde warten.",
    "en": "The food was cold, and we had to wait for an hour.",
    "es": "La comida estaba fría y tuvimos que esperar una hora.",
    "fr": "Le repas était froid et nous avons dû attendre une heure.",
    "ru": "Еда была холодной, и нам пришлось ждать целый час.",
    "uk": "Їжа була холодною, і нам довелося чекати цілу годину.",
    "zh": "菜都凉了，我们还等了一个小时。",
    "ja": "料理は冷たくて、一時間も待たされました。",
    "ko": "음식이 차가웠고 한 시간이나 기다려야 했습니다.",
    "th": "อาหารเย็นชืดและเราต้องรอเป็นชั่วโมง",
    "vi": "Thức ăn bị nguội và chúng tôi phải đợi cả tiếng đồng hồ.",
}
GERMAN, ENGLISH = [SENTENCES["de"]] * 6, lx.sample().to_list()


def told(texts):
    return lx.Corpus(texts).languages()


@pytest.mark.parametrize(
    "spell", [str, str.upper, str.lower, lambda text: unicodedata.normalize("NFD", text)]
)
def test_sentences(spell):
    table = told(list(map(spell, SENTENCES.values())))
    assert table["language"].tolist() == list(SENTENCES)
    assert table["language_confidence"].between(0.8, 1).all()


def test_links_handles_numbers_and_emoji_are_no_evidence():
    noise = (
        " https://example.com/the/best/of/the/news @thebestfriend jo@thehouse.org 1,234 XR4410 😀"
    )
    assert told([text + noise for text in SENTENCES.values()]).equals(
        told(list(SENTENCES.values()))
    )
    assert (
        told([noise, "", None, "ok", "?!", "xkcd qwrt zzzzj vbnmq", "ᏣᎳᎩ ᎦᏬᏂᎯᏍᏗ"])
        .isna()
        .all(axis=None)
    )
    assert told([]).shape == (0, 2)


def test_a_brand_does_not_make_chinese_english():
    assert told("iPhone 13 Pro很好用，推荐购买")["language"][0] == "zh"


@given(st.lists(st.text(max_size=60) | st.sampled_from(list(SENTENCES.values())), max_size=5))
def test_a_text_is_told_alone(texts):
    each = [told([text]) for text in texts] or [told([])]
    assert told(texts).equals(pd.concat(each, ignore_index=True))


def test_it_streams(tmp_path, tiny_blocks):
    lx.Corpus(list(SENTENCES.values()) * 3).export(tmp_path / "a.csv")
    scan = lx.scan(tmp_path / "a.csv", text="text", batch_bytes=300)
    assert scan.languages().equals(scan.collect().languages())
    kept = scan.measure("language").filter("language == 'en'")
    assert kept.tokenize().stem().collect().to_lists()[0][:2] == ["the", "food"]


def test_every_code_is_a_language_and_the_manual_lists_what_each_has():
    codes, page = shipped_detector().codes, Path(__file__).parents[2] / "docs" / "languages.md"
    assert set(map(language_code, codes)) <= set(NAMES)
    for listed in (codes, [it for it in codes if has_stopwords(language_code(it))]):
        assert f"`{' '.join(listed)}`" in page.read_text("utf-8")


def test_accuracy_and_calibration_on_other_text(data):
    table = pd.read_parquet(data / "langid_test" / "word_pairs.parquet")
    found = told(table.text).assign(truth=table.lang).dropna()
    is_right = found.language == found.truth
    assert is_right.mean() > 0.85
    assert abs(is_right.mean() - found.language_confidence.mean()) < 0.03


def test_auto(tmp_path):
    lx.Corpus(GERMAN).export(path := tmp_path / "a.csv")
    for made in (
        lx.Corpus(GERMAN, language="auto"),
        lx.read(path, text="text", language="auto"),
        lx.scan(path, text="text", language="AUTO"),
    ):
        assert made.language == "de"
    lists = lx.Tokens.from_lists(map(str.split, GERMAN), language="auto")
    assert "und" not in lists.drop_stopwords().to_lists()[0]
    assert [lx.Corpus(it, language="auto").language for it in ([], ["ok"], ENGLISH)] == ["en"] * 3


@pytest.mark.parametrize("language", ["de", "zh", "th"])
@pytest.mark.parametrize(
    "end", [" Sent from my iPhone", " https://example.it/the-item", " IT-Support"]
)
def test_a_signature_or_a_link_makes_no_corpus_english(language, end):
    texts = [SENTENCES[language] + end] * 20
    assert lx.Corpus(texts, language="auto").language == language
    with pytest.raises(ValueError, match="would take them for English"):
        lx.Corpus(texts).sentiment()


def test_what_comes_of_a_scan_or_of_concat_is_still_checked(tmp_path):
    lx.Corpus(GERMAN, meta={"stars": [1] * 6}).export(tmp_path / "a.csv")
    scan = lx.scan(tmp_path / "a.csv", text="text")
    joined = lx.concat([lx.Corpus(GERMAN), lx.Corpus("hi", language="en")])
    for corpus in (scan.collect(), next(scan.batches()), scan.filter("stars == 1"), joined):
        for verb in (corpus.sentiment, corpus.summaries):
            with pytest.raises(ValueError, match="German"):
                verb()


def test_languages_that_take_turns_are_a_mix():
    with pytest.warns(lx.LexloomWarning, match="several languages"):
        lx.Corpus(([SENTENCES["de"], SENTENCES["en"]] * 400)[:799], language="auto")


def test_a_mix_is_told_with_its_shares_and_the_way_out():
    with pytest.warns(lx.LexloomWarning, match="English 75%, German 25%.*filter.*'en'"):
        assert lx.Corpus(ENGLISH[:18] + GERMAN, language="auto").language == "en"


USES = {
    "stop list": lambda corpus: corpus.tokenize().drop_stopwords(),
    "stems": lambda corpus: corpus.clean().sentences().tokenize().lower().stem(),
    "tags": lambda corpus: corpus.tokenize().tag(),
    "lemmas": lambda corpus: corpus.tokenize().lemmatize(),
    "entities": lambda corpus: corpus.entities(),
    "sentiment": lambda corpus: corpus.sentiment(),
    "measure": lambda corpus: corpus.measure("sentiment"),
    "vectors": lambda corpus: lx.Vectors.pretrained().embed(corpus),
}
IN_MEMORY = {
    "index": lx.Index,
    "topics": lambda corpus: corpus.topics(1),
    "keyphrases": lx.Corpus.keyphrases,
    "summaries": lx.Corpus.summaries,
}


@pytest.mark.parametrize("name", USES | IN_MEMORY)
def test_english_rules_refuse_german_unless_it_is_said_to_be_english(name, tmp_path):
    use = (USES | IN_MEMORY)[name]
    lx.Corpus(GERMAN).save(tmp_path / "a.lexloom")
    lx.Corpus(GERMAN).export(tmp_path / "a.csv")
    scans = [lx.scan(tmp_path / "a.csv", text="text")] * (name in USES)
    for corpus in (lx.Corpus(lx.Corpus(GERMAN)), lx.load(tmp_path / "a.lexloom"), *scans):
        with pytest.raises(ValueError, match="German"):
            use(corpus)
    assert use(lx.Corpus(GERMAN, language="en")) is not None


def test_plain_texts_and_lists_are_refused_too_and_auto_does_without_the_vectors():
    with pytest.raises(ValueError, match="Chinese"):
        lx.Vectors.pretrained().embed([SENTENCES["zh"]] * 9)
    with pytest.raises(ValueError, match="German"):
        lx.Tokens.from_lists(map(str.split, GERMAN)).stem()
    assert "vectors" not in lx.train(GERMAN + [SENTENCES["fr"]] * 6, [0] * 6 + [1] * 6).recipes


@pytest.mark.parametrize(
    "texts",
    [
        ENGLISH + GERMAN,
        GERMAN[:1],
        ["word " * 2000] * 3,
        ["gut", "sehr gut", "danke", "ja"] * 50,
        ["Maria Garcia", "Wei Zhang", "Ahmed Khan", "Anna Kowalski", "Luca Rossi"] * 20,
        [
            " ".join(
                map("".join, np.random.default_rng(n).choice(list("abcdefghiklmnoprstu"), (12, 6)))
            )
            for n in range(30)
        ],
        ["Stocks rally after Fed cuts rates", "Battery died after two weeks"] * 20,
    ],
)
def test_a_few_foreign_or_very_short_texts_are_not_refused(texts):
    assert len(lx.Corpus(texts).tokenize().drop_stopwords().stem()) == len(texts)
