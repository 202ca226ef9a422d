"""Cutting words into a pretrained model's sub-words, and telling which of those are words."""

from itertools import chain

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


class Splitter:
    """A Hugging Face tokenizer that is given one word at a time."""

    def __init__(self, description: str, rows: int) -> None:
        try:
            from tokenizers import Tokenizer
        except ImportError:
            raise missing_extra("semantic", "These vectors", "tokenizers") from None
        try:
            self._tokenizer = Tokenizer.from_str(description)
        except Exception as error:  # It raises nothing narrower.
            raise InputError(f"The vectors' tokenizer is damaged: {error}") from error
        self._tokenizer.no_padding()
        self._tokenizer.no_truncation()
        self._tokenizer.encode_special_tokens = True  # "<s>" in a text is text.
        unknown = getattr(self._tokenizer.model, "unk_token", None)
        self._unknown, self._rows = self._tokenizer.token_to_id(unknown or "<unk>"), rows

    def split(self, words: Strings) -> tuple[Array, Array]:
        """Give the ids of each word's known sub-words, with their offsets."""
        listed = [word if len(word) <= LONGEST_WORD else "" for word in words.to_list()]
        pieces = list(
            chain.from_iterable(
                self._encode(listed[n : n + _BATCH]) for n in range(0, len(listed), _BATCH)
            )
        )
        offsets = offsets_of(np.fromiter(map(len, pieces), np.int64, len(pieces)))
        ids = np.fromiter(chain.from_iterable(pieces), np.int32, offsets[-1])
        known = (ids != self._unknown) & (ids < self._rows)
        return ids[known], offsets_of(known)[offsets]

    def _encode(self, words: list[str]) -> list[list[int]]:
        if len(words) < 256 or thread_count() == 1:  # A batch runs on the library's own threads.
            return [self._tokenizer.encode(word, add_special_tokens=False).ids for word in words]
        return [
            found.ids
            for found in self._tokenizer.encode_batch_fast(words, add_special_tokens=False)
        ]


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
