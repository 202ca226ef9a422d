import numpy as np
import pytest
from scipy.stats import chi2_contingency

import lexloom as lx


def test_g2_equals_scipys_and_weights_change_nothing():
    counts = lx.sample().count(min_docs=2)
    subject = counts.meta["subject"].iloc[0]
    table = counts.keyness("subject", subject)
    size, total = counts.lengths[counts.meta["subject"] == subject].sum(), counts.lengths.sum()
    for row in table.iloc[::20].itertuples():
        cells = [[row.target, size - row.target], [row.reference, total - size - row.reference]]
        assert abs(row.g2) == pytest.approx(chi2_contingency(cells, False, "log-likelihood")[0])
        ratio = (max(row.target, 0.5) / size) / (max(row.reference, 0.5) / (total - size))
        assert row.log_ratio == pytest.approx(np.log2(ratio))
        assert (row.g2 > 0) == (row.target / size > row.reference / (total - size))
    assert table.g2.is_monotonic_decreasing
    assert counts.tfidf().keyness("subject", subject).equals(table)
    every = counts.keyness("subject", top=3)
    assert len(every) == 18
    assert every[every.subject == subject].term.tolist() == table.term[:3].tolist()


def test_a_word_of_every_document_does_not_lead():
    counts = lx.Corpus(["the " * 30 + "fox", "the " + "hen " * 30]).count()
    assert counts.keyness(["a", "b"], "a").term.tolist() == ["fox", "the", "hen"]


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
