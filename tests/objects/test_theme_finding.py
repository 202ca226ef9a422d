"""Steering, judging and handing over themes."""

from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from scipy.stats import binomtest

import lexloom as lx

CORPUS = lx.sample()
SUBJECTS = CORPUS.meta["subject"]


def counts(corpus):
    return corpus.tokenize().words().lower().drop_stopwords().count()


WAYS = {
    "topics": lambda corpus, *k, **options: counts(corpus).topics(*k, **options),
    "clusters": lambda corpus, *k, **options: counts(corpus).cluster(*k, **options),
    "vectors": lambda corpus, *k, **options: (
        lx.Vectors.pretrained().embed(corpus).cluster(*k, **options)
    ),
    "sentences": lx.Corpus.topics,
    "sentences by words": lambda corpus, *k, **options: corpus.topics(*k, vectors=False, **options),
}
each_way = pytest.mark.parametrize("find", WAYS.values(), ids=WAYS)


@each_way
def test_seeds_steer_and_name_the_first_themes(find):
    themes = find(
        CORPUS, 6, seeds={"food": ["dough", "flour", "oven"], "sky": ["telescope", "moon"]}
    )
    assert themes.labels[:2].tolist() == ["food", "sky"]
    assert SUBJECTS[(themes.assignments == 0).to_numpy(bool, na_value=False)].mode()[0] == "baking"
    assert {"telescope", "moon"} & set(themes.terms.query("rank <= 4").iloc[4:8]["term"])


def test_seeds_go_through_the_recipe_and_are_checked():
    stems = CORPUS.tokenize().words().lower().stem().drop_stopwords().count()
    assert "bake" in stems.topics(3, seeds=[["Baking"]]).labels[0]
    with pytest.warns(lx.LexloomWarning, match="not among the terms: zzz"):
        stems.topics(3, seeds=[["dough", "zzz"]])
    with pytest.raises(ValueError, match="None of these seed words"):
        stems.topics(3, seeds=[["the"]])
    with pytest.raises(ValueError, match="2 seeded themes"):
        stems.topics(1, seeds=["dough", "moon"])


@each_way
def test_merged_and_renamed_themes_last(find, tmp_path):
    themes = find(CORPUS, 6)
    made = themes.rename({4: "four"}).merge(1, "four").merge(0, 5).rename({2: "two"})
    shares = themes.shares()
    assert made.shares().to_dict() == pytest.approx(
        {0: shares[0] + shares[5], 1: shares[1] + shares[4], 2: shares[2], 3: shares[3]}
    )
    assert made.labels[[1, 2]].tolist() == ["four", "two"]
    assert "two" in made.to_pandas().iloc[:, -3].tolist()
    made.save(tmp_path / "t")
    again = lx.load(tmp_path / "t")
    assert again.coherence.equals(made.coherence)
    assert again.transform(CORPUS).labels.equals(made.labels)
    assert np.allclose(again.transform(CORPUS).scores, made.scores, atol=1e-5)
    for wrong, message in (((1, 4), "There is no .* 4"), ((1, 1), "two different")):
        with pytest.raises(ValueError, match=message):
            made.merge(*wrong)
    with pytest.raises(ValueError, match="use merge"):
        made.rename({0: "two"})


@each_way
def test_coherence_is_the_mean_npmi_of_the_top_terms(find):
    themes, texts = find(CORPUS, 6), [set(it) for it in CORPUS.tokenize().words().lower()]

    def npmi(*pair):
        first, second, both = (
            np.mean([it >= set(own) for it in texts]) for own in (pair[:1], pair[1:], pair)
        )
        return np.log(both / first / second) / -np.log(both) if both else -1

    tops = themes.terms.groupby(themes.terms.columns[0])["term"]
    expected = [np.mean([npmi(*pair) for pair in combinations(top, 2)]) for _, top in tops]
    assert themes.coherence.tolist() == pytest.approx(expected)


@pytest.mark.parametrize("planted", [3, 7])
@pytest.mark.parametrize("way", ["topics", "clusters", "sentences by words"])
def test_auto_finds_a_planted_number(way, planted):
    chance = np.random.default_rng(0)
    texts = [
        " ".join(f"t{n % planted}w{it}" for it in chance.integers(0, 15, 8)) for n in range(280)
    ]
    assert len(WAYS[way](lx.Corpus(texts), "auto").labels) == planted


