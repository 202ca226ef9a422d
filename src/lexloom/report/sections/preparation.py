"""The steps that ran, and what each one removed."""

from itertools import pairwise

import numpy as np
import pyarrow.compute as pc

from lexloom.core.messages.wording import counted, shorten
from lexloom.core.text.phrases import spelled
from lexloom.objects.corpus import Corpus
from lexloom.objects.tokens import Tokens
from lexloom.report.code import python_chain
from lexloom.report.noise import CLEANINGS, needs_cleaning
from lexloom.report.sections import Section
from lexloom.report.study import Study
from lexloom.report.views import Table

EXAMPLES = 8
_PURPOSES = {
    "clean": "Clean the texts",
    "sentences": "Cut into sentences",
    "tokenize": "Cut into tokens",
    "lemmatize": "Take dictionary forms",
    "tag": "Tag parts of speech",
    "stem": "Take stems",
    "words": "Drop punctuation",
    "lower": "Turn to lower case",
    "drop_stopwords": "Drop stop words",
    "drop": "Drop some words",
    "keep": "Keep some words",
    "ngrams": "Join into n-grams",
}


def preparation(study: Study) -> Section:
    stages = study.stages
    made: list[Corpus | Tokens] = [*stages.corpora, *stages.tokens]
    rows = [_row(before, after) for before, after in pairwise(made)]
    headings = ("Step", "Call", "Left", "Removed", "Most removed")
    values = {
        "table": Table("steps", [(heading, "text") for heading in headings], rows),
        "unasked": "; ".join(CLEANINGS[name] for name in study.cleaned_unasked),
        "is_mail": needs_cleaning(study.corpus, "mail"),
        "bursts": ", ".join(shorten(word, 20) for word in study.bursts),
    }
    cleaning = python_chain(stages.corpora[0], stages.texts)
    lines = [f"corpus = corpus{cleaning}"] if cleaning else []
    lines += [
        f"words = corpus{python_chain(stages.texts, stages.words)}",
        f"kept = words{python_chain(stages.words, stages.kept)}",
        f"counts = kept{python_chain(stages.kept, stages.terms)}.count()",
        f"vectors = {study.meanings_code or 'counts.tfidf()'}",
    ]
    return Section("Steps", "steps.html", values, "\n".join(lines))


def _row(before: Corpus | Tokens, after: Corpus | Tokens) -> tuple[str, ...]:
    step = after.recipe[-1]  # `lemmatize` tags first.
    verb = step.verb
    return _PURPOSES.get(verb, verb), shorten(repr(step), 70), *_effect(verb, before, after)


def _effect(verb: str, before: Corpus | Tokens, after: Corpus | Tokens) -> tuple[str, str, str]:
    """Say what is left after a step, how much it removed, and the commonest of that."""
    if verb == "sentences":
        return counted(len(after), "sentence"), "", ""
    size, noun = _size(after), "character" if isinstance(after, Corpus) else "token"
    if verb in ("tokenize", "ngrams") or (lost := _size(before) - size) <= 0:
        return counted(size, noun), "", ""
    examples = _most_removed(before, after)
    return counted(size, noun), f"{lost:,} ({lost / (lost + size):.1%})", examples


def _size(stage: Corpus | Tokens) -> int:
    if isinstance(stage, Corpus):
        return int(pc.sum(pc.utf8_length(stage._texts.to_arrow())).as_py() or 0)
    return int(stage.lengths.sum())


def _most_removed(before: Corpus | Tokens, after: Corpus | Tokens) -> str:
    if isinstance(before, Corpus) or isinstance(after, Corpus):
        return ""
    old, new = before._stream, after._stream
    if len(old.hidden) != len(new.hidden):
        return ""
    gone = np.flatnonzero((old.hidden == 0) & (new.hidden != 0))
    totals = np.bincount(new.ids, minlength=len(new.hidden))[gone]
    # A form has an entry for each way that it was typed.
    forms = spelled(new.forms.take(gone)).to_arrow().to_pandas().to_frame("form")
    ranked = forms.assign(total=totals).groupby("form")["total"].sum().nlargest(EXAMPLES)
    return " ".join(shorten(form, 20) for form in ranked.index[ranked > 0])
