"""How much was read, the steps that ran, and what each one removed."""

from itertools import pairwise

import numpy as np
import pyarrow.compute as pc

from lexloom.core.messages.wording import counted, shorten
from lexloom.core.text.phrases import spelled
from lexloom.language.codes import language_name
from lexloom.objects.corpus import Corpus
from lexloom.objects.tokens import Tokens
from lexloom.report.code import python_chain
from lexloom.report.noise import CLEANINGS, needs_cleaning
from lexloom.report.study import Study
from lexloom.report.views import Section, Table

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


def method(study: Study) -> Section:
    stages = study.stages
    made: list[Corpus | Tokens] = [*stages.corpora, *stages.tokens]
    rows = [_row(before, after) for before, after in pairwise(made)]
    headings = ("Step", "Call", "Left", "Removed", "Most removed")
    table = Table("steps", [(heading, "text") for heading in headings], rows, "Steps")
    unasked = "; ".join(CLEANINGS[name] for name in study.cleaned_unasked)
    bursts = ", ".join(shorten(word, 20) for word in study.bursts)
    notes = [
        *_sizes(study),
        f"Found and removed before counting: {unasked}. --keep-markup switches that off."
        * bool(unasked),
        "These texts start with mail headers, which are counted as words. --clean mail removes them."
        * needs_cleaning(study.corpus, "mail"),
        "Left out, because they are frequent only through a few documents that repeat them at "
        f"length: {bursts}. --keep-markup keeps them." * bool(bursts),
        f"Left out, as they only say to whom texts are addressed: @{', @'.join(study.handles)}."
        * bool(study.handles),
    ]
    return Section("Method", notes, [table])


def preparing_code(study: Study) -> str:
    """Write the Python that the code of every section follows."""
    stages = study.stages
    cleaning = python_chain(stages.corpora[0], stages.texts)
    lines = [f"corpus = corpus{cleaning}"] if cleaning else []
    lines += [
        f"words = corpus{python_chain(stages.texts, stages.words)}",
        f"kept = words{python_chain(stages.words, stages.kept)}",
        f"counts = kept{python_chain(stages.kept, stages.terms)}.count()",
        f"vectors = {study.meanings_code or 'counts.tfidf()'}",
    ]
    return "\n".join(lines)


def _sizes(study: Study) -> list[str]:
    corpus, lengths = study.corpus, study.words.lengths
    column, empty = (corpus._text_column or (None,))[0], len(corpus) - len(study.filled)
    files = f" from {counted(len(corpus.files), 'file')}" * (len(corpus.files) > 1)
    return [
        f"Read {counted(len(corpus), 'document')}{files} as {language_name(corpus.language)}.",
        f"They are in the column “{shorten(column)}”, and rows are numbered from #0."
        * bool(column),
        f"Their median length is {counted(round(lengths.median()), 'word')}, "
        f"from {lengths.min():,} to {lengths.max():,}." * (len(corpus) > 1),
        f"Of {counted(study.word_count, 'word')}, {study.kept.lengths.sum():,} were kept for "
        f"counting, as {counted(study.counts.shape[1], 'distinct term')}.",
        f"{counted(empty, 'document')} {'has' if empty == 1 else 'have'} no terms: "
        "no text, or only words that were dropped." * bool(empty),
        "Distinctive terms and similarity need two or more documents to compare."
        * (len(study.filled) < 2),
    ]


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
