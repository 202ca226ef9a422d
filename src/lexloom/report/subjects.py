"""A report's themes, and the sample of passages that they and the map come from."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from lexloom.core.messages.errors import InputError, gathering_warnings
from lexloom.objects.corpus import Corpus
from lexloom.objects.matrix import TermMatrix
from lexloom.objects.subjects import has_long_texts
from lexloom.objects.themes import Themes
from lexloom.recipe.theme_steps import MixSentences
from lexloom.report.code import python_chain
from lexloom.report.passages import Passages
from lexloom.report.stages import Stages
from lexloom.report.views import terms_by

MOST_PASSAGES = 5000
MOST_THEMES = 12
FEWEST_PASSAGES = 20
FEWEST_TERMS = 12
TERMS_OF_A_THEME = 8


@dataclass(frozen=True)
class Subjects:
    """Passages with their counts, and the Python that gives `passages` and `passage_counts`."""

    passages: Passages
    counts: TermMatrix
    code: str
    themes: Themes | None = None
    themes_code: str = ""

    def terms(self, stages: Stages) -> dict[int, list[str]]:
        """List each theme's top terms as the report counts them, without those that it drops."""
        assert self.themes is not None
        table = self.themes.top_terms(3 * TERMS_OF_A_THEME)
        if self.themes.recipe.find(MixSentences):
            counted = stages.terms_of(Corpus(table["term"], language=stages.texts.language))
            table = table.assign(term=pd.Series(counted.to_lists())).explode("term").dropna()
        found = terms_by(table.drop_duplicates(["topic", "term"]), "topic")
        return {
            theme: found.get(theme, [])[:TERMS_OF_A_THEME] for theme in self.themes.labels.index
        }


def find_subjects(whole: Passages, stages: Stages, counts: TermMatrix, by_terms: bool) -> Subjects:
    """Find more themes in more passages, by the method of `Corpus.topics` unless `by_terms`."""
    passages, source = whole.sample(MOST_PASSAGES), "counts"
    if passages.corpus is not stages.texts:
        tokens = stages.terms_of(passages.corpus)
        if not tokens.lengths.any():  # A sample of mostly empty documents may hold no term.
            passages = Passages.of(stages.texts, 0)
        else:
            counts, source = (
                tokens.count(),
                f"passages{python_chain(stages.texts, stages.terms)}.count()",
            )
    code = f"passages = {passages.code}\npassage_counts = {source}"
    filled, shared = (
        np.count_nonzero(counts.lengths),
        np.count_nonzero(counts.document_frequency > 1),
    )
    if filled < FEWEST_PASSAGES or shared < FEWEST_TERMS:
        return Subjects(passages, counts, code)
    k = min(round((filled / 2) ** 0.5), MOST_THEMES, int(shared) // 4)
    # For long texts this is what `Corpus.topics` does, but on the terms of the report.
    by_terms = by_terms or has_long_texts(passages.corpus)
    try:
        with gathering_warnings():  # Texts from a few templates give fewer themes than were asked.
            themes = (counts if by_terms else passages.corpus).topics(k)
    except InputError:  # Too few of them differ.
        return Subjects(passages, counts, code)
    themes_code = f"themes = {'passage_counts' if by_terms else 'passages'}.topics({k})"
    return Subjects(passages, counts, code, themes, themes_code)
