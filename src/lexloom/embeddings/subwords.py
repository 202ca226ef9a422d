"""Cutting words into a pretrained model's sub-words, and telling which of those are words."""

import json
from array import array
from functools import cached_property
from typing import Any

import numpy as np

from lexloom.core.compute.arrays import Array, offsets_of
from lexloom.core.compute.threads import thread_count
from lexloom.core.messages.errors import InputError, missing_extra
from lexloom.core.text.characters import count_characters
from lexloom.core.text.strings import Strings, gather
from lexloom.language.lemmas import is_known_word

LONGEST_WORD = 200
"""A longer token, such as a block of encoded data, has no meaning to embed."""

_SPACE = "▁"
_WORD_STARTS = f"{_SPACE}Ġ"
_BATCH = 1 << 12
_RUN = 32
_WORTH_RUNS = 4000
_PROBE = "the Qzx 42 (a) , it's"


class Tokenizer:
    """A Hugging Face tokenizer that adds and cuts nothing, before or after their release 1.0."""

    def __init__(self, description: str) -> None:
        try:
            import tokenizers
        except ImportError:
            raise missing_extra("semantic", "These vectors", "tokenizers") from None
        try:
            made: Any = tokenizers.Tokenizer.from_str(description)
        except Exception as error:  # It raises nothing narrower.
            raise InputError(f"The vectors' tokenizer is damaged: {error}") from error
        self.description = description
        # From 1.0 on, only some kinds of model tell it, and parsing a large one twice is slow.
        unknown = getattr(made.model, "unk_token", None)
        self.unknown: str = unknown or json.loads(description)["model"].get("unk_token") or "<unk>"
        self._options = {"add_special_tokens": False}
        # With encode_special_tokens, "<s>" in a text is text.
        if hasattr(made, "compile"):
            made.padding = made.truncation = None
            made = made.compile()
            self._options["encode_special_tokens"] = True
            self._encode_batch = made.encode_batch
        else:
            made.no_padding()
            made.no_truncation()
            made.encode_special_tokens = True
            self._encode_batch = made.encode_batch_fast
        self._encode, self.vocabulary, self.id_of = made.encode, made.get_vocab, made.token_to_id

    def encode(self, texts: list[str]) -> tuple[Array, Array]:
        """Give the ids of each text's sub-words, with their offsets."""
        lengths, ids = array("q"), array("i")
        for first in range(0, len(texts), _BATCH):
            for encoding in self._encodings(texts[first : first + _BATCH]):
                lengths.append(len(own := encoding.ids))
                ids.fromlist(own)
        return np.array(ids, np.int32), offsets_of(np.array(lengths, np.int64))

    def frame(self) -> tuple[list[int], list[int]]:
        """Give the ids that a transformer wants before a text, and after it."""
        bare = self.encode([_PROBE])[0].tolist()
        whole = list(self._encode(_PROBE, add_special_tokens=True).ids)
        start = next(n for n in range(len(whole)) if whole[n : n + len(bare)] == bare)
        return whole[:start], whole[start + len(bare) :]

    def _encodings(self, texts: list[str]) -> Any:
        if len(texts) < 32 or thread_count() == 1:  # A batch runs on the library's own threads.
            return (self._encode(text, **self._options) for text in texts)
        return self._encode_batch(texts, **self._options)


class Splitter:
    """A tokenizer that cuts each word as if it stood alone."""

    def __init__(self, tokenizer: Tokenizer, rows: int) -> None:
        self._tokenizer = tokenizer
        self._unknown, self._rows = self._tokenizer.id_of(self._tokenizer.unknown), rows

    def split(self, words: Strings) -> tuple[Array, Array]:
        """Give the ids of each word's known sub-words, with their offsets."""
        ids, offsets = self._in_runs(words) or self._one_by_one(words)
        known = (ids != self._unknown) & (ids < self._rows)
        return ids[known], offsets_of(known)[offsets]

    def _one_by_one(self, words: Strings) -> tuple[Array, Array]:
        listed = words.to_list()
        return self._tokenizer.encode(
            [word if len(word) <= LONGEST_WORD else "" for word in listed]
        )

    def _in_runs(self, words: Strings) -> tuple[Array, Array] | None:
        """Cut many plain words at a call, if the pieces show where each starts. Calls cost the most."""
        if len(words) < _WORTH_RUNS or (opens := self._openers) is None:
            return None
        is_plain = count_characters(words, "[!-~]") == words.sizes
        is_plain &= (words.sizes > 0) & (words.sizes <= LONGEST_WORD)
        plain, others = np.flatnonzero(is_plain), np.flatnonzero(~is_plain)
        runs = np.append(np.arange(0, len(plain), _RUN), len(plain))
        ids = self._tokenizer.encode(words.join(plain, runs, " ").to_list())[0]
        starts = np.flatnonzero(opens[ids])
        if len(starts) != len(plain):
            return None
        more, offsets = self._one_by_one(words.take(others))
        edges = np.concatenate([starts, len(ids) + offsets])
        places = np.concatenate([plain, others]).argsort(kind="stable")
        return gather(np.concatenate([ids, more]), edges[places], edges[places + 1])

    @cached_property
    def _openers(self) -> Array | None:
        """Mark the ids that start a word, if words are cut alike alone and with spaces between them."""
        tokenizer = self._tokenizer
        pieces = tokenizer.vocabulary()
        if any(_SPACE in piece.lstrip(_SPACE) for piece in pieces):
            return None
        opens = np.zeros(max(pieces.values()) + 1, bool)
        opens[[number for piece, number in pieces.items() if piece.startswith(_SPACE)]] = True
        ids, offsets = tokenizer.encode(_PROBE.split())
        is_alike = np.array_equal(ids, tokenizer.encode([_PROBE])[0])
        return opens if is_alike and np.array_equal(opens[ids].nonzero()[0], offsets[:-1]) else None


def whole_words(pieces: list[str]) -> list[str]:
    """Pick the sub-words that are words, each in one spelling and in the model's order."""
    if not any(piece[:1] in _WORD_STARTS and piece[1:].isalpha() for piece in pieces if piece):
        return [piece for piece in pieces if piece.isalpha()]  # Fragments are marked "##".
    # Nothing tells "▁wonder" from "▁wond" here, so a dictionary does.
    starts = [piece[1:] for piece in pieces if piece[:1] in _WORD_STARTS and piece[1:].isalpha()]
    lower_case = {word for word in starts if word.islower()}

    def is_whole(word: str) -> bool:
        if word.islower():
            return len(word) > 2 and is_known_word(word)
        if not word.istitle() or word.lower() in lower_case:
            return False
        # Short ones, such as "Germ" and "Wash", are there as the starts of names.
        return (len(word) > 4 and is_known_word(word.lower())) or (
            len(word) > 2 and is_known_word(word)
        )

    return list(filter(is_whole, starts))
