"""The English sentiment model: a sum of weights, of words and of pairs of words, on one scale."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cache, cached_property, lru_cache
from typing import Any, NamedTuple

import numpy as np

from lexloom.annotate import network
from lexloom.annotate.opinions.reading import (
    CAPITAL,
    OPENS_NAME,
    ROLE_BITS,
    ROLES,
    automaton,
    plain,
    weigh,
)
from lexloom.core.compute.arrays import Array, frozen
from lexloom.core.compute.threads import run_parts, split_rows
from lexloom.core.messages.errors import InputError, InputTypeError
from lexloom.core.messages.options import number
from lexloom.core.text.characters import count_characters
from lexloom.core.text.strings import Strings
from lexloom.core.text.vocabulary import Vocabulary
from lexloom.language.case import lower_ascii
from lexloom.segment.scanner import find_spans, scan, short_scan

CLASSES = ("negative", "neutral", "positive")
NEUTRAL = 0.22
"""A score must be further than this from 0 to be negative or positive."""
NEGATED = -0.6
"""What negation makes of a word's weight, where nothing better is known."""
STRONGEST = 4.0
"""The weight of a user's word of 1, which is a little more than that of "wonderful"."""

_OPINION = 1.5  # A text whose strongest word weighs less has its score cut down in proportion.
_BLOCK = 1 << 16


@dataclass(frozen=True, eq=False)
class Model:
    """What training makes."""

    codes: dict[str, int]
    weights: Array
    """Two for each row, plain and negated, and then those of the pairs."""
    pairs: Array

    @classmethod
    def of(cls, words: Iterable[str], names: Iterable[str], weights: Array, pairs: Array) -> Model:
        """Take the words of the rows from 1 on, and the first names that are words too."""
        codes = {word: row << ROLE_BITS for row, word in enumerate(words, 1)}
        for role, own in (*((it, own.split()) for it, own in ROLES.items()), (OPENS_NAME, names)):
            codes |= {word: codes.get(word, 0) | role for word in own}
        return cls(codes, frozen(weights.astype(np.float32)), frozen(pairs))

    @cached_property
    def _table(self) -> tuple[Vocabulary, Array]:
        """The listed words, and their codes with one more for all other words."""
        known = Vocabulary.of(Strings.from_list(list(self.codes)))[0]
        return known, np.array([*self.codes.values(), 0], np.int64)

    def code(self, token: str) -> int:
        """Give a token's row and roles."""
        code = self.codes.get(plain(token), 0)
        if token.endswith(("'s", "’s")):  # "Joy's" is not "joys".
            owner = self.codes.get(plain(token[:-2] or token), 0)
            code = owner if not code or owner & OPENS_NAME else code
        return code | CAPITAL if token[0].isupper() and token[1:] == token[1:].lower() else code

    def with_words(self, words: object) -> Model:
        """Give a user's words new rows, which are in no pair."""
        if words is None:
            return self
        if not isinstance(words, Mapping) or not all(isinstance(it, str) for it in words):
            raise InputTypeError(
                'words must give each word a number from -1 to 1, as in {"sick": 1}.'
            )
        codes, weights = dict(self.codes), [0.0] * (len(self.weights) % 2)
        for word, value in words.items():
            if len(short_scan(word, automaton())[0]) != 1:
                raise InputError(f"words takes single words and emoji, but {word!r} is not one.")
            weight = STRONGEST * number(f"The weight of {word!r}", value, -1, 1)
            row, key = (len(self.weights) + len(weights)) // 2, plain(word.strip())
            codes[key] = row << ROLE_BITS | codes.get(key, 0) % OPENS_NAME
            weights += [weight, NEGATED * weight]
        return replace(
            self,
            codes=codes,
            weights=frozen(np.append(self.weights, np.array(weights, np.float32))),
        )

    def read(self, codes: Array, ids: Array, offsets: Array) -> Reading:
        """Weigh the tokens of some texts."""
        size = offsets.item(-1) - offsets.item(0)
        reading = Reading(
            np.empty(size, np.int32),
            np.empty(size, np.float32),
            np.empty(size, np.float32),
            np.empty((len(offsets) - 1, 3)),
        )
        weigh(codes, ids, offsets, self.weights, self.pairs, *reading)
        return reading

    def tokens(self, texts: Strings) -> tuple[Array, Array, Array]:
        """Give the codes of the distinct tokens, each token's place among them, and the offsets."""
        scanned = scan(texts, automaton())
        tokens = scanned.vocabulary.strings
        (known, of_known), small = self._table, lower_ascii(tokens)
        # Most tokens are plain once they are in lower case.
        codes, firsts = of_known[known.find(small)], tokens.offsets[:-1]
        codes |= CAPITAL * (
            (tokens.data[firsts] != small.data[firsts]) & (count_characters(tokens, "[A-Z]") == 1)
        )
        is_odd, data = count_characters(tokens, "[^A-Za-z0-9]") > 0, small.data
        repeats = np.flatnonzero((data[2:] == data[1:-1]) & (data[2:] == data[:-2]))
        is_odd[tokens.offsets.searchsorted(repeats, "right") - 1] = True
        codes[is_odd] = list(map(self.code, tokens.take(np.flatnonzero(is_odd)).to_list()))
        return codes, scanned.ids, scanned.offsets


