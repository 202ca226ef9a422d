"""Finding words, phrases and wildcards among tokens."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow.compute as pc

from lexloom.core.arrays import Array, frozen, offsets_of, owners_of, take_rows
from lexloom.core.compiled import kernel, unsigned
from lexloom.core.errors import InputError
from lexloom.core.expansion import tally
from lexloom.core.phrases import spelled
from lexloom.core.sorting import sort_order
from lexloom.core.stream import JOINER, Source, Stream
from lexloom.core.strings import Strings
from lexloom.core.vocabulary import Vocabulary
from lexloom.language.case import lower, lower_ascii
from lexloom.segment.pieces import pieces_of
from lexloom.segment.tokenizer import nfc, tokenize

# While a pattern is cut into tokens, two rare letters stand in for the wildcards.
_ANY, _ONE = "\u02ac", "\u02ad"
_FEW_PREFIXES = 20


@dataclass(frozen=True)
class Matches:
    """The first and last token of each match, and its pattern; by position, the longest first."""

    firsts: Array
    lasts: Array
    patterns: Array

    def take(self, chosen: Array) -> "Matches":
        """Pick matches."""
        return Matches(self.firsts[chosen], self.lasts[chosen], self.patterns[chosen])

    def apart(self, groups: Array | None = None) -> "Matches":
        """Leave out each match that starts inside an earlier one, or one of the same group."""
        groups = np.zeros(len(self.firsts), np.int64) if groups is None else groups
        kept, ends = np.empty(len(groups), bool), np.full(groups.max(initial=0) + 1, -1)
        _keep_apart(self.firsts, self.lasts, groups, ends, kept)
        return self.take(kept)


class Patterns:
    """Phrases as a tree of words, so that any number of them are found in one walk.

    A word matches a token as it was typed or as it is now, ignoring case unless told not to.
    `*` is any run of characters and `?` any one. A hyphen inside a word is passed over.
    """

    def __init__(
        self,
        phrases: Sequence[str],
        stream: Stream,
        ignore_case: bool = True,
        wildcards: bool = True,
    ) -> None:
        self._language, self._ignore_case = stream.language, ignore_case
        marked = [
            nfc(phrase).replace("*", _ANY).replace("?", _ONE) if wildcards else nfc(phrase)
            for phrase in phrases
        ]
        # Such phrases match the same tokens however the other letters are cased, which saves time.
        self._is_ascii = stream.language == "en" and all(
            p.isascii() and "'" not in p for p in phrases
        )
        words: dict[str, int] = {}
        children: dict[tuple[int, int], int] = {}
        ends, owners = [], []
        for number, (phrase, tokens) in enumerate(zip(marked, _cut(marked, stream), strict=True)):
            if not tokens:
                raise InputError(f"There is no token in {phrases[number]!r} to look for.")
            # A phrase may also be one token: a ready one, or one that join_phrases made.
            is_plain = len(phrase.split()) > 1 and _ANY not in phrase[:-1] and _ONE not in phrase
            joined = [[glue.join(phrase.split())] for glue in " _" if is_plain]
            for spelling in [tokens, *joined]:
                node = 0
                for word in self._folded(Strings.from_list(spelling)).to_list():
                    key = (node, words.setdefault(word, len(words)))
                    node = children.setdefault(key, len(children) + 1)
                ends.append(node)
                owners.append(number)
        self._words = list(words)
        keys = np.array([node * len(words) + word for node, word in children], np.int64)
        self._order = keys.argsort()
        self._keys = keys[self._order]
        self._ending = (
            np.array(owners, np.int64)[np.argsort(ends, kind="stable")],
            offsets_of(np.bincount(ends, minlength=len(keys) + 1)),
        )

    def find(self, stream: Stream) -> Matches:
        """Give every match. Dropped tokens count, so "state of the art" is found without stop words."""
        words, starts = self._words_of_entries(stream)
        opening = np.isin(words, self._keys[self._keys < len(self._words)])
        firsts = lasts = _positions(
            stream, np.bincount(owners_of(starts), opening, len(stream.forms)) > 0
        )
        nodes, found = np.zeros(len(firsts), np.int64), [(firsts[:0],) * 3]
        limits = stream.offsets[stream.offsets.searchsorted(firsts, "right")]
        while len(firsts):
            places, offsets = take_rows(starts, stream.ids[lasts].astype(np.int64))
            owners = owners_of(offsets)
            keys = nodes[owners] * len(self._words) + words[places]
            edges = self._keys.searchsorted(keys).clip(max=len(self._keys) - 1)
            alive = self._keys[edges] == keys
            firsts, lasts, limits = (values[owners[alive]] for values in (firsts, lasts, limits))
            nodes = self._order[edges[alive]] + 1
            places, offsets = take_rows(self._ending[1], nodes)
            found.append(
                (firsts[owners_of(offsets)], lasts[owners_of(offsets)], self._ending[0][places])
            )
            lasts = lasts + 1
            lasts += stream.kinds[stream.ids[lasts.clip(max=len(stream.ids) - 1)]] == JOINER
            going = (lasts < limits) & np.isin(nodes, self._keys // len(self._words))
            firsts, lasts, limits, nodes = (
                values[going] for values in (firsts, lasts, limits, nodes)
            )
        matches = Matches(*map(np.concatenate, zip(*found, strict=True)))
        return matches.take(np.lexsort((matches.patterns, -matches.lasts, matches.firsts)))

    def _folded(self, words: Strings) -> Strings:
        if not self._ignore_case:
            return words
        return lower_ascii(words) if self._is_ascii else lower(words, self._language)

    def _words_of_entries(self, stream: Stream) -> tuple[Array, Array]:
        """List the patterns' words that each entry matches, with offsets."""
        assert stream.originals is not None
        is_respelled = (
            stream.lemmas is not None
            or stream.stemmer
            or (stream.lowered and not self._ignore_case)
        )
        spellings = (
            [stream.originals, spelled(stream.forms)] if is_respelled else [stream.originals]
        )
        keys = [
            entries * len(self._words) + word
            for strings in spellings
            for entries, word in self._hits(self._folded(strings))
        ]
        entries, words = np.divmod(
            np.unique(np.concatenate([np.empty(0, np.int64), *keys])), max(len(self._words), 1)
        )
        return words, offsets_of(np.bincount(entries, minlength=len(stream.forms)))

    def _hits(self, tokens: Strings) -> list[tuple[Array, Array | int]]:
        found = Vocabulary.of(Strings.from_list(self._words))[0].find(tokens)
        hits: list[tuple[Array, Array | int]] = [(np.flatnonzero(found >= 0), found[found >= 0])]
        wild = {
            number: word for number, word in enumerate(self._words) if _ANY in word or _ONE in word
        }
        order, ordered = np.arange(len(tokens)), None
        if len(wild) > _FEW_PREFIXES:  # A dictionary has thousands: try each only where it can fit.
            order = sort_order(tokens)
            tokens = tokens.take(order)
            ordered = np.array(tokens.to_list(), object)
        array = tokens.to_arrow()
        for number, word in wild.items():
            prefix = re.split(f"[{_ANY}{_ONE}]", word)[0]
            first, last = (
                (0, len(tokens))
                if ordered is None
                else ordered.searchsorted([prefix, prefix + "\U0010ffff"])
            )
            like = re.sub(r"[%_\\]", r"\\\g<0>", word).replace(_ANY, "%").replace(_ONE, "_")
            fits = pc.match_like(array[first:last], like).to_numpy(zero_copy_only=False)
            hits.append((order[first:last][fits], number))
        return hits


def _cut(phrases: list[str], stream: Stream) -> list[list[str]]:
    """Cut phrases as the texts were cut."""
    if stream.source is None or stream.source.pattern is not None:
        cut = [phrase.split() for phrase in phrases]
    else:
        tokens = tokenize(
            Source(Strings.from_list(phrases), stream.source.style, None), stream.language
        )
        cut = tokens.hide(tokens.kinds == JOINER).to_lists()
    if stream.wholes is None:
        return cut
    return [[piece for word in words for piece in pieces_of(word)] for words in cut]


def _positions(stream: Stream, entries: Array) -> Array:
    found = np.empty(tally(stream.ids, stream.offsets, entries).sum(), np.int64)
    _list_positions(frozen(stream.ids), entries, found)
    return found


@kernel
def _list_positions(ids: Array, entries: Array, found: Array) -> None:
    size = 0
    for position in range(len(ids)):
        if entries[unsigned(ids[position])]:
            found[size] = position
            size += 1


@kernel
def _keep_apart(firsts: Array, lasts: Array, groups: Array, ends: Array, kept: Array) -> None:
    for index in range(len(kept)):
        kept[index] = firsts[index] > ends[groups[index]]
        if kept[index]:
            ends[groups[index]] = lasts[index]
