import inspect
from dataclasses import dataclass

from lexloom.cli.flags import with_flag_groups


@dataclass(frozen=True)
class Size:
    width: int = 1
    height: int = 2


WIDE = Size(width=9)


def test_a_group_is_spread_with_the_commands_defaults_and_gathered_again():
    calls = []

    def draw(size: Size = WIDE, bold: bool = False):
        calls.append((size, bold))

    command = with_flag_groups(draw)
    defaults = {name: flag.default for name, flag in inspect.signature(command).parameters.items()}
    assert defaults == {"width": 9, "height": 2, "bold": False}
    command(width=3, height=4, bold=True)
    assert calls == [(Size(3, 4), True)]