class Reading(NamedTuple):
    """What `weigh` writes."""

    slots: Array
    values: Array
    scales: Array
    totals: Array


@cache
def shipped_model() -> Model:
    """Give the English model."""
    arrays = network.model_file("sentiment")
    words, names = (arrays[it].tobytes().decode().split("\n") for it in ("words", "names"))
    return Model.of(words, names, arrays["weights"], arrays["pairs"])


def divisor(known: Any) -> Any:
    """Give what a sum over so many known words is divided by."""
    return (known + 2) ** 0.5 * (1 + known / 500) ** 0.25


def factor(total: Any, known: Any, strongest: Any) -> Any:
    """Give what brings a sum to its score, between -1 and 1. Weak words alone make no opinion."""
    share = strongest / _OPINION
    return (share - (share > 1) * (share - 1)) * (divisor(known) ** 2 + total * total) ** -0.5


def score_of(total: Any, known: Any, strongest: Any) -> Any:
    """Give a sum's score."""
    return total * factor(total, known, strongest)


def class_of(score: Any) -> Any:
    """Give a score's place in `CLASSES`."""
    return 1 + 1 * (score > NEUTRAL) - (score < -NEUTRAL)


def scores(texts: Strings, model: Model) -> Array:
    """Score each text."""
    codes, ids, offsets = model.tokens(texts)
    blocks = split_rows(offsets, 0, len(texts), len(ids) // _BLOCK)
    parts = run_parts(lambda it: model.read(codes, ids, offsets[it[0] : it[1] + 1]).totals, blocks)
    return score_of(*np.concatenate(parts).T)  # type: ignore[no-any-return]


def located(texts: Strings, model: Model) -> tuple[Reading, Array, Array]:
    """Weigh all tokens. Give their spans in the bytes and their offsets too."""
    codes, ids, offsets = model.tokens(texts)
    return (
        model.read(codes, ids, offsets),
        find_spans(texts, automaton())[0].reshape(-1, 2),
        offsets,
    )


def score_one(text: str) -> float:
    """Score one text by the shipped model, with as little set-up as can be."""
    tokens = short_scan(text, automaton())[0]
    codes, offsets = (
        np.fromiter(map(_code, tokens), np.int64, len(tokens)),
        np.array((0, len(tokens))),
    )
    totals = shipped_model().read(codes, np.arange(len(tokens), dtype=np.int32), offsets).totals
    return score_of(*totals.tolist()[0])  # type: ignore[no-any-return]


@lru_cache(1 << 14)
def _code(token: bytes) -> int:
    return shipped_model().code(token.decode())