@each_way
def test_quotes_are_distinct_and_say_something(find):
    full = [
        "The {} was late and the box it came in was torn.",
        "I waited two weeks for this {} to come.",
    ]
    full += ["Nobody at the depot could tell me where my {} had gone."]
    texts = [it.format("parcel") for it in full] + ["Parcel", "parcel!", "PARCEL"] * 2
    texts += [full[0].format("parcel").replace("torn", "wet")] + [
        "The soup was salty and cold."
    ] * 9
    themes = find(lx.Corpus(texts), 2, seeds=["parcel"])
    quotes = themes.typical().groupby(themes.assignments.name)["quote"].agg(list)
    assert quotes[1] == ["The soup was salty and cold."]
    assert sum(quote.startswith("The parcel") for quote in quotes[0]) == 1
    assert sum(len(quote) < 10 for quote in quotes[0]) <= 1


def test_a_long_text_is_quoted_by_its_sentence_on_the_theme():
    filler = "We went out and then came home again. " * 9
    texts = [
        f"{filler}{it} {filler}" for it in ["Knead dough with flour.", "Watch the moon rise."] * 3
    ]
    assert set(counts(lx.Corpus(texts)).cluster(2).typical()["quote"]) == {
        "Knead dough with flour.",
        "Watch the moon rise.",
    }


def test_short_texts_are_a_mix_of_their_sentences_and_praise_is_no_theme():
    texts = [
        "The soup was salty. The parcel came late. Love it!",
        "Salty soup.",
        "A late parcel.",
        "Great!",
    ]
    themes = lx.Corpus(texts * 3).topics(2)
    assert themes.scores.iloc[0].between(0.3, 0.7).all()
    assert themes.assignments.isna().tolist()[:4] == [False, False, False, True]
    assert not {"love", "great"} & set(themes.terms["term"])
    assert "topics(k=2)" in repr(lx.Corpus([text * 60 for text in texts]).topics(2).recipe)


def test_shares_with_intervals_show_each_groups_size():
    corpus = lx.Corpus(
        ["red fox", "cold rain", "cold rain"] * 303, meta={"shop": ["a"] * 9 + ["b"] * 900}
    )
    themes = corpus.count().cluster(2)
    table = themes.shares("shop", intervals=True)
    assert list(table) == ["shop", "cluster", "label", "share", "low", "high", "documents"]
    assert table["documents"].tolist() == [9, 9, 900, 900]
    assert tuple(table.loc[0, ["low", "high"]]) == pytest.approx(
        binomtest(6, 9).proportion_ci(method="wilson")
    )
    for ax in (lx.plot.trend(themes, by="shop"), lx.plot.trend(table)):
        assert [it.get_text() for it in ax.child_axes[0].get_yticklabels()] == ["n=9", "n=900"]
        drawn = [[low[0], high[0]] for bars in ax.collections for low, high in bars.get_segments()]
        assert np.allclose(sorted(drawn), sorted(table[["low", "high"]].to_numpy().tolist()))


def test_a_bursty_word_gets_a_wider_band():
    even, bursty = ["war peace " * 5] * 10, ["war " * 10, "peace " * 10] * 5
    corpus = lx.Corpus(even + bursty, meta={"year": [1914] * 10 + [1918] * 10})
    corners = pd.DataFrame(
        lx.plot.trend(corpus, "war", by="year").collections[0].get_paths()[0].vertices
    )
    narrow, wide = corners.groupby(0)[1].agg(np.ptp)
    assert wide > 2 * narrow


@pytest.mark.parametrize("way", ["clusters", "vectors", "sentences", "sentences by words"])
def test_a_seeded_theme_that_is_rare_stays_small(way):
    corpus = lx.Corpus([*CORPUS, "The valet lost our car in the parking lot.", "Parking was hard."])
    assert WAYS[way](corpus, 7, seeds={"cars": ["parking", "valet"]}).shares()[0] < 0.06
