import numpy as np
import pandas as pd

import lexloom as lx
from lexloom.report.contrasts import key_terms, leaders, shifts


def test_long_documents_in_random_groups_have_no_key_terms():
    """Each has its own rates for the same words, as speeches do."""
    rng = np.random.default_rng(0)
    words = np.array([f"w{number}" for number in range(100)])
    texts = [" ".join(words.repeat(rng.gamma(1, 10, 100).astype(int))) for _ in range(24)]
    groups = np.arange(24) % 4
    assert key_terms(lx.Corpus(texts).count(), groups).terms == {}
    planted = [
        text + " owl" * 60 * (group == 2)
        for text, group in zip(texts, groups.tolist(), strict=True)
    ]
    assert key_terms(lx.Corpus(planted).count(), groups).terms == {2: ["owl"]}


def test_only_differences_beyond_chance_are_named(reviews):
    meta = reviews.corpus.meta
    noise = np.random.default_rng(0).random(120)
    values = pd.DataFrame(
        {"south": meta["hotel"] == "south", "late": meta["year"] > 2020, "noise": noise}
    )
    assert leaders(reviews, values.astype(float), np.arange(120)) == {"south": ("south", 1)}
    assert shifts(reviews, values.astype(float), np.arange(120)) == {"late": "rose from 0% to 100%"}
