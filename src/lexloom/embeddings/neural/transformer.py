"""Texts through a transformer: in pieces that fit its window, and in batches without padding."""

import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from lexloom.compare.dense import unit_vectors
from lexloom.core.compute.arrays import Array, lengths_of, offsets_of, owners_of
from lexloom.core.compute.threads import run_parts
from lexloom.core.messages import progress
from lexloom.core.messages.errors import InputError, LexloomError
from lexloom.core.savable import Savable, require
from lexloom.embeddings.neural.design import SCORE, Design
from lexloom.embeddings.neural.network import Network, network_of
from lexloom.embeddings.subwords import Tokenizer

_TOKENS_A_BATCH = 192  # More would no longer fit the processor's cache.
_building = threading.Lock()


@dataclass(frozen=True, eq=False)
class Transformer(Savable, saved_as="Transformer"):
    """A sentence model or a cross-encoder."""

    design: Design
    tokenizer: Array
    """The bytes of its `tokenizer.json`."""
    weights: Mapping[str, Array]
    """By BERT's names for them; or the bytes of the model's own graph, by its files' names."""

    @property
    def width(self) -> int:
        """The number of dimensions."""
        return self.design.width

    def embed(self, texts: list[str], prefix: str, quantize: bool) -> Array:
        """Give each text's vector. That of a long text is the mean of its pieces'."""
        stem = prefix.rstrip()
        head = [*self._frame[0], *self._ids([stem])[0]]
        texts = [prefix[len(stem) :] + text.strip() for text in texts]
        pieces, offsets = self._run(head, texts, quantize, "Embedding")
        if self.design.normalizes:
            return unit_vectors(np.add.reduceat(unit_vectors(pieces), offsets[:-1]))
        return np.add.reduceat(pieces, offsets[:-1]) / lengths_of(offsets)[:, np.newaxis]

    def score(self, query: str, texts: list[str], quantize: bool) -> Array:
        """Give each text's logit of answering the query. A long text gets that of its best piece."""
        opening, closing = self._frame
        # RoBERTa parts two texts by two closing tokens, and BERT by one.
        between = closing * (2 if self.design.first_position else 1)
        head = [*opening, *self._ids([query.strip()])[0], *between]
        pieces, offsets = self._run(head, [text.strip() for text in texts], quantize, "Scoring")
        return np.maximum.reduceat(pieces[:, 0], offsets[:-1])

    def network(self, quantize: bool) -> Network:
        """Give what runs a batch. It is made once, and all threads share it."""
        with _building, _blaming_the_model():
            if quantize not in self._networks:
                self._networks[quantize] = network_of(self.design, self.weights, quantize)
            return self._networks[quantize]

    @cached_property
    def _networks(self) -> dict[bool, Network]:
        return {}

    @cached_property
    def _tokenizer(self) -> Tokenizer:
        return Tokenizer(self.tokenizer.tobytes().decode("utf-8-sig", "replace"))

    @cached_property
    def _frame(self) -> tuple[list[int], list[int]]:
        return self._tokenizer.frame()

    def _ids(self, texts: list[str]) -> tuple[Array, Array]:
        return self._tokenizer.encode(
            list(map(str.lower, texts)) if self.design.lower_cases else texts
        )

    def _run(
        self, head: list[int], texts: list[str], quantize: bool, label: str
    ) -> tuple[Array, Array]:
        """Give a row for each piece of the texts, after `head`, and the offsets of each text's rows."""
        design, tail = self.design, self._frame[1]
        if len(head) > design.window // 2:
            raise InputError(
                f"A query or prefix of {len(head):,} tokens leaves too little of the model's "
                f"window, which holds {design.window:,}. Shorten it."
            )
        network, (ids, offsets) = self.network(quantize), self._ids(texts)
        starts, sizes, own = _pieces(offsets, design.window - len(head) - len(tail))
        rows = np.empty((len(starts), 1 if design.pooling == SCORE else design.width), np.float32)
        has_segments = design.pooling == SCORE and not design.first_position

        def run(batch: Array) -> None:
            size = sizes[batch[0]]
            tokens = np.tile(np.array([*head, *[0] * size, *tail], np.int64), (len(batch), 1))
            tokens[:, len(head) :][:, :size] = ids[starts[batch, np.newaxis] + np.arange(size)]
            segments = np.zeros_like(tokens)
            segments[:, len(head) :] = has_segments
            rows[batch] = self._pooled(network(tokens, segments), len(head))
            advance(len(batch) * int(size))

        with progress.task(label, len(ids)) as advance, _blaming_the_model():
            run_parts(run, _batches(sizes, len(head) + len(tail)))
        if not np.isfinite(rows).all():
            raise InputError("The model gives NaN, so its weights are damaged. Get a new copy.")
        return rows, own

    def _pooled(self, tokens: Array, head: int) -> Array:
        if tokens.ndim == 2:
            return tokens
        if self.design.pooling in ("cls", "lasttoken"):
            return tokens[:, 0 if self.design.pooling == "cls" else -1]
        if not self.design.pools_prefix and head > len(self._frame[0]):
            tokens = tokens[:, head:]
        return tokens.mean(axis=1) if self.design.pooling == "mean" else tokens.max(axis=1)

    def _validate(self) -> None:
        require(self.tokenizer.dtype == np.uint8 and self.tokenizer.ndim == 1)


def _pieces(offsets: Array, room: int) -> tuple[Array, Array, Array]:
    """Cut each text into the fewest equal pieces of up to `room` tokens. Give starts and sizes too."""
    lengths = lengths_of(offsets)
    counts = np.maximum(-(-lengths // room), 1)
    own = offsets_of(counts)
    texts = owners_of(own)
    starts = offsets[texts] + (np.arange(own[-1]) - own[texts]) * lengths[texts] // counts[texts]
    return starts, np.diff(starts, append=offsets[-1]), own


def _batches(sizes: Array, added: int) -> Iterator[Array]:
    """Yield pieces of one size together, the longest first."""
    order = np.argsort(-sizes, kind="stable")
    for alike in np.split(order, np.flatnonzero(np.diff(sizes[order])) + 1):
        tokens = len(alike) * (sizes[alike[0]] + added)
        yield from np.array_split(alike, np.clip(tokens // _TOKENS_A_BATCH, 1, len(alike)))


@contextmanager
def _blaming_the_model() -> Iterator[None]:
    try:
        yield
    except LexloomError, MemoryError:
        raise
    except Exception as error:  # Those of ONNX Runtime have no narrower base.
        raise InputError(
            f"The model's files are damaged or do not fit together ({error!r:.200}). "
            "Get a new copy, or choose another model."
        ) from error
