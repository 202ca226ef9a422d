"""The verbs of `Tokens` that find and score words and phrases."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from lexloom.cleaning.accents import strip_accents
from lexloom.core.compute.arrays import Array, check_memory
from lexloom.core.files.paths import PathLike
from lexloom.core.messages.errors import InputError
from lexloom.core.messages.options import flag, k_or_top, one_of, whole_number, word_list
from lexloom.core.metadata.groups import find_groups
from lexloom.core.text.phrases import spelled
from lexloom.core.text.stream import Stream
from lexloom.explore.association import collocation_table
from lexloom.explore.concordance import as_text, concordance
from lexloom.explore.dictionaries import Dictionary, categories_of
from lexloom.explore.frequencies import GroupCounts
from lexloom.explore.patterns import Patterns, recut, stemmed
from lexloom.explore.sampling import evenly_spaced
from lexloom.objects.replay import TextSource
from lexloom.recipe.phrase_steps import JoinPhrases
from lexloom.recipe.text_steps import Clean
from lexloom.recipe.token_steps import word_counts
from lexloom.segment.tokenizer import PLACE, located, spans_at


class PhraseVerbs(TextSource):
    """The part of `Tokens` that makes tables for people to read."""

    _stream: Stream

    @k_or_top
    def frequencies(
        self, by: Any = None, *, period: str | None = None, top: int | None = None
    ) -> pd.DataFrame:
        """List the terms, most frequent first, in all or for each group; `top` cuts each list.

        `share` is the term's part of all words, the dropped ones included.

        >>> lx.Corpus(["the red fox", "red"]).tokenize().drop_stopwords().frequencies()
          term  count  documents  share
        0  red      2          2   0.50
        1  fox      1          1   0.25
        """
        groups = None if by is None and period is None else find_groups(self._documents, by, period)
        top = None if top is None else whole_number("top", top)
        return GroupCounts.of(self._stream, word_counts(self._stream), groups).table(top)

    def kwic(
        self,
        pattern: str | Iterable[str],
        *,
        window: int = 6,
        ignore_case: bool = True,
        limit: int | None = None,
    ) -> pd.DataFrame:
        """Show a word or phrase, or several, in context: `document, start, end, left, keyword, right`.

        `*` is any run of characters and `?` any one. The context is `window` tokens of the text
        as it is. `limit` keeps so many matches, evenly spread.

        >>> lx.Corpus("Cats sleep. A cat, however, hunts.").tokenize().kwic("cat*", window=2)
           document  start  end left keyword      right
        0         0      0    4         Cats     sleep.
        1         0     14   17  . A     cat  , however
        """
        stream, window = self._single_words("kwic"), whole_number("window", window, 0)
        patterns = self._patterns(word_list("pattern", pattern), flag("ignore_case", ignore_case))
        matches = patterns.find(stream)
        if limit is not None:
            matches = matches.take(evenly_spaced(len(matches.firsts), whole_number("limit", limit)))
        texts, locate = (
            as_text(stream) if stream.source is None else (stream.source.texts, self._locate)
        )
        return concordance(matches, stream.offsets, texts, locate, window, self._documents.index)

    @k_or_top
    def collocations(
        self, *, min_count: int = 2, by: str = "log_likelihood", top: int | None = None
    ) -> pd.DataFrame:
        """List the word pairs that occur more than chance has it: `term, count, log_likelihood, pmi`.

        >>> tokens = lx.Corpus("New York is big. I like New York.").tokenize().words().lower()
        >>> tokens.collocations().round(2)
               term  count  log_likelihood  pmi
        0  new york      2             9.0  2.0
        """
        by, top = (
            one_of("by", by, ("log_likelihood", "pmi")),
            None if top is None else whole_number("top", top),
        )
        return collocation_table(
            self._single_words("collocations"), whole_number("min_count", min_count), by, top
        )

    def lookup(
        self,
        dictionary: Dictionary | PathLike,
        *,
        by: Any = None,
        period: str | None = None,
        share: bool = False,
    ) -> pd.DataFrame:
        """Count each category's words, phrases and wildcards in each document, or in each group.

        `dictionary` may be the path of a CSV, Excel, JSON or LIWC `.dic` file, or of a plain list.
        Dropped stop words count too. A category `b` inside `a` is the column `a.b`.
        With `share`, counts are divided by the number of words.

        >>> lx.Corpus("Good, very good; not bad").tokenize().lookup({"praise": ["good*", "not bad"]})
           praise
        0       3
        """
        dictionary, stream = categories_of(dictionary), self._single_words("lookup")
        lists = list(dictionary.values())
        categories = np.arange(len(lists)).repeat(list(map(len, lists)))
        patterns = self._patterns([word for words in lists for word in words])
        (rows, columns, counts), index = patterns.count(stream, categories), self._index()
        words = word_counts(stream) if flag("share", share) else np.zeros(len(self), np.int64)
        if by is not None or period is not None:
            groups = find_groups(self._documents, by, period)
            rows, words, index = groups.codes[rows], groups.sum(words), groups.index()
        check_memory(
            16 * len(index) * len(lists),
            "A table of all documents and categories",
            "Group them with by=.",
        )
        cells = np.zeros(len(index) * len(lists), np.int64)
        np.add.at(cells, rows * len(lists) + columns, counts)
        table = pd.DataFrame(cells.reshape(-1, len(lists)), index, list(dictionary))
        return table.div(np.maximum(words, 1), axis=0) if share else table

    @property
    def _language(self) -> str:
        return self._stream.language

    def _patterns(self, phrases: Sequence[str], ignore_case: bool = True) -> Patterns:
        """Look for phrases as they are typed, and as the recipe would have changed them."""
        stream = self._stream
        joins = [step for step in self._recipe if isinstance(step, JoinPhrases)]
        has_accents = not any(isinstance(step, Clean) and step.accents for step in self._recipe)

        def prepared(words: Stream) -> Stream:
            if not has_accents:
                plain = strip_accents(spelled(words.forms))
                words = words.but(forms=plain, originals=plain)
            for step in joins:
                words = replace(step).apply(words)  # A step remembers how its tokens were cut.
            return words

        respellings = [prepared] if joins or not has_accents else []
        if stream.stemmer and ignore_case:
            respellings.append(partial(stemmed, stemmer=stream.stemmer))
        if stream.source and stream.source.pattern is not None:
            respellings.append(partial(recut, source=stream.source))
        return Patterns(phrases, stream, ignore_case, respellings=respellings)

    def _single_words(self, verb: str) -> Stream:
        if self._stream.originals is None:
            raise InputError(f"{verb}() works on single words. Call it before ngrams().")
        return self._stream

    def _locate(self, positions: Array) -> Array:
        stream = self._stream
        assert stream.source
        if stream.spans is not None:
            return stream.spans[positions]
        if stream.wholes is None and PLACE not in stream.annotations.columns:
            spans = spans_at(stream.source, stream.language, stream.offsets, positions)
            if spans is not None:
                return spans
        # Tokens have been split or joined since they were cut, so cut just these texts again.
        owners = stream.offsets.searchsorted(positions, "right") - 1
        rows, which = np.unique(owners, return_inverse=True)
        part = located(stream.take(rows))
        assert part.spans is not None
        assert part.source
        shift = stream.source.texts.offsets[owners] - part.source.texts.offsets[which]
        return (  # type: ignore[no-any-return]
            part.spans[positions - stream.offsets[owners] + part.offsets[which]]
            + shift[:, np.newaxis]
        )
