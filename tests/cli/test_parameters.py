from dataclasses import dataclass
from enum import StrEnum
from typing import Annotated

import click
import pytest

from lexloom.cli.parameters import JOINED, Argument, Option, command_of


class Shape(StrEnum):
    HALF_MOON = "half_moon"


@dataclass(frozen=True)
class Size:
    width: Annotated[int, Option(min=1, help="")] = 1
    line_height: Annotated[float | None, Option(help="")] = None
    colours: Annotated[str | None, Option(help=""), JOINED] = None


WIDE = Size(width=9)


def called(line):
    calls = []

    def draw(
        paths: Annotated[list[str] | None, Argument(help="")] = None,
        size: Size = WIDE,
        bold: Annotated[bool, Option("--bold/--thin", help="")] = True,
        shape: Annotated[Shape | None, Option("-s", help="")] = None,
    ):
        calls.append((paths, size, bold, shape))

    command_of(draw)(line.split(), standalone_mode=False)
    return calls[0]


def test_a_group_has_the_commands_defaults_and_is_gathered_again():
    assert called("") == (None, WIDE, True, None)
    line = "a b --width 3 --line-height 1.5 --colours red,tan --colours blue --thin -s half_moon"
    assert called(line) == (["a", "b"], Size(3, 1.5, "red,tan,blue"), False, Shape.HALF_MOON)


@pytest.mark.parametrize("line", ["--width 0", "--width x", "--line-height x", "-s star"])
def test_a_value_is_checked_against_its_annotation(line):
    with pytest.raises(click.BadParameter):
        called(line)
