"""The languages of a mixed corpus, and their stop words."""

from dataclasses import dataclass

import pandas as pd

from lexloom.language.codes import language_code
from lexloom.language.stoplists import fillers_of, has_stopwords, stopwords
from lexloom.objects.tokens import Tokens
from lexloom.report.passages import Passages

MOST_TEXTS = 2000
_SURE = 0.8
_SHORTEST = 20  # Bytes.
_FEWEST, _RAREST, _MIXED = 2, 0.005, 0.03
"""A language needs so many texts and such a share, and the lesser ones together this share."""


@dataclass(frozen=True)
class Mix:
    """What a sample of passages is written in."""

    passages: Passages
    codes: pd.Series
    """The language of each one where that is clear, under its position."""
    sizes: pd.Series
    """The passages of each language that is worth naming, the commonest first."""

    @classmethod
    def of(cls, whole: Passages) -> Mix | None:
        """Give nothing if nearly all are in one language."""
        passages = whole.sample(MOST_TEXTS)
        found = passages.corpus.languages().reset_index(drop=True)
        is_long = passages.corpus._texts.sizes >= _SHORTEST
        codes = found["language"][(found["language_confidence"] >= _SURE) & is_long]
        sizes = codes.value_counts()
        sizes = sizes[sizes >= max(_FEWEST, _RAREST * len(codes))]
        return cls(passages, codes, sizes) if sizes.iloc[1:].sum() > _MIXED * len(codes) else None

    def without_stopwords(self, tokens: Tokens) -> list[Tokens]:
        """Give the tokens after each list of the other languages has been dropped.

        A word stays if the corpus's own language uses it more, as English may the German "war".
        """
        corpus = self.passages.corpus
        words = corpus._take(self.codes.index.to_numpy()).tokenize().words().lower()
        is_own = (self.codes.map(language_code) == corpus.language).to_numpy()
        own, rest = (words.filter(it).frequencies().set_index("term") for it in (is_own, ~is_own))
        lead = own["count"].sub(rest["count"], fill_value=0)
        spared, stages = set(lead.index[lead > 0]), []
        for code in sorted(set(map(language_code, self.sizes.index)) - {corpus.language}):
            for name in filter(has_stopwords, filter(None, (code, fillers_of(code)))):
                tokens = tokens.drop_stopwords(name, keep=sorted(spared & set(stopwords(name))))
                stages.append(tokens)
        return stages
