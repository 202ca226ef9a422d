"""Turning what an older release saved into today's objects.

An attribute that is merely new needs nothing here, if its default answers as older files did.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from lexloom.recipe.language_steps import Tag
from lexloom.recipe.phrase_steps import JoinPhrases
from lexloom.recipe.token_steps import Respelling, stages

Fields = dict[str, Any]
"""An object's "type" and its attributes by their saved names. Those are today's objects already."""

_FIRST_TAGSET = """NN NNS NNP NNPS VB VBP VBZ VBD VBN VBG MD JJ JJR JJS RB RBR RBS WRB PRP PRP$ WP WP$
EX DT PDT WDT IN CC TO RP POS CD UH . , : `` '' -LRB- -RRB- HYPH NFP SYM $ ADD AFX FW LS"""


def upgraded(fields: Fields, version: int) -> Fields:
    """Give the fields of an object of some format as today's format has them."""
    for older, changes in UPGRADES.items():
        if version <= older and fields["type"] in changes:
            fields = fields | changes[fields["type"]](fields)
    return fields


def _stream_with_tagset(fields: Fields) -> Fields:
    tagset = () if fields["tags"] is None else tuple(_FIRST_TAGSET.split())
    return {"type": "Stream", "tagset": tagset}


def _tokens_with_annotations(fields: Fields) -> Fields:
    """Format 1 made the tokens again whenever their sentences or places were wanted."""
    stream, steps = fields["stream"], fields["recipe"].replayed
    respellings = {type(step): step for step in steps if isinstance(step, Respelling)}
    stream = stream.but(respellings=tuple(respellings.values()))
    if stream.originals is not None and any(isinstance(it, Tag | JoinPhrases) for it in steps):
        *_, again = stages(steps, stream.source.texts if stream.source else fields["ready"])
        if np.array_equal(again.offsets, stream.offsets):
            stream = stream.but(annotations=again.annotations)
    return {"stream": stream}


UPGRADES: dict[int, dict[str, Callable[[Fields], Fields]]] = {
    1: {
        "Stream": _stream_with_tagset,
        "StoppedStream": _stream_with_tagset,
        "Tag": lambda fields: {"stops_pieces": False},
        "Tokens": _tokens_with_annotations,
    },
}
"""For each format but the last, the fields that change in each type on the way to the next."""
