"""The steps that only a model's own features use."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from lexloom.core.compute.arrays import lengths_of
from lexloom.core.messages.options import whole_number
from lexloom.core.savable import require
from lexloom.core.text.annotations import Annotations
from lexloom.core.text.phrases import spelled
from lexloom.core.text.stream import Stream
from lexloom.core.text.strings import gather
from lexloom.recipe.short_route import ShortText
from lexloom.recipe.token_steps import TokenStep


@dataclass(frozen=True, eq=False, repr=False)
class Edge(TokenStep, saved_as="Edge"):
    """Keeps the first tokens of each document, or the last."""

    size: int
    at_end: bool = False

    verb = "edge"

    def apply(self, data: Stream) -> Stream:
        ids, offsets = data.kept()
        sizes = np.minimum(lengths_of(offsets), self.size)
        starts = offsets[1:] - sizes if self.at_end else offsets[:-1]
        ids, offsets = gather(ids, starts, starts + sizes)
        return data.but(ids=ids, offsets=offsets, annotations=Annotations())

    def apply_to_one(self, text: ShortText) -> ShortText:
        tokens = [token for token in text.tokens if text.forms is None or token in text.forms]
        return text._replace(tokens=tokens[-self.size :] if self.at_end else tokens[: self.size])

    def _checked(self) -> dict[str, Any]:
        require(whole_number("size", self.size) < 2**31, "an edge is too long")
        return {}


class Printable(TokenStep, saved_as="Printable"):
    """Drops control characters. Only one of them would have every n-gram spelled out to be sorted."""

    verb = "printable"

    def apply(self, data: Stream) -> Stream:
        forms = spelled(data.forms)
        return data.hide(np.append(forms.data, 0)[forms.offsets[:-1]] <= ord(" "))

    def apply_to_one(self, text: ShortText) -> ShortText:
        return text.with_forms(
            {word: form for word, form in text.entries().items() if form[:1] > " "}
        )
