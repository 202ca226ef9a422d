"""Telling further header rows, which survey tools write under the names, from the first answers."""

import re

NUMBER = re.compile(r"[-+]?\d[\d.,:/ TZ+-]*")
"""A number, a date or a time."""

_MOST_ROWS = 2
_CODE = re.compile(r"[A-Za-z]{1,3}\d[\w.#]*")
_OF_A_TOOL = re.compile(r'\{"*ImportId"*:.*|(?:Open-Ended )?Response')
_MISSING = re.compile(r"(?i)n/?a|nan|none|null|unknown|missing|not \w+|no answer|\W*")


def further_rows(names: list[str], below: list[list[str]]) -> int:
    """Count the rows under the names that describe the columns, and hold no answers.

    >>> further_rows(["Q1", "Q2"], [["How old are you?", "Why?"], ["31", "It was cheap."]])
    1
    >>> further_rows(["age", "why"], [["unknown", "Why not?"], ["31", "It was cheap."]])
    0
    """
    for count in range(min(_MOST_ROWS, len(below)), 0, -1):
        rows = [names, *below[:count]]
        if any(len(row) != len(names) or any(map(NUMBER.fullmatch, row)) for row in rows):
            continue
        answers = [row for row in below[count:] if len(row) == len(names)]
        columns = [[row[place] for row in answers if row[place]] for place in range(len(names))]
        if sum(map(_evidence, names, rows[-1], columns, strict=True)) >= 2:
            return count
    return 0


def _evidence(name: str, cell: str, under: list[str]) -> int:
    """Give 2 for a cell that no answer would be, and 1 for an unlikely one."""
    if _MISSING.fullmatch(cell) or cell in under:
        return 0
    is_question = cell.endswith("?") and not any(answer.endswith("?") for answer in under)
    has_numbers = bool(under) and all(map(NUMBER.fullmatch, under))
    if _OF_A_TOOL.fullmatch(cell):
        return 1 + (cell != "Response" or has_numbers)
    if is_question and (has_numbers or _CODE.fullmatch(name)):
        return 2
    return int(has_numbers or _letters(cell) == _letters(name))


def _letters(name: str) -> str:
    return "".join(filter(str.isalnum, name.casefold()))
