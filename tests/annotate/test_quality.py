import re
from collections import Counter

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import lexloom as lx

PROSE = " ".join(lx.sample().to_list()[:4])
WORDS = list(dict.fromkeys(re.findall("[a-z]{4,}", " ".join(lx.sample()))))
LINES = lx.sample().sentences().to_list()


@pytest.mark.parametrize(
    ("rule", "text"),
    [
        ("ok", PROSE),
        ("min_words", ""),
        ("min_word_length", PROSE + " a" * 300),
        ("max_word_length", PROSE + " " + "x" * 3000),
        ("max_hashes", PROSE + " #tag" * 40),
        ("max_ellipses", PROSE.replace(" ", "... ", 40)),
        ("max_bullet_lines", "\r\n".join(f"  • {it}" for it in LINES[:12])),
        ("max_ellipsis_lines", "\n".join(f"{it[:-1]}… " for it in LINES[:8])),
        ("min_alphabetic_words", PROSE + " 1234 ===" * 40),
        ("min_stop_words", " ".join(it for it in WORDS[:90] if it not in ("that", "have", "with"))),
        ("max_repeated_paragraphs", PROSE + "\r\n\r\nShare" * 3),
        ("max_repeated_lines", PROSE + "\nShare" * 3),
        ("max_top_2grams", PROSE + " cheap watches" * 20),
        ("max_repeated_5grams", f"{PROSE} {PROSE}"),
    ],
    ids=lambda value: value[:24],
)
def test_the_first_rule_that_fails(rule, text):
    assert lx.Corpus([text]).quality()["quality"][0] == rule


def test_limits_change_on_a_table_and_on_a_measure():
    corpus = lx.Corpus([PROSE, "The end of it all."])
    assert corpus.quality(min_words=None, min_word_length=2, max_words=9)["quality"].tolist() == [
        "max_words",
        "ok",
    ]
    measured = corpus.measure(quality={"min_words": 1000})
    assert set(measured.meta["quality"]) == {"min_words"}
    assert repr(measured.recipe) == "measure(quality={'min_words': 1000.0})"
    with pytest.raises(TypeError, match="min_words"):
        corpus.quality(min_word=3)


def test_the_limits_for_posts_pass_chat_and_still_refuse_junk(tmp_path):
    verdicts = {
        "Great game tonight... #win #proud": "ok",
        "I know, I know! It is so bad": "ok",
        "Yup": "min_words",
        "buy now buy now buy now": "max_top_2grams",
        "4711 0815 2024 win": "min_alphabetic_words",
    }
    corpus, expected = lx.Corpus(list(verdicts)), list(verdicts.values())
    corpus.export(path := tmp_path / "posts.jsonl")
    for texts in (corpus, lx.scan(path, "text")):
        assert texts.quality(posts=True)["quality"].tolist() == expected
        assert texts.measure(quality={"posts": True}).meta["quality"].tolist() == expected
    assert set(corpus.quality(posts=True, min_words=9)["quality"]) == {"min_words"}


@given(st.lists(st.lists(st.sampled_from(["a ", "bé ", "ccc ", "\n", "\n\n"])).map("".join)))
def test_repetition_as_in_plain_python(texts):
    table = lx.Corpus(texts).quality()
    for text, row in zip(texts, table.to_dict("records"), strict=True):
        words, lines = text.split(), [it.strip() for it in text.split("\n") if it.strip()]
        assert row["repeated_lines"] * len(lines) == pytest.approx(len(lines) - len(set(lines)))
        size = sum(map(len, map(str.lstrip, text.split("\n")))) + text[:-1].count("\n")
        for order in range(2, 11):
            runs = [tuple(words[it : it + order]) for it in range(len(words) - order + 1)]
            found, done = 0, 0
            if order < 5:
                for run, count in Counter(runs).most_common(1):
                    found = len(" ".join(run)) * count * (count > 1)
            for place, run in enumerate(runs if order >= 5 else ()):
                if place >= done and runs.index(run) < place:
                    found, done = found + len("".join(run)), place + order
            name = f"{'top' if order < 5 else 'repeated'}_{order}grams"
            assert row[name] == pytest.approx(found / max(size, 1))


def test_news_passes_in_every_language(data):
    table = pd.read_parquet(data / "langid" / "dev.parquet").query("source == 'flores'")
    pages = table.groupby(["lang", table.groupby("lang").cumcount() // 17])["text"].agg(" ".join)
    verdicts = lx.Corpus(pages).quality().set_axis(pages.index)
    passing = (verdicts["quality"] == "ok")[verdicts["words"] >= 50].groupby("lang").mean()
    assert len(passing) > 80
    assert passing[passing < 0.8].to_dict() == {}


@pytest.mark.parametrize("corpus", ["imdb/test", "wikipedia_en/articles"])
def test_it_agrees_with_datatrove_but_for_punctuation(data, corpus):
    pytest.importorskip("spacy")
    filters = pytest.importorskip("datatrove.pipeline.filters")
    from datatrove.data import Document

    texts = lx.read(data / f"{corpus}.parquet", text="text").sample(150).to_list()
    rules = (
        filters.GopherQualityFilter(max_non_alpha_words_ratio=None),
        filters.GopherRepetitionFilter(),
    )
    theirs = [all(rule.filter(Document(text, "")) is True for rule in rules) for text in texts]
    ours = lx.Corpus(texts).quality(min_alphabetic_words=None)["quality"] == "ok"
    assert not all(theirs)
    assert (ours == theirs).mean() >= 0.98
