"""The steps that make one token of a phrase, or of an entity."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from lexloom.annotate import network
from lexloom.annotate.quoting import as_terms
from lexloom.core.compute.arrays import Array, lengths_of
from lexloom.core.messages.errors import InputTypeError
from lexloom.core.messages.options import flag, one_of, word_list
from lexloom.core.text.annotations import ENTITIES, HEAD
from lexloom.core.text.stream import NAME, Stream
from lexloom.core.text.strings import Strings
from lexloom.explore.patterns import Patterns
from lexloom.language.case import lower
from lexloom.recipe.language_steps import ModelStep
from lexloom.recipe.token_steps import TokenStep, stopped_afresh
from lexloom.segment.tokenizer import PLACE, located


@dataclass(frozen=True, eq=False, repr=False)
class JoinPhrases(TokenStep, saved_as="JoinPhrases"):
    """Puts one token, spelled as the phrase was given, in the place of each match."""

    phrases: tuple[str, ...]
    separator: str = "_"
    is_learned: bool = field(default=False, compare=False, repr=False)
    """Whether the phrases came from `collocations`, and so are the documents' words."""

    verb = "join_phrases"

    @cached_property
    def _patterns(self) -> dict[None, Patterns]:
        return {}

    def apply(self, data: Stream) -> Stream:
        self.originals(data)
        if not self._patterns:  # A step always meets tokens that were cut in one way.
            self._patterns[None] = Patterns(self.phrases, data, wildcards=False)
        matches = self._patterns[None].find(data, alone=np.zeros(len(data.forms), bool))
        if HEAD in data.annotations.columns:  # Two trees cannot share a token.
            cuts = data.annotations.sentence_cuts(data.offsets)
            first, last = (cuts.searchsorted(it, "right") for it in (matches.firsts, matches.lasts))
            matches = matches.take(first == last)
        used, numbers = np.unique(matches.patterns, return_inverse=True)
        typed = Strings.from_list([self._token(self.phrases[number]) for number in used])
        layers = {name: it for name, it in data.annotations.layers.items() if name != ENTITIES}
        return _joined(data.annotated(layers=layers), matches.firsts, matches.lasts, typed, numbers)

    @property
    def needs_texts(self) -> bool:
        return self.is_learned

    def only_in(self, result: Stream) -> Self:
        if not self.is_learned:
            return self
        made = set(self.originals(result).to_list())
        return replace(self, phrases=tuple(it for it in self.phrases if self._token(it) in made))

    def _token(self, phrase: str) -> str:
        return self.separator.join(phrase.split())

    def _checked(self) -> dict[str, Any]:
        _check_separator(self.separator)
        return {"phrases": word_list("phrases", self.phrases)}


@dataclass(frozen=True, eq=False, repr=False)
class JoinEntities(ModelStep, saved_as="JoinEntities"):
    """Puts one token in the place of each entity of tagged tokens."""

    types: tuple[str, ...] | None = None
    extra: dict[str, tuple[str, ...]] | None = None
    separator: str = "_"
    drop_others: bool = False

    verb = "join_entities"

    def apply(self, data: Stream) -> Stream:
        from lexloom.annotate.entities.mentions import NAME_TYPES, find_entities

        self.originals(data)
        data, extra = located(data), self.extra or {}
        layer = find_entities(data, extra)
        wanted = (*NAME_TYPES, *extra) if self.types is None else self.types
        is_chosen = np.isin(layer.names, wanted)[layer.labels]
        firsts, lasts = layer.starts[is_chosen], layer.ends[is_chosen] - 1
        typed, numbers = as_terms(data, firsts, lasts, self.separator)
        data = data.annotated(layers={**data.annotations.layers, ENTITIES: layer})
        joined = _joined(data, firsts, lasts, typed, numbers, NAME)
        # A name of one word stays out if that word was dropped, unless as a function word.
        is_single = firsts == lasts
        entries = joined.ids[joined.annotations.layers[ENTITIES].starts[is_chosen][is_single]]
        joined.hidden[entries] = data.hidden[data.ids[firsts[is_single]]]
        return stopped_afresh(joined.hide(self.drop_others & (joined.kinds != NAME)).respelled())

    def _installed(self) -> str:
        return network.fingerprint("entities")

    def _checked(self) -> dict[str, Any]:
        from lexloom.annotate.entities.mentions import TYPES, checked_lists

        _check_separator(self.separator)
        extra, types = checked_lists(self.extra), self.types
        if types is not None:
            types = tuple(
                one_of("A type", it, (*TYPES, *extra)) for it in word_list("types", types)
            )
        return {
            "types": types,
            "extra": extra or None,
            "drop_others": flag("drop_others", self.drop_others),
        }


def _check_separator(separator: object) -> None:
    if not isinstance(separator, str):
        raise InputTypeError(f"separator must be a str, not {separator!r}.")


def _joined(
    data: Stream, firsts: Array, lasts: Array, terms: Strings, numbers: Array, kind: int = 0
) -> Stream:
    """Put in the place of each run the one of `terms` that `numbers` gives it."""
    # An entry for each term, and for each tag that its last word has.
    ends, before = data.ids[lasts], len(data.forms)
    keys = numbers * np.int64(256) + (0 if data.tags is None else data.tags[ends])
    _, examples, entries = np.unique(keys, return_index=True, return_inverse=True)
    typed = terms.take(numbers[examples])
    joined = data.with_entries(np.concatenate([np.arange(before), ends[examples]]))
    new = np.arange(before, len(joined.forms))
    forms = lower(typed, data.language) if data.lowered else typed
    spellings = {
        name: strings.replace(new, forms if name == "forms" else typed)
        for name in ("forms", "originals", "wholes", "lemmas")
        if (strings := getattr(joined, name)) is not None
    }
    joined.hidden[new], joined.kinds[new] = 0, kind
    ids, inside = data.ids.copy(), np.zeros(len(data.ids) + 1, np.int8)
    ids[firsts] = new[entries]
    inside[firsts + 1] += 1
    inside[lasts + 1] -= 1
    gone = inside[:-1].cumsum(dtype=np.int8).view(bool)
    annotations = data.annotations
    if data.source and PLACE not in annotations.columns:
        places = np.arange(len(ids)) - data.offsets[:-1].repeat(lengths_of(data.offsets))
        columns = {**annotations.columns, PLACE: places.astype(np.int32)}
        annotations = replace(annotations, columns=columns)
    return joined.but(
        ids=ids[~gone],
        offsets=data.offsets - np.flatnonzero(gone).searchsorted(data.offsets),
        annotations=annotations.reindexed(data.offsets, is_joined=gone),
        **spellings,
    )
