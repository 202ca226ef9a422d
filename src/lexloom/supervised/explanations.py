"""Reading a linear model's weights as the effects of terms.

A block's weights are its columns by the outputs. A `contrast` has a factor for each output,
and an effect is what a term adds to the outputs times those.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from lexloom.core.compute.arrays import Array
from lexloom.core.text.inputs import Texts
from lexloom.core.text.phrases import spelled
from lexloom.objects.comparable import Comparable
from lexloom.objects.replay import replay
from lexloom.recipe.blocks import Block
from lexloom.recipe.encoding import Encode
from lexloom.recipe.token_steps import CharNgrams

Weighted = Iterable[tuple[Block, Array]]
"""Blocks, each with its weights."""

_SPARE = 20  # Times more terms than asked for are taken from each block, since blocks share terms.


def explanation(
    text: Texts, features: Sequence[Any], blocks: Weighted, contrast: Array, k: int
) -> pd.DataFrame:
    """List the `k` terms of one text with the highest effects, and the `k` with the lowest."""
    effects = Counter[str]()
    for (block, weights), own in zip(blocks, features, strict=True):
        if block.count is None:
            effects.update(_vector_effects(text, block, weights @ contrast / block.spread))
            continue
        rows = block.rows(own)
        terms = spelled(block.count.terms).take(rows.columns.astype(np.int64)).to_list()
        found = dict(zip(terms, rows.values * (weights[rows.columns] @ contrast), strict=True))
        step = block.steps[-2]
        if isinstance(step, CharNgrams) and not isinstance(text, Comparable):
            found = _by_word(found, step, replay(block.steps[:-2], text)[0].to_lists()[0])
        effects.update(found)
    by_term = pd.Series(effects, dtype=float).sort_index()
    ranked = by_term.sort_values(ascending=False, kind="stable")
    shown = pd.concat([ranked[ranked > 0].head(k), ranked[ranked < 0].tail(k)])
    side = np.where(shown > 0, "for", "against")
    return pd.DataFrame({"term": shown.index, "effect": shown.to_numpy(), "side": side})


def strongest_terms(blocks: Weighted, contrast: Array, k: int) -> pd.Series:
    """Give the terms with the highest effect times ln(1 + documents), which demotes flukes."""
    found = []
    for block, weights in blocks:
        assert block.count
        scores = (weights @ contrast.astype(np.float32)) * np.log1p(block.count.frequency)
        scores *= block.weighting.idf_values if block.weighting else 1
        best = np.argpartition(-scores, min(_SPARE * k, len(scores) - 1))[: _SPARE * k]
        found.append(pd.Series(scores[best], spelled(block.count.terms.take(best)).to_list()))
    summed = pd.concat(found).groupby(level=0).sum()
    return summed[summed > 0].nlargest(k)


def _vector_effects(text: Texts, block: Block, direction: Array) -> dict[str, float]:
    """Score each word, since a dimension means nothing to a reader."""
    *steps, encode = block.steps
    assert isinstance(encode, Encode)
    words, effects = encode.effects(replay(steps, text)[0], direction)
    if block.centre is not None and encode.takes == "tokens" and len(words):
        effects = effects - block.centre @ direction / len(words)  # So they add up to the whole.
    return pd.Series(effects).groupby(np.array(words, object)).sum().to_dict()  # type: ignore[return-value]


def _by_word(effects: dict[str, float], step: CharNgrams, words: list[str]) -> dict[str, float]:
    """Share the effect of each run of characters among the words that have it."""
    times = Counter(words)
    runs = {word: step.runs_in(word) for word in times}
    totals = Counter[str]()
    for word, own in runs.items():
        for run in own:
            totals[run] += times[word]
    return {
        word: times[word] * sum(effects.get(run, 0) / totals[run] for run in own)
        for word, own in runs.items()
    }
