"""The relations of English Universal Dependencies, and its coarse parts of speech."""

import numpy as np

from lexloom.core.compute.arrays import Array
from lexloom.language.tagset import TAGS

_RELATIONS = """root acl acl:relcl advcl advcl:relcl advmod amod appos aux aux:pass case cc cc:preconj ccomp
    compound compound:prt conj cop csubj csubj:outer csubj:pass dep det det:predet discourse
    dislocated expl fixed flat goeswith iobj list mark nmod nmod:desc nmod:poss nmod:unmarked nsubj
    nsubj:outer nsubj:pass nummod obj obl obl:agent obl:unmarked orphan parataxis punct reparandum
    vocative xcomp"""
RELATIONS = tuple(_RELATIONS.split())
"""Saved files hold places in this, so a new relation goes at its end."""

ROOT = 0

_TAGS_OF = {
    "NOUN": "NN NNS",
    "PROPN": "NNP NNPS ADD",
    "VERB": "VB VBP VBZ VBD VBN VBG",
    "AUX": "MD",
    "ADJ": "JJ JJR JJS",
    "ADV": "RB RBR RBS WRB",
    "PRON": "PRP PRP$ WP WP$ EX DT WDT",
    "DET": "PDT",
    "ADP": "IN RP",
    "CCONJ": "CC",
    "PART": "TO POS",
    "NUM": "CD LS",
    "INTJ": "UH",
    "PUNCT": ". , : `` '' -LRB- -RRB- HYPH",
    "SYM": "NFP SYM $",
    "X": "AFX FW",
}
# Some tags are another part of speech in some relations.
_IN_RELATIONS = (
    ("AUX", _TAGS_OF["VERB"], "aux aux:pass cop"),
    ("DET", "DT WDT WP", "det det:predet"),
    ("CCONJ", "DT", "cc:preconj"),
    ("SCONJ", "IN", "mark"),
    ("PUNCT", "NFP SYM", "punct"),
)
UNIVERSAL_TAGS = (*_TAGS_OF, "SCONJ")


def universal_tags(tags: Array, relations: Array) -> Array:
    """Give the places in `UNIVERSAL_TAGS` of tokens with these places in `TAGS` and `RELATIONS`."""
    table = np.empty((len(TAGS), len(RELATIONS)), np.int32)
    everywhere = ((name, own, " ".join(RELATIONS)) for name, own in _TAGS_OF.items())
    for name, own, where in (*everywhere, *_IN_RELATIONS):
        table[np.ix_(among(TAGS, own), among(RELATIONS, where))] = UNIVERSAL_TAGS.index(name)
    return table[tags, relations]


def among(known: tuple[str, ...], names: str) -> Array:
    """Mark which of the tags or relations are among some names."""
    marks = np.zeros(len(known), bool)
    marks[list(map(known.index, names.split()))] = True
    return marks
