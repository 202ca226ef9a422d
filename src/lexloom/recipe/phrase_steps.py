"""The step that makes one token of a phrase."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from lexloom.core.compute.arrays import lengths_of
from lexloom.core.messages.errors import InputTypeError
from lexloom.core.messages.options import word_list
from lexloom.core.text.stream import Stream
from lexloom.core.text.strings import Strings
from lexloom.explore.patterns import Patterns
from lexloom.language.case import lower
from lexloom.recipe.token_steps import TokenStep
from lexloom.segment.tokenizer import PLACE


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
        originals = self.originals(data)
        if not self._patterns:  # A step always meets tokens that were cut in one way.
            self._patterns[None] = Patterns(self.phrases, data, wildcards=False)
        matches = self._patterns[None].find(data, alone=np.zeros(len(data.forms), bool))
        # An entry for each phrase that occurs, and for each tag that its last word has.
        ends = data.ids[matches.lasts]
        keys = matches.patterns * 256 + (0 if data.tags is None else data.tags[ends])
        _, examples, numbers = np.unique(keys, return_index=True, return_inverse=True)
        typed = Strings.from_list(
            [self._token(self.phrases[n]) for n in matches.patterns[examples]]
        )
        joined = data.with_entries(np.concatenate([np.arange(len(originals)), ends[examples]]))
        new, forms = (
            np.arange(len(originals), len(joined.forms)),
            lower(typed, data.language) if data.lowered else typed,
        )
        spellings = {
            name: strings.replace(new, forms if name == "forms" else typed)
            for name in ("forms", "originals", "wholes", "lemmas")
            if (strings := getattr(joined, name)) is not None
        }
        joined.hidden[new] = joined.kinds[new] = 0
        ids, inside = data.ids.copy(), np.zeros(len(data.ids) + 1, np.int8)
        ids[matches.firsts] = new[numbers]
        inside[matches.firsts + 1] = 1
        inside[matches.lasts + 1] = -1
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
        if not isinstance(self.separator, str):
            raise InputTypeError(f"separator must be a str, not {self.separator!r}.")
        return {"phrases": word_list("phrases", self.phrases)}
