"""The compiled parser of lines that hold a word and its numbers."""

import numpy as np

from lexloom.core.compute.arrays import Array
from lexloom.core.compute.compiled import helper, kernel, signed, unsigned

_NEWLINE, _SPACE, _TAB, _RETURN, _PLUS, _MINUS, _POINT, _ZERO, _LETTER_E = b"\n \t\r+-.0e"
_POWERS = np.array([float(10**power) for power in range(100)])
_FULL = 10**17  # Further digits could overflow, and are far below a float32's precision.
OVERFLOW = 2.0**128 - 2.0**103
"""The least number that rounds to an infinite float32."""


@helper
def _is_blank(byte: int) -> bool:
    return (byte == _SPACE) | (byte == _TAB) | (byte == _RETURN)


@helper
def _skip_blanks(data: Array, position: int) -> int:
    while _is_blank(data[unsigned(position)]):
        position += 1
    return position


@helper
def _skip_field(data: Array, position: int) -> int:
    while not _is_blank(data[unsigned(position)]) and data[unsigned(position)] != _NEWLINE:
        position += 1
    return position


@helper
def _digits(data: Array, position: int, value: int) -> tuple[int, int, int]:
    """Append a run of digits to `value`. Give it, the run's end, and how many did not fit."""
    dropped = 0
    while True:
        digit = signed(data[unsigned(position)]) - _ZERO
        if unsigned(digit) > unsigned(9):
            return value, position, dropped
        if value < _FULL:
            value = value * 10 + digit
        else:
            dropped += 1
        position += 1


@helper
def _number(data: Array, position: int) -> tuple[float, int]:
    """Give the value of the field at `position` and its end, which is -1 if it is no number."""
    negative = signed(data[unsigned(position)] == _MINUS)
    start = position + (negative | signed(data[unsigned(position)] == _PLUS))
    mantissa, position, exponent = _digits(data, start, 0)
    length = position - start
    if data[unsigned(position)] == _POINT:
        start = position + 1
        mantissa, position, dropped = _digits(data, start, mantissa)
        exponent -= position - start - dropped
        length += position - start
    if data[unsigned(position)] | 0x20 == _LETTER_E:
        sign = data[unsigned(position + 1)]
        start = position + 1 + signed((sign == _MINUS) | (sign == _PLUS))
        written, position, _ = _digits(data, start, 0)
        exponent += -written if sign == _MINUS else written
        length = length if position > start else 0
    after = data[unsigned(position)]
    if not length or not (_is_blank(after) | (after == _NEWLINE)):
        return 0.0, -1
    # Up to 15 digits and 10**22, both operands are exact, so the result is correctly rounded.
    power = _POWERS[unsigned(min(abs(exponent), len(_POWERS) - 1))]
    value = mantissa / power if exponent < 0 else mantissa * power
    return value * (1 - 2 * negative), position


@kernel
def parse_lines(
    data: Array, position: int, row: int, starts: Array, ends: Array, matrix: Array
) -> tuple[int, int, int]:
    """Parse from `position` into `matrix[row:]`, with each word's span in `starts` and `ends`.

    `data` ends with a newline. A word runs up to the first number after its first field. Stop at
    the end, or before a line that does not fit; give that position, the next row and the lines passed.
    """
    lines = 0
    while position < len(data):
        start = _skip_blanks(data, position)
        at = start
        if data[start] != _NEWLINE:
            if row == len(matrix):
                break
            end = _skip_field(data, start)
            at, column = _skip_blanks(data, end), 0
            while data[unsigned(at)] != _NEWLINE and column < matrix.shape[1]:
                value, after = _number(data, at)
                if after < 0 and column == 0:
                    after = end = _skip_field(data, at)
                elif after < 0 or abs(value) >= OVERFLOW:
                    break
                else:
                    matrix[unsigned(row), unsigned(column)] = value
                    column += 1
                at = _skip_blanks(data, after)
            if column < matrix.shape[1] or data[at] != _NEWLINE:
                break
            starts[row], ends[row] = start, end
            row += 1
        position = at + 1
        lines += 1
    return position, row, lines
