"""Checks on the options that users pass. Each returns the value as plain data.

A `name` is shown as its flag by a command that has one. If the flag is another, pass a `Message`.
"""

from collections.abc import Callable, Collection, Iterable
from functools import wraps
from math import inf, isfinite
from numbers import Integral, Real
from typing import Any, cast

from lexloom.core.messages.errors import InputError, InputTypeError, listing, suggestion
from lexloom.core.messages.spelling import Message, keyword


def unless_none[Choice](check: Callable[[object], Choice], value: object) -> Choice | None:
    """Check an option that may be left out."""
    return None if value is None else check(value)


def one_of[Choice](name: str, value: object, choices: Collection[Choice]) -> Choice:
    """Require one of a few values."""
    for choice in choices:
        if isinstance(value, type(choice)) and value == choice:
            return choice
    allowed = Message(
        listing([repr(choice) for choice in choices], 50),
        listing([repr("none" if choice is None else choice) for choice in choices], 50),
    )
    raise InputError(
        _named(name) + f" cannot be {value!r}.{suggestion(value, choices)} Choose " + allowed + "."
    )


def flag(name: str, value: object) -> bool:
    """Require True or False, so that a string such as "no" does not switch something on."""
    if value not in (True, False):
        raise InputTypeError(_named(name) + f" must be True or False, not {value!r}.")
    return bool(value)


def whole_number(name: str, value: object, least: int = 1, hint: str = "") -> int:
    """Require an integer of at least `least`."""
    if isinstance(value, bool) or not isinstance(value, int | Integral) or int(value) < least:
        message = _named(name) + f" must be a whole number, {least} or more, not {value!r}."
        raise InputError(message + (hint and " " + hint))
    return int(value)


def number(name: str, value: object, least: float = 0, most: float = inf, hint: str = "") -> float:
    """Require a finite number from `least` to `most`."""
    is_number = isinstance(value, Real) and not isinstance(value, bool) and isfinite(value)
    if is_number and isinstance(value, Real) and least <= float(value) <= most:
        return float(value)
    bounds = f"{least} or more" if most == inf else f"from {least} to {most}"
    raise InputError(
        _named(name) + f" must be a number, {bounds}, not {value!r}." + (hint and " " + hint)
    )


def k_or_top[Verb: Callable[..., Any]](verb: Verb) -> Verb:
    """Let a verb that ranks take its number of results as `k` or as `top`, as commands do."""
    own, other = ("k", "top") if "k" in _parameters(verb) else ("top", "k")

    @wraps(verb)
    def call(*arguments: Any, **options: Any) -> Any:
        if other in options:
            if own in options:
                raise InputTypeError("k and top mean the same. Give only one of them.")
            options[own] = options.pop(other)
        return verb(*arguments, **options)

    return cast(Verb, call)


def word_list(name: str, words: object) -> tuple[str, ...]:
    """Require words. A lone `str` is one word, and a set comes back sorted."""
    if isinstance(words, str):
        return (words,)
    if not isinstance(words, Iterable) or isinstance(words, bytes):
        raise InputTypeError(
            _named(name) + f" must be a list of words, not {type(words).__name__}."
        )
    found = list(words)
    for word in found:
        if not isinstance(word, str):
            raise InputTypeError(
                _named(name) + f" must hold only words (str), but it holds {word!r}."
            )
    return tuple(map(str, sorted(found) if isinstance(words, set | frozenset) else found))


def _parameters(function: Callable[..., Any]) -> tuple[str, ...]:
    code = function.__code__
    return code.co_varnames[: code.co_argcount + code.co_kwonlyargcount]


def _named(name: str) -> str:
    return keyword(name) if name.isidentifier() and not isinstance(name, Message) else name
