"""Writing the Python that a report shows."""

from lexloom.objects.corpus import Corpus
from lexloom.objects.tokens import Tokens
from lexloom.recipe.base import AnyStep
from lexloom.recipe.token_steps import TokenStep

_LONGEST_LITERAL = 60_000


def steps_between(start: Corpus | Tokens, end: Corpus | Tokens) -> tuple[AnyStep, ...]:
    """Give the steps that made `end` from `start`."""
    return end.recipe.steps[len(start.recipe) :]


def python_chain(start: Corpus | Tokens, end: Corpus | Tokens) -> str:
    """Write the calls that made `end` from `start`.

    >>> start = lx.Corpus("The red fox").tokenize()
    >>> python_chain(start, start.lower().keep(min_length=3))
    '.lower().keep(min_length=3)'
    """
    return "".join(f".{_in_full(step)}" for step in steps_between(start, end))


def python_call(name: str, /, *arguments: object, **options: object) -> str:
    """Write a call, without the values that are None."""
    given = [_literal(value) for value in arguments if value is not None]
    given += [f"{key}={_literal(value)}" for key, value in options.items() if value is not None]
    return f"{name}({', '.join(given)})"


def _in_full(step: AnyStep) -> str:
    """A printed step shows only the start of a list of words."""
    return python_call(step.verb, **step.settings) if isinstance(step, TokenStep) else repr(step)


def _literal(value: object) -> str:
    written = repr(list(value) if isinstance(value, tuple) else value)
    return written if len(written) <= _LONGEST_LITERAL else "YOUR_LIST_TOO_LONG_TO_SHOW"
