from statistics import median_low

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import chi2_contingency

import lexloom as lx

lone_groups = pytest.mark.filterwarnings("ignore:Each of these groups is one document")
group = st.lists(st.lists(st.sampled_from("aaabbcde"), min_size=1), min_size=1, max_size=5)


def g2(target, size, reference, other_size):
    if (lead := target * other_size - reference * size) == 0:
        return 0
    cells = [[target, size - target], [reference, other_size - reference]]
    return np.sign(lead) * chi2_contingency(cells, False, "log-likelihood")[0]


def plain(documents, term):
    return sum(words.count(term) for words in documents)


def capped(documents, term):
    rate = median_low(words.count(term) / len(words) for words in documents)
    return sum(min(words.count(term), max(round(rate * len(words)), 1)) for words in documents)


@lone_groups
@given(group, group)
def test_against_plain_python(ours, theirs):
    counts = lx.Tokens.from_lists([*ours, *theirs, []]).count()
    table = counts.keyness([0] * len(ours) + [1] * len(theirs) + [0], 0)

    def score(count, term):
        sides = ((count(s, term), sum(count(s, t) for t in "abcde")) for s in (ours, theirs))
        return g2(*next(sides), *next(sides))

    for row in table.itertuples():
        expected = score(capped, row.term)
        side = ours if expected > 0 else theirs
        having = sum(row.term in words for words in side)
        if capped(side, row.term) > having:
            expected = np.median([0, expected, score(plain, row.term)])
        assert row.g2 == pytest.approx(0 if having == 1 < len(side) else expected, abs=1e-9)
        assert (row.target, row.reference) == (plain(ours, row.term), plain(theirs, row.term))
        assert row.documents == sum(row.term in words for words in ours)


def test_all_groups_are_listed_as_each_alone_and_weights_change_nothing():
    counts = lx.sample().count(min_docs=2)
    subject = counts.meta["subject"].iloc[0]
    table = counts.keyness("subject", subject)
    size, total = counts.lengths[counts.meta["subject"] == subject].sum(), counts.lengths.sum()
    ratios = (table.target.clip(0.5) / size) / (table.reference.clip(0.5) / (total - size))
    assert np.allclose(table.log_ratio, np.log2(ratios))
    assert table.g2.is_monotonic_decreasing
    assert counts.tfidf().keyness("subject", subject).equals(table)
    every = counts.keyness("subject", top=3)
    assert len(every) == 18
    assert every[every.subject == subject].term.tolist() == table.term[:3].tolist()


@pytest.mark.parametrize("times", [10, 10_000])
def test_what_one_document_repeats_is_not_key(times):
    texts = ["slow food", "slow staff", "slow " + "salsa " * times, "good food", "good staff"]
    counts, stars = lx.Corpus(texts).count(), [1, 1, 1, 5, 5]
    table = counts.keyness(stars, top=10)
    assert table[["term", "documents"]].to_numpy().tolist() == [["slow", 3], ["good", 2]]
    assert counts.keyness(stars, 1).set_index("term").g2["salsa"] == 0


def test_long_documents_do_not_make_common_words_key():
    sentences = [f"the {word} and the {word}s" for word in ("fox", "hen", "owl", "elk")] * 25
    counts = lx.Corpus([" ".join(sentences)] * 3 + sentences).count()
    assert counts.keyness(["long"] * 3 + ["short"] * 100, "long", top=5).empty


def test_a_group_of_one_document_is_named():
    counts = lx.Corpus(["whale whale sea", "fox", "fox sea"]).count()
    with pytest.warns(lx.LexloomWarning, match="one document.*: moby.$"):
        assert counts.keyness(["moby", "b", "b"], top=1).term.tolist() == ["fox", "whale"]
    assert counts.keyness(["moby", "b", "b"], "b").term[0] == "fox"


@lone_groups
def test_a_word_of_every_document_does_not_lead():
    counts = lx.Corpus(["the " * 30 + "fox", "the " + "hen " * 30]).count()
    assert counts.keyness(["a", "b"], "a").term.tolist() == ["fox", "the", "hen"]


@lone_groups
def test_targets(shop):
    counts = shop.count()
    assert counts.keyness("stars", 5).equals(counts.keyness("stars", "5"))
    assert counts.keyness(["town", "stars"], ("x", 5)).term[0] == "great"
    for by, target, message in (
        ("stars", 4, "no group 4"),
        ("stars", 3, "no words"),
        ([1] * 4, 1, "two groups"),
    ):
        with pytest.raises(ValueError, match=message):
            counts.keyness(by, target)


REVIEWS = ["The salsa was hot. " * 10, "Good food here.", "Good staff too.", "Good wine."]
REVIEWS += ["Bad food. Bad day.", "Bad staff.", "Bad wine."]


def test_the_pieces_of_a_text_count_as_that_text():
    reviews = lx.Corpus(REVIEWS, meta={"g": list("aaaabbb")})
    for pieces in (reviews.sentences(), reviews.chunks(2)):
        assert pieces.count().keyness("g").equals(reviews.count().keyness("g"))
        assert pieces.count().keyness("g", "a", top=4)["term"].tolist() == ["good"]


def test_a_group_of_one_text_is_counted_by_its_pieces():
    pieces = lx.Corpus(REVIEWS, meta={"g": list("abbbbbb")}).sentences()
    unrelated = lx.Corpus(pieces.to_list(), meta=pieces.meta[["g"]])
    found = pieces.count().keyness("g", "a")
    assert found.equals(unrelated.count().keyness("g", "a"))
    assert found["documents"][0] == 10
