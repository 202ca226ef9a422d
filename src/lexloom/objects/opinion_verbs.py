"""The verbs of `Corpus` that say what its texts are about, and how they feel about it."""

from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from lexloom.annotate.opinions import sentiment
from lexloom.annotate.opinions.sentiment import Model
from lexloom.annotate.quoting import as_column, on_one_line
from lexloom.core.compute.arrays import owners_of
from lexloom.core.messages.errors import InputTypeError
from lexloom.core.messages.options import k_or_top, whole_number
from lexloom.core.metadata.groups import find_groups
from lexloom.core.sparse.ranking import ranks_in
from lexloom.core.text.characters import character_spans
from lexloom.core.text.strings import Strings
from lexloom.explore.dictionaries import categories_of
from lexloom.language.codes import check_assumed, require_english
from lexloom.objects.collection import Collection
from lexloom.recipe.language_steps import in_sentences
from lexloom.segment.tokenizer import located

if TYPE_CHECKING:
    from lexloom.objects.tokens import Tokens

_CLASSES = pd.array(sentiment.CLASSES, dtype=str)


class OpinionVerbs(Collection):
    """`words` gives the sentiment of your own words, from -1 to 1."""

    _texts: Strings
    _language: str

    @cached_property
    def _other_language(self) -> str | None:
        raise NotImplementedError

    def sentiment(self, *, words: Mapping[str, float] | None = None) -> pd.DataFrame:
        """Call each English text negative, neutral or positive, and score it from -1 to 1.

        >>> lx.Corpus(["I love it!", "It is a phone.", "Not good."]).sentiment()["sentiment"].tolist()
        ['positive', 'neutral', 'negative']
        """
        scores = sentiment.scores(self._texts, self._model("sentiment", words))
        columns = {
            "sentiment": _CLASSES.take(sentiment.class_of(scores)),
            "sentiment_score": scores,
        }
        return pd.DataFrame(columns, self._index(), copy=False)

    def explain_sentiment(self, *, words: Mapping[str, float] | None = None) -> pd.DataFrame:
        """List the words behind each score: `document, word, start, end, negated, weight`.

        A document's weights add up to its score.

        >>> lx.Corpus("A lovely screen.").explain_sentiment().nlargest(1, "weight")["word"].item()
        'lovely'
        """
        reading, spans, offsets = sentiment.located(self._texts, self._model("sentiment", words))
        weighed = np.flatnonzero(reading.values)
        owners, spans = offsets.searchsorted(weighed, "right") - 1, spans[weighed]
        start, end = character_spans(self._texts, spans, owners).T
        weights = (reading.values * reading.scales)[weighed] * sentiment.factor(*reading.totals.T)[
            owners
        ]
        table = {
            "document": self._documents.index[owners],
            "word": as_column(Strings.from_spans(self._texts.data, *spans.T)),
            "start": start,
            "end": end,
            "negated": reading.slots[weighed] % 2 == 1,
            "weight": weights,
        }
        return pd.DataFrame(table, copy=False)

    @k_or_top
    def aspects(
        self,
        aspects: Mapping[str, Iterable[str]] | None = None,
        *,
        by: Any = None,
        period: str | None = None,
        top: int = 20,
        words: Mapping[str, float] | None = None,
    ) -> pd.DataFrame:
        """List what English texts talk about, and in how many it is praised and blamed.

        `aspects` may give your own, each with its words, phrases and wildcards.

        >>> lx.Corpus("The screen is lovely but the battery is awful.").aspects().iloc[:, :5]
            aspect  documents  negative  positive  score
        0   screen          1         0         1    1.0
        1  battery          1         1         0   -1.0
        """
        from lexloom.annotate.opinions.aspects import aspect_table
        from lexloom.compare.near_copies import OVERLAP, NearCopies

        model, top = self._model("aspects", words), whole_number("top", top)
        if not isinstance(aspects, Mapping | None):
            raise InputTypeError(
                'Give each aspect its words, as in aspects({"delivery": ["ship*"]}). For groups, use by=.'
            )
        own = None if aspects is None else categories_of(aspects)
        groups = None if by is None and period is None else find_groups(self._documents, by, period)
        codes = np.zeros(len(self), np.int64) if groups is None else groups.codes
        originals = NearCopies(self._texts, OVERLAP).leaders()
        table, owners = aspect_table(
            self.tokenize()._parsed("aspects"), codes, originals, own, top, model
        )
        return table if groups is None else groups.before(table, owners)

    @k_or_top
    def keyphrases(self, k: int = 10) -> pd.DataFrame:
        """List each text's `k` best phrases: `document, rank, phrase, score`.

        >>> text = "Solar panels are cheap. Many farms now put solar panels on barns."
        >>> lx.Corpus(text).keyphrases(1)
           document  rank        phrase  score
        0         0     1  Solar panels    1.0
        """
        from lexloom.annotate.keyphrases import keyphrases
        from lexloom.recipe.summary_steps import content_words

        check_assumed("keyphrases", self._other_language)
        k, tokens = whole_number("k", k), self.tokenize()
        stream = located(tokens._stream)
        if self._language == "en":
            stream = tokens._but(_stream=stream).tag()._stream
        else:
            stream = in_sentences(stream).respelled()
        best, firsts, ends = keyphrases(content_words(stream), k)
        assert stream.spans is not None
        edges = stream.spans[firsts[best.columns], 0], stream.spans[ends[best.columns] - 1, 1]
        owners = owners_of(best.offsets)
        table = {
            "document": self._documents.index[owners],
            "rank": ranks_in(best),
            "phrase": as_column(on_one_line(Strings.from_spans(self._texts.data, *edges))),
            "score": best.values / best.values[best.offsets[owners]],
        }
        return pd.DataFrame(table, copy=False)

    def tokenize(self) -> "Tokens":
        raise NotImplementedError

    def _model(self, verb: str, words: object) -> Model:
        require_english(verb, self._language)
        check_assumed(verb, self._other_language)
        return sentiment.shipped_model().with_words(words)
