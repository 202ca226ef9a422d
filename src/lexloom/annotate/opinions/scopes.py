"""Which words of a sentence speak of each noun, and what they come to."""

from typing import NamedTuple

import numpy as np

from lexloom.annotate.syntax.clauses import SUBJECTS
from lexloom.annotate.syntax.trees import NONE, Trees, in_blocks
from lexloom.core.compute.arrays import Array
from lexloom.core.text.stream import Stream

_OWN_OPINION = 0.9
"""Modifiers that weigh this much settle the matter, unless their noun is a subject."""
_TOKEN_BITS = 40


class Verdicts(NamedTuple):
    """For each mention."""

    totals: Array
    words: Array
    """The token that says most on the side of its total, or `NONE`."""


def _scopes(trees: Trees) -> Array:
    """Give each token's clause, the noun that it helps to modify, and the subject that it is."""
    has_own = trees.has(trees.related(f"{SUBJECTS} obj cop")) | trees.tagged("NN NNS NNP")
    is_noun_list = trees.tagged("NN NNS NNP") & ~trees.has(trees.related(f"{SUBJECTS} cop"))
    is_noun_list &= ~trees.has(trees.related("cc") & trees.saying("but"))
    starts = trees.related("root advcl ccomp parataxis acl:relcl advcl:relcl list")
    starts |= trees.related("conj") & has_own & ~is_noun_list
    starts[NONE] = True
    is_modifier = trees.related("amod acl:relcl")
    tops = trees.climbed(~(starts | is_modifier))
    # "The fit and the colour of the dress" are all subjects.
    outer = trees.climbed(trees.related("conj nmod compound") & ~starts)
    columns = (
        trees.climbed(~starts),
        np.where(is_modifier[tops], trees.heads[tops], NONE),
        np.where(trees.related(SUBJECTS)[outer], outer, NONE),
    )
    return np.column_stack(columns)[:-1]


def verdicts(stream: Stream, mentions: Array, values: Array, can_speak: Array) -> Verdicts:
    """Sum the tokens' `values` for each mention. Only tokens that `can_speak` are named as words.

    A noun has its modifiers. A subject also has the rest of its clause. Any other noun has, if its
    modifiers say little, the words of its clause that modify no noun.
    """
    clauses, nouns, subjects = in_blocks(stream, _scopes).T
    size, speaking = len(clauses), np.flatnonzero(values)
    is_free = nouns[speaking] == NONE
    of_object = ~is_free & (subjects[nouns[speaking]] == NONE)
    groups = [
        (speaking[~is_free], nouns),
        (speaking[is_free], clauses),
        (speaking[of_object], clauses),
    ]
    places = mentions, clauses[mentions], clauses[mentions]
    sums = [
        np.bincount(owners[tokens], values[tokens], size)[own]
        for (tokens, owners), own in zip(groups, places, strict=True)
    ]
    sums[1] -= np.where(nouns[mentions] == NONE, values[mentions], 0)  # "Quality" is not praise.
    is_subject = subjects[mentions] != NONE
    counts = np.ones(len(mentions), bool), is_subject | (abs(sums[0]) < _OWN_OPINION), is_subject
    totals = np.sum(np.multiply(sums, counts), axis=0)
    best = np.zeros(len(mentions), np.int64)
    for (tokens, owners), own, is_counted in zip(groups, places, counts, strict=True):
        tokens = tokens[can_speak[tokens]]
        ranks = (abs(values[tokens]) * 256).astype(np.int64) << _TOKEN_BITS | tokens + 1
        strongest = np.zeros(2 * size, np.int64)
        np.maximum.at(strongest, 2 * owners[tokens] + (values[tokens] > 0), ranks)
        best = np.maximum(best, strongest[2 * own + (totals > 0)] * is_counted)
    words = best % (1 << _TOKEN_BITS) - 1
    return Verdicts(totals, np.where(words == mentions, NONE, words))
