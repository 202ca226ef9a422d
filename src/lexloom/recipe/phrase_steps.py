"""The step that makes one token of a phrase."""

from dataclasses import dataclass

import numpy as np

from lexloom.core.stored import lazy
from lexloom.core.stream import Stream
from lexloom.core.strings import Strings
from lexloom.explore.patterns import Patterns
from lexloom.language.case import lower
from lexloom.recipe.token_steps import TokenStep


@dataclass(frozen=True, eq=False, repr=False)
class JoinPhrases(TokenStep):
    """Puts one token, spelled as the phrase was given, in the place of each match."""

    phrases: tuple[str, ...]
    separator: str = "_"

    verb = "join_phrases"

    @lazy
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
            [self.separator.join(self.phrases[n].split()) for n in matches.patterns[examples]]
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
        removed, spans = np.flatnonzero(gone), data.spans
        if spans is not None:
            spans = spans.copy()
            spans[matches.firsts, 1] = spans[matches.lasts, 1]
        starts = data.sentence_starts
        return joined.but(
            ids=ids[~gone],
            offsets=data.offsets - removed.searchsorted(data.offsets),
            spans=None if spans is None else spans[~gone],
            sentence_starts=None if starts is None else starts - removed.searchsorted(starts),
            **spellings,
        )
