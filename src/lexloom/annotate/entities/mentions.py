"""The entities of a stream: the model's names, what rules find, and a user's own lists."""

from collections.abc import Mapping, Sequence

import numpy as np

from lexloom.annotate.entities import recognizer, rules
from lexloom.core.compute.arrays import Array
from lexloom.core.messages.errors import InputTypeError
from lexloom.core.messages.options import word_list
from lexloom.core.text.annotations import Layer
from lexloom.core.text.stream import Stream
from lexloom.explore.patterns import Patterns
from lexloom.language.stoplists import stopwords

NAME_TYPES = recognizer.TYPES
TYPES = (*NAME_TYPES, *rules.TYPES)

type Found = tuple[Array, Array, Array]
"""First tokens, ends and types, in order and with no overlap."""


def checked_lists(extra: object) -> dict[str, tuple[str, ...]]:
    """Require a list of names for each type, or nothing."""
    if extra is None:
        return {}
    if not isinstance(extra, Mapping) or not all(isinstance(name, str) for name in extra):
        raise InputTypeError(
            'extra must list the names of each type, as in {"product": ["Echo Dot"]}.'
        )
    return {name: word_list(f"The type {name!r}", names) for name, names in extra.items()}


def find_entities(stream: Stream, extra: Mapping[str, Sequence[str]]) -> Layer:
    """Find those of a stream in sentences. Where two overlap, a list wins, and else the longer one."""
    assert stream.originals is not None
    cuts, model = stream.annotations.sentence_cuts(stream.offsets), recognizer.shipped_recognizer()
    names = recognizer.find_names(stream.originals, stream.ids, cuts, stream.offsets, model)
    starts, ends, kinds = rules.find_by_rules(stream, cuts)
    kinds = kinds + len(NAME_TYPES)
    # A name that holds all of a date, as "Theresa May" does, is a name.
    around = np.append(names[0], -1), np.append(names[1], -1)
    firsts, lasts = (it[names[0].searchsorted(starts, "right") - 1] for it in around)
    is_inside = (ends <= lasts) & (lasts - firsts > ends - starts)
    found = _over((starts[~is_inside], ends[~is_inside], kinds[~is_inside]), names)
    types = (*TYPES, *(name for name in extra if name not in TYPES))
    if any(extra.values()):
        found = _over(_listed(stream, extra, types), found)
    return Layer.of(found[0], found[1], stream.offsets, found[2], types)


def _over(winners: Found, others: Found) -> Found:
    """Add to `winners` those of `others` that touch none of them."""
    is_free = winners[1].searchsorted(others[0], "right") == winners[0].searchsorted(others[1])
    starts, ends, types = (np.append(a, b[is_free]) for a, b in zip(winners, others, strict=True))
    order = starts.argsort(kind="stable")
    return starts[order], ends[order], types[order]


def _listed(stream: Stream, extra: Mapping[str, Sequence[str]], types: Sequence[str]) -> Found:
    """Match in any case, but a name that is also a stop word, such as "IT", only as it is typed."""
    assert stream.originals is not None
    phrases = [phrase for own in extra.values() for phrase in own]
    labels = np.array([types.index(name) for name, own in extra.items() for _ in own])
    as_typed = stream.but(forms=stream.originals, lemmas=None, respellings=())
    matches = Patterns(phrases, as_typed, wildcards=False).find(as_typed)
    common = set(stopwords("en"))
    is_common = np.array([phrase.lower() in common for phrase in phrases])
    doubtful = np.flatnonzero(is_common[matches.patterns])
    words = stream.originals.take(stream.ids[matches.firsts[doubtful]]).to_list()
    wanted = set(phrases)
    is_kept = np.ones(len(matches.firsts), bool)
    is_kept[doubtful] = [word in wanted for word in words]
    matches = matches.take(is_kept)
    return matches.firsts, matches.lasts + 1, labels[matches.patterns]
