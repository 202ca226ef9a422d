"""Cutting words into a pretrained model's sub-words, and telling which of those are words."""

import json
from itertools import chain
from typing import Any

import numpy as np

from lexloom.core.arrays import Array, offsets_of
from lexloom.core.errors import InputError, missing_extra
from lexloom.core.strings import Strings
from lexloom.core.threads import thread_count
from lexloom.language.lemmas import is_known_word

LONGEST_WORD = 200
"""A longer token, such as a block of encoded data, has no meaning to embed."""

_WORD_STARTS = "▁Ġ"
_BATCH = 1 << 14


class Tokenizer:
    """A Hugging Face tokenizer that adds and cuts nothing, before or after their release 1.0."""

    def __init__(self, description: str) -> None:
        try:
            import tokenizers
        except ImportError:
            raise missing_extra("semantic", "These vectors", "tokenizers") from None
        made: Any = tokenizers.Tokenizer.from_str(description)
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

    def encode(self, words: list[str]) -> list[list[int]]:
        """Give the ids of each word's sub-words."""
        if len(words) < 256 or thread_count() == 1:  # A batch runs on the library's own threads.
            return [self._encode(word, **self._options).ids for word in words]
        return [found.ids for found in self._encode_batch(words, **self._options)]


class Splitter:
    """A tokenizer that is given one word at a time."""

    def __init__(self, description: str, rows: int) -> None:
        try:
            self._tokenizer = Tokenizer(description)
        except ImportError:
            raise
        except Exception as error:  # It raises nothing narrower.
            raise InputError(f"The vectors' tokenizer is damaged: {error}") from error
        self._unknown, self._rows = self._tokenizer.id_of(self._tokenizer.unknown), rows

    def split(self, words: Strings) -> tuple[Array, Array]:
        """Give the ids of each word's known sub-words, with their offsets."""
        listed = [word if len(word) <= LONGEST_WORD else "" for word in words.to_list()]
        pieces = list(
            chain.from_iterable(
                self._tokenizer.encode(listed[n : n + _BATCH])
                for n in range(0, len(listed), _BATCH)
            )
        )
        offsets = offsets_of(np.fromiter(map(len, pieces), np.int64, len(pieces)))
        ids = np.fromiter(chain.from_iterable(pieces), np.int32, offsets[-1])
        known = (ids != self._unknown) & (ids < self._rows)
        return ids[known], offsets_of(known)[offsets]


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
