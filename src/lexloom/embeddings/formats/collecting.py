"""Gathering a file's vectors into one matrix, without trusting what its header promises."""

import io
import sys
from contextlib import suppress

import numpy as np
import pyarrow as pa

from lexloom.core.compute.arrays import Array, check_memory
from lexloom.core.messages.errors import InputError, warn
from lexloom.core.text.strings import Strings
from lexloom.embeddings.formats.loaded import Loaded
from lexloom.embeddings.formats.source import Source
from lexloom.reading.decoding import detect

_NEVER_CUT = 48


class Collector:
    """The words and vectors read so far. `least_bytes` is the least that a value takes on disk."""

    def __init__(
        self,
        source: Source,
        promised: int | None,
        dimensions: int,
        limit: int | None,
        least_bytes: int,
    ) -> None:
        self.count, self.dimensions, self.promised = 0, dimensions, promised
        self._source = source
        self._most = min(limit or sys.maxsize, promised or sys.maxsize)
        self._stops_early = self._most != promised
        self._words: list[Strings] = []
        credible = promised and self._most * dimensions * least_bytes <= source.size
        self._check_memory(self._most if credible else 0)
        self._matrix = np.empty((self._most if credible else 0, dimensions), np.float32)

    @property
    def room(self) -> int:
        """How many more words the header and the limit allow."""
        return self._most - self.count

    @property
    def satisfied(self) -> bool:
        """Whether the limit is reached, so that the rest of the file does not matter."""
        return self._stops_early and not self.room

    def add(self, words: Strings, vectors: Array) -> None:
        """Append words, no more than there is room for."""
        end = self.count + len(words)
        if end > len(self._matrix):
            capacity = min(end + end // 8, self._most)
            self._check_memory(capacity - len(self._matrix))
            self._matrix.resize((capacity, self.dimensions), refcheck=False)
        self._matrix[self.count : end] = vectors
        self._words.append(words)
        self.count = end

    def surplus(self, place: str) -> InputError:
        """Build the error for content after the last promised word."""
        problem = f"the header promises {self.promised:,} words, but more follows."
        return self._source.error(place, f"{problem} Correct the header, or get a new copy.")

    def finish(self, place: str) -> Loaded:
        """Give the result, unless the file ended too soon at `place`."""
        source = self._source
        if source.damage and not self.satisfied:
            raise source.error(place, source.damage)
        if self.promised and self.room:
            remedy = f"Get a new copy, or pass limit={self.count} to read what is there."
            raise source.error(
                place,
                f"the file ends after {self.count:,} of the {self.promised:,} words that its "
                f"header promises. {remedy if self.count else 'Get a new copy.'}",
            )
        self._matrix.resize((self.count, self.dimensions), refcheck=False)
        words = self._decoded(Strings.concat(self._words))
        return Loaded(words, self._matrix, files=(str(source.path.absolute()),))

    def _check_memory(self, rows: int) -> None:
        remedy = "Pass limit= to read only the first words."
        check_memory(4 * rows * self.dimensions, f"Reading {self._source.path}", remedy)

    def _decoded(self, words: Strings) -> Strings:
        """Decode the words, with no error: the original word2vec cuts long ones inside a letter."""
        with suppress(pa.ArrowInvalid):
            words.validate()
            return words
        raw = words.to_arrow(pa.large_binary()).to_pylist()
        encoding = (
            detect(io.BytesIO(b" ".join(it for it in raw if len(it) < _NEVER_CUT))) or "utf-8"
        )
        decoded = [word.decode(encoding, "replace") for word in raw]
        place = next(place for place, word in enumerate(decoded) if word.encode() != raw[place])
        warn(
            f"{self._source.path} has words that are not UTF-8, starting with word {place + 1:,}, "
            f"{decoded[place][:40]!r}. Read them as {encoding}, with U+FFFD for any bytes that do "
            "not fit. If that is wrong, save the file as UTF-8."
        )
        return Strings.from_list(decoded)
