"""The steps that only a model's own features use."""

from dataclasses import dataclass

import numpy as np

from lexloom.core.arrays import lengths_of
from lexloom.core.options import whole_number
from lexloom.core.phrases import spelled
from lexloom.core.stored import require
from lexloom.core.stream import Stream
from lexloom.core.strings import gather
from lexloom.recipe.token_steps import TokenStep, WordStep


@dataclass(frozen=True, eq=False, repr=False)
class Edge(TokenStep):
    """Keeps the first tokens of each document, or the last."""

    size: int
    at_end: bool = False

    verb = "edge"

    def apply(self, data: Stream) -> Stream:
        ids, offsets = data.kept()
        sizes = np.minimum(lengths_of(offsets), self.size)
        starts = offsets[1:] - sizes if self.at_end else offsets[:-1]
        ids, offsets = gather(ids, starts, starts + sizes)
        return data.but(ids=ids, offsets=offsets, spans=None)

    def _validate(self) -> None:
        require(whole_number("size", self.size) < 2**31, "an edge is too long")


class Printable(WordStep):
    """Drops control characters. Only one of them would have every n-gram spelled out to be sorted."""

    verb = "printable"

    def apply(self, data: Stream) -> Stream:
        forms = spelled(data.forms)
        return data.hide(np.append(forms.data, 0)[forms.offsets[:-1]] <= ord(" "))

    def on_words(self, forms: dict[str, str], language: str) -> dict[str, str]:
        return {word: form for word, form in forms.items() if form[:1] > " "}
