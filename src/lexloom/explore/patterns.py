"""Finding words, phrases and wildcards among tokens."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import chain, islice

import numpy as np
import pyarrow.compute as pc

from lexloom.core.compute.arrays import Array, offsets_of, owners_of
from lexloom.core.messages.errors import InputError
from lexloom.core.text.phrases import spelled
from lexloom.core.text.sorting import sort_order
from lexloom.core.text.stream import BY_TAG, DROPPED, JOINER, Source, Stream
from lexloom.core.text.strings import Strings
from lexloom.core.text.vocabulary import Vocabulary
from lexloom.explore.word_tree import Matches, WordTree
from lexloom.language.case import lower, lower_ascii
from lexloom.language.stems import stem_all
from lexloom.segment.pieces import pieces_of
from lexloom.segment.tokenizer import as_token, from_lists, nfc, tokenize

# While a pattern is cut into tokens, two rare letters stand in for the wildcards.
_ANY, _ONE = "\u02ac", "\u02ad"
_FEW_PREFIXES = 20


class Patterns:
    """Phrases as a tree of words, so that any number of them are found in one walk.

    A word matches a token as it was typed or as it is now, ignoring case unless told not to.
    `*` is any run of characters and `?` any one. A hyphen inside a word is passed over.
    Each of `respellings` gives one more way to spell each phrase, from the phrases' own tokens.
    """

    def __init__(
        self,
        phrases: Sequence[str],
        stream: Stream,
        ignore_case: bool = True,
        wildcards: bool = True,
        respellings: Sequence[Callable[[Stream], Stream]] = (),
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
        spellings, patterns = [], []
        cut = _cut(marked, stream)
        others = [respell(from_lists(cut, stream.language)).to_lists() for respell in respellings]
        for number, (phrase, tokens) in enumerate(zip(marked, cut, strict=True)):
            if not tokens:
                raise InputError(f"There is no token in {phrases[number]!r} to look for.")
            # A phrase may also be one token: a ready one, a piece, or one that join_phrases made.
            is_plain = _ANY not in phrase[:-1] and _ONE not in phrase
            ways = [[glue.join(phrase.split())] for glue in " _" if is_plain]
            ways += [other[number] for other in others]
            own = [tokens, *(way for way in ways if way != tokens)]
            spellings += own
            patterns += [number] * len(own)
        typed = Strings.from_list([word for spelling in spellings for word in spelling])
        self._vocabulary, numbers = Vocabulary.of(self._folded(typed))
        self._words, self._count = self._vocabulary.strings.to_list(), len(phrases)
        flat = iter(numbers.tolist())
        paths = [list(islice(flat, len(spelling))) for spelling in spellings]
        self._tree = WordTree(paths, patterns, len(self._words))

    def find(
        self, stream: Stream, groups: Array | None = None, alone: Array | None = None
    ) -> Matches:
        """Give the matches. Dropped tokens count, so "state of the art" is found without stop words.

        No match starts inside an earlier one, unless their patterns are in different `groups`,
        which are numbered from 0. `alone` marks the entries that may be a match by themselves.
        """
        groups = np.zeros(self._count, np.int64) if groups is None else groups
        words, starts = self._words_of_entries(stream)
        alone = np.ones(len(words), bool) if alone is None else alone[owners_of(starts)]
        found = self._tree.find(stream, words, starts, groups, alone, _stacked)
        return Matches(*found)

    def count(self, stream: Stream, groups: Array) -> Array:
        """Count each document's matches of each group, as three rows: documents, groups, counts.

        A dropped token is a match by itself too, unless it went for its tag, or a wildcard
        matches it and it is no stop word.
        """
        width = groups.max(initial=0) + 1

        def counted(matches: Matches, first: int, offsets: Array) -> Array:
            cells = (first + matches.owners(offsets)) * width + groups[matches.patterns]
            cells.sort(kind="stable")  # They are nearly in order.
            starts = np.flatnonzero(np.diff(cells, prepend=-1))
            return np.stack([*np.divmod(cells[starts], width), np.diff(starts, append=len(cells))])

        words, starts = self._words_of_entries(stream)
        is_wild = np.array([_is_wild(word) for word in self._words], bool)
        barred = stream.hidden[owners_of(starts)] & np.where(is_wild[words], DROPPED, BY_TAG)
        return self._tree.find(stream, words, starts, groups, barred == 0, counted)

    def _folded(self, words: Strings) -> Strings:
        if not self._ignore_case:
            return words
        return lower_ascii(words) if self._is_ascii else lower(words, self._language)

    def _words_of_entries(self, stream: Stream) -> tuple[Array, Array]:
        """List the patterns' words that each entry matches, with offsets."""
        assert stream.originals is not None
        is_respelled = stream.lemmas is not None or any(
            not (step.is_only_case and self._ignore_case) for step in stream.respellings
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
        found = self._vocabulary.find(tokens)
        hits: list[tuple[Array, Array | int]] = [(np.flatnonzero(found >= 0), found[found >= 0])]
        wild = {number: word for number, word in enumerate(self._words) if _is_wild(word)}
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


def stemmed(words: Stream, stemmer: str) -> Stream:
    """Stem the tokens of patterns, but for those with wildcards."""
    typed = spelled(words.forms)
    wild = np.flatnonzero([_is_wild(word) for word in typed.to_list()])
    stems = stem_all(typed, stemmer, words.language)
    return words.but(forms=stems.replace(wild, typed.take(wild)))


def recut(words: Stream, source: Source) -> Stream:
    """Cut the words of patterns by a user's own pattern, where it parts them and loses no letter."""
    typed = spelled(words.forms)
    parted = tokenize(replace(source, texts=typed), words.language).to_lists()

    def parts_of(word: str, parts: list[str]) -> list[str]:
        is_whole = list(filter(str.isalnum, word)) == list(filter(str.isalnum, "".join(parts)))
        return parts if len(parts) > 1 and is_whole else [word]

    lists = words.lists_of(list(map(parts_of, typed.to_list(), parted, strict=True)))
    return from_lists([list(chain(*phrase)) for phrase in lists], words.language)


def _is_wild(word: str) -> bool:
    return _ANY in word or _ONE in word


def _stacked(matches: Matches, first: int, offsets: Array) -> Array:
    return np.stack([matches.firsts, matches.lasts, matches.patterns])


def _cut(phrases: list[str], stream: Stream) -> list[list[str]]:
    """Cut phrases as the texts were cut."""
    if stream.source is None or stream.source.pattern is not None:
        cut = [list(map(as_token(stream.source), phrase.split())) for phrase in phrases]
    else:
        tokens = tokenize(replace(stream.source, texts=Strings.from_list(phrases)), stream.language)
        cut = tokens.hide(tokens.kinds == JOINER).to_lists()
    if stream.wholes is None:
        return cut
    return [[piece for word in words for piece in pieces_of(word)] for words in cut]
