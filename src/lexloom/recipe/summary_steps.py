"""The step that keeps each text's best sentences, and the terms that it and keyphrases go by."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from lexloom.core.messages.options import whole_number
from lexloom.core.text.stream import Stream
from lexloom.core.text.strings import Strings
from lexloom.explore.summaries import best_sentences
from lexloom.features.counting import count_all
from lexloom.language.stems import has_stemmer
from lexloom.language.stoplists import has_stopwords
from lexloom.recipe.base import Step
from lexloom.recipe.language_steps import Stem
from lexloom.recipe.token_steps import DropStopwords, Lower, Tokenize, TokenStep, Words
from lexloom.segment.sentences import find_sentences

_ENDINGS = np.frombuffer(b".!?", np.uint8)


def content_words(stream: Stream) -> Stream:
    """Keep the words that are no stop words, as stems, as far as the language has either."""
    steps: list[TokenStep] = [Words(), Stem() if has_stemmer(stream.language) else Lower()]
    if has_stopwords(stream.language):
        steps.append(DropStopwords())
    for step in steps:
        stream = step.fit_apply(stream)[1]
    return stream


@dataclass(frozen=True, eq=False, repr=False)
class Summaries(Step[Strings, Strings], saved_as="Summaries"):
    """Keeps each text's most representative sentences, in their order."""

    sentences: int = 3
    language: str = field(default="en", repr=False)
    leads: bool = field(default=True, repr=False)
    """Whether early sentences are preferred, as they are not in the joined texts of a group."""

    verb, takes, gives = "summaries", "texts", "texts"

    def apply(self, data: Strings) -> Strings:
        starts, ends, offsets = find_sentences(data, self.language)
        sentences = Strings.from_spans(data.data, starts, ends)
        words = content_words(Tokenize.for_language(self.language).apply(sentences))
        chosen = np.flatnonzero(
            best_sentences(count_all(words)[1].rows, offsets, self.sentences, self.leads)
        )
        groups = chosen.searchsorted(offsets)
        # A sentence with no full stop would run into the next.
        gaps = len(sentences) + ~np.isin(data.data[ends[chosen] - 1], _ENDINGS)
        gaps[groups[1:][groups[1:] > 0] - 1] = len(sentences) + 2
        parts = Strings.concat([sentences, Strings.from_list([" ", "\n\n", ""])])
        return parts.join(np.column_stack([chosen, gaps]).reshape(-1), 2 * groups, "")

    def _checked(self) -> dict[str, Any]:
        return {"sentences": whole_number("sentences", self.sentences)}
