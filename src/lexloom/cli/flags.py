"""Single flags that several commands share."""

from typing import Annotated

from click import BadParameter

from lexloom.cli.parameters import Option

Period = Annotated[
    str | None,
    Option(
        metavar="UNIT", help="Group the --label dates by hour, day, week, month, quarter or year."
    ),
]


def check_period(period: str | None, label: str | None) -> None:
    """Refuse --period without a column."""
    if period and label is None:
        raise BadParameter("Name the column of dates with --label.", param_hint="--period")


def named_words(given: list[str] | None) -> dict[str, list[str]]:
    """Read the values of a flag such as NAME=WORD,WORD. A lone word is its own name."""
    words: dict[str, list[str]] = {}
    for name, _, own in (it.partition("=") for it in given or ()):
        words.setdefault(name, []).extend(filter(str.strip, (own or name).split(",")))
    return words
