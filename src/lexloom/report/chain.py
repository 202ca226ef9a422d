"""Calling verbs while noting each call, so that a report can state exactly what ran."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any

_LONGEST_LITERAL = 60_000


@dataclass(frozen=True)
class Chain:
    """Stands in for a corpus or tokens. Each verb gives a longer chain, with the result as `value`.

    >>> from lexloom.report.chain import Chain
    >>> start = Chain(lx.Corpus("The red fox"))
    >>> end = start.tokenize().keep(min_length=3)
    >>> end.code(start), end.on(lx.Corpus("a hen"), start).to_lists()
    ('.tokenize().keep(min_length=3)', [['hen']])
    """

    value: Any
    before: "Chain | None" = None
    verb: str = ""
    arguments: tuple[object, ...] = ()
    options: dict[str, object] = field(default_factory=dict)

    def __getattr__(self, verb: str) -> Callable[..., "Chain"]:
        method = getattr(self.value, verb)
        return lambda *arguments, **options: Chain(
            method(*arguments, **options), self, verb, arguments, options
        )

    @property
    def call(self) -> str:
        """The last call, as Python."""
        return python_call(self.verb, *self.arguments, **self.options)

    def links(self, start: "Chain | None" = None) -> Iterator["Chain"]:
        """Yield the chain after each verb that followed `start`."""
        if self is not start and self.before is not None:
            yield from self.before.links(start)
            yield self

    def code(self, start: "Chain | None" = None) -> str:
        """Write the calls that followed `start`."""
        return "".join(f".{link.call}" for link in self.links(start))

    def on(self, value: Any, start: "Chain") -> Any:
        """Put something else through the verbs that followed `start`."""
        for link in self.links(start):
            value = getattr(value, link.verb)(*link.arguments, **link.options)
        return value


def python_call(name: str, /, *arguments: object, **options: object) -> str:
    """Write a call, without the values that are None."""
    given = [_literal(value) for value in arguments if value is not None]
    given += [f"{key}={_literal(value)}" for key, value in options.items() if value is not None]
    return f"{name}({', '.join(given)})"


def _literal(value: object) -> str:
    written = repr(value)
    return written if len(written) <= _LONGEST_LITERAL else "YOUR_LIST_TOO_LONG_TO_SHOW"
