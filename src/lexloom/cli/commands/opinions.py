"""`lexloom sentiment`, `lexloom aspects` and `lexloom keyphrases`"""

from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Annotated

from click import BadParameter

from lexloom.cli.flags import Period, check_period, named_words
from lexloom.cli.output import Output, read_for
from lexloom.cli.parameters import Option
from lexloom.cli.source import Source
from lexloom.cli.steps import TextSteps
from lexloom.cli.streaming import Streaming, send_rows
from lexloom.core.messages.progress import task

if TYPE_CHECKING:
    from pyarrow import Table

    from lexloom.objects.corpus import Corpus


@dataclass(frozen=True)
class Words:
    """A user's own sentiment of some words."""

    word: Annotated[
        list[str] | None,
        Option(
            metavar="WORD=N", help="Give a word your own weight, from -1 to 1. May be repeated."
        ),
    ] = None

    @property
    def weights(self) -> dict[str, float] | None:
        try:
            pairs = (it.rsplit("=", 1) for it in self.word or ())
            return {word: float(weight) for word, weight in pairs} or None
        except ValueError:
            raise BadParameter(
                "Give a word and a number, as in sick=1.", param_hint="--word"
            ) from None


def sentiment(
    source: Source, output: Output, steps: TextSteps, streaming: Streaming, words: Words
) -> None:
    """Give the rows back, each with its sentiment and a score from -1 to 1."""
    output.check_suffix()
    weights, cutting = words.weights, TextSteps(sentences=steps.sentences)
    corpus = streaming.read(output.path, source, cutting)
    cleaning = TextSteps(steps.clean, steps.keep_spaces)
    send_rows(corpus, output, "Scoring", partial(_scored, cleaning, weights))


def aspects(
    source: Source,
    output: Output,
    steps: TextSteps,
    words: Words,
    aspect: Annotated[
        list[str] | None,
        Option(
            metavar="NAME=WORD,WORD",
            help="Look for this aspect, by words or wildcards. May be repeated.",
        ),
    ] = None,
    period: Period = None,
    top: Annotated[
        int,
        Option("--top", "-k", metavar="N", min=1, help="List the N most mentioned, of each group."),
    ] = 20,
) -> None:
    """List what people talk about, with how often they praise and blame it, and quotes."""
    output.check_suffix()
    own = named_words(aspect)
    check_period(period, source.label)
    weights, corpus = words.weights, read_for(output.path, source, steps)
    with task("Finding aspects"):
        by = source.by(corpus)
        table = corpus.aspects(own or None, by=by, period=period, top=top, words=weights)
    quotes = {name: table[name].map(" | ".join) for name in ("negative_quotes", "positive_quotes")}
    table = table.assign(**quotes)
    output.write(table.drop(columns=list(quotes)) if output.is_pretty else table, whole=True)


def keyphrases(
    source: Source,
    output: Output,
    steps: TextSteps,
    period: Period = None,
    top: Annotated[
        int,
        Option(
            "--top",
            "-k",
            metavar="N",
            min=1,
            help="List N phrases of each document or --label group.",
        ),
    ] = 10,
) -> None:
    """List each document's keyphrases, the best first."""
    output.check_suffix()
    check_period(period, source.label)
    corpus = read_for(output.path, source, steps)
    with task("Finding keyphrases"):
        by = source.by(corpus)
        table = (corpus if by is None else corpus.group(by, period=period)).keyphrases(top)
    output.write(table)


def _scored(cleaning: TextSteps, weights: dict[str, float] | None, corpus: "Corpus") -> "Table":
    """Score the cleaned texts, and leave the user's own as they are."""
    from lexloom.cli.layouts import user_rows

    return user_rows(corpus, cleaning.prepare(corpus).sentiment(words=weights))
