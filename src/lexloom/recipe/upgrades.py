"""Turning what an older release saved into today's objects.

An attribute that is merely new needs nothing here, if its default answers as older files did.
"""

import ast
import re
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
            fields = dict(fields)
            fields |= changes[fields["type"]](fields)
    return fields


def _without(*names: str) -> Callable[[Fields], Fields]:
    """Drop what format 1 held in memory alone, and so only in pickles."""

    def drop(fields: Fields) -> Fields:
        for name in names:
            fields.pop(name, None)
        return {}

    return drop


def _stream_with_tagset(fields: Fields) -> Fields:
    _without("spans", "sentence_starts")(fields)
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


def _typed_step(fields: Fields) -> Fields:
    """Format 1 had only the text of a call that picked, merged or cut documents."""
    found = re.fullmatch(
        r"(\w+)\((?:abbreviations=)?(.*?)(?:, period='(\w+)')?\)(?:\[(\d)\])?", fields.pop("call")
    )
    if found is None:
        return {"type": "Filter"}
    value = None if found[2] in ("", "...") else ast.literal_eval(found[2])
    match found[1]:
        case "sentences":
            return {"type": "Sentences", "abbreviations": tuple(value or ())}
        case "chunks":
            return {"type": "Chunks", "words": value}
        case "group":
            return {"type": "Group", "by": value, "period": found[3]}
        case "split":
            return {"type": "Split", "part": int(found[4])}
        case "drop_duplicates":
            return {"type": "DropDuplicates", "threshold": value}
    return {"type": "Filter", "condition": value}


UPGRADES: dict[int, dict[str, Callable[[Fields], Fields]]] = {
    1: {
        "Corpus": _without("text_column"),
        "Regroup": _typed_step,
        "Source": lambda fields: {"is_literal": True},
        "Stream": _stream_with_tagset,
        "StoppedStream": _stream_with_tagset,
        "Tag": lambda fields: {"stops_pieces": False, "keeps_citations": False},
        "Tokenize": lambda fields: {"is_literal": True},
        "Tokens": _tokens_with_annotations,
    },
}
"""For each format but the last, the fields that change in each type on the way to the next.

A function takes a field that is gone out of those that it is given.
"""
