"""Naming the step that left no tokens, as a verb and as a flag."""

from lexloom.core.messages.spelling import instead, keyword, option
from lexloom.recipe.base import AnyStep
from lexloom.recipe.token_steps import DropStopwords, Keep, Ngrams, Tokenize, Words

_LEFT_NONE = " left none. Change or leave out that step."


def left_none(step: AnyStep) -> str:
    """Blame a step, and say what to do."""
    match step:
        case Words():
            advice = "To count the rest, add " + keyword("keep_punctuation") + "."
            shell = "the texts have no words. " + advice
        case DropStopwords(words=None):
            shell = "all are stop words. To count them, add " + keyword("keep_stopwords") + "."
        case DropStopwords():
            shell = keyword("stopwords") + " or " + keyword("drop") + _LEFT_NONE
        case Tokenize(pattern=str(pattern)):
            shell = option("pattern", repr(pattern)) + _LEFT_NONE
        case Keep(min_length=int(length)):
            shell = option("min_length", length) + _LEFT_NONE
        case Keep(tag=tuple(tags)):
            shell = option("keep_tag", ",".join(tags)) + _LEFT_NONE
        case Ngrams(low=low, high=high):
            shell = option("ngrams", low if low == high else f"{low}-{high}") + _LEFT_NONE
        case _:
            return f"{step!r}{_LEFT_NONE}"
    return instead(f"{step!r}{_LEFT_NONE}", shell)
