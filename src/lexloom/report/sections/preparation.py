"""The steps that ran, and what each one removed."""

import numpy as np
import pyarrow.compute as pc

from lexloom.core.messages.wording import counted, shorten
from lexloom.core.text.phrases import spelled
from lexloom.objects.corpus import Corpus
from lexloom.objects.tokens import Tokens
from lexloom.report.chain import Chain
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
    rows = [
        (_PURPOSES.get(link.verb, link.verb), shorten(link.call, 70), *_effect(link))
        for link in stages.terms.links()
    ]
    headings = ("Step", "Call", "Left", "Removed", "Most removed")
    values = {
        "table": Table("steps", [(heading, "text") for heading in headings], rows),
        "unasked": "; ".join(CLEANINGS[name] for name in study.cleaned_unasked),
        "is_mail": needs_cleaning(study.corpus, "mail"),
        "bursts": ", ".join(shorten(word, 20) for word in study.bursts),
    }
    lines = [f"corpus = corpus{stages.texts.code()}"] if stages.texts.before else []
    lines += [
        f"words = corpus{stages.words.code(stages.texts)}",
        f"kept = words{stages.kept.code(stages.words)}",
        f"counts = kept{stages.terms.code(stages.kept)}.count()",
        f"vectors = {study.meanings_code or 'counts.tfidf()'}",
    ]
    return Section("Steps", "steps.html", values, "\n".join(lines))


def _effect(link: Chain) -> tuple[str, str, str]:
    """Say what is left after a step, how much it removed, and the commonest of that."""
    assert link.before
    before, after = link.before.value, link.value
    if link.verb == "sentences":
        return counted(len(after), "sentence"), "", ""
    size, noun = _size(after), "character" if isinstance(after, Corpus) else "token"
    if link.verb in ("tokenize", "ngrams") or (lost := _size(before) - size) <= 0:
        return counted(size, noun), "", ""
    examples = _most_removed(before, after) if isinstance(after, Tokens) else ""
    return counted(size, noun), f"{lost:,} ({lost / (lost + size):.1%})", examples


def _size(stage: Corpus | Tokens) -> int:
    if isinstance(stage, Corpus):
        return int(pc.sum(pc.utf8_length(stage._texts.to_arrow())).as_py() or 0)
    return int(stage.lengths.sum())


def _most_removed(before: Tokens, after: Tokens) -> str:
    old, new = before._stream, after._stream
    if len(old.hidden) != len(new.hidden):
        return ""
    gone = np.flatnonzero((old.hidden == 0) & (new.hidden != 0))
    totals = np.bincount(new.ids, minlength=len(new.hidden))[gone]
    # A form has an entry for each way that it was typed.
    forms = spelled(new.forms.take(gone)).to_arrow().to_pandas().to_frame("form")
    ranked = forms.assign(total=totals).groupby("form")["total"].sum().nlargest(EXAMPLES)
    return " ".join(shorten(form, 20) for form in ranked.index[ranked > 0])
