"""LIWC's `.dic`: numbered categories between two lines of `%`, then words with their numbers."""

import re

from lexloom.core.messages.errors import InputError, LineError, listing, warn
from lexloom.core.messages.wording import shorten

_FENCE = re.compile(r"%[\s,;]*")
_CATEGORY = re.compile(r"([0-9]{1,9})\s+(\S.*?)(?:\s+\([^()]*\))?")
# As in "kind <of>131/125" and "like (02 134)125/464".
_RULE = re.compile(r"(?<=\s)(?:<[^<>]+>|\([0-9 ]+\))[0-9]+(?:/[0-9]+)?")
_NEIGHBOUR = re.compile(r"\(\w[\w' ]*\)")  # As in "(i) like*".
_NUMBER = re.compile(r"[0-9]{1,9}")


def is_liwc(lines: list[tuple[int, str]]) -> bool:
    """Tell whether filled lines start as a `.dic` does."""
    return bool(lines and _FENCE.fullmatch(lines[0][1]))


def read_liwc(lines: list[tuple[int, str]], path: str) -> dict[str, list[str]]:
    """Give each category's words, from the filled lines and their numbers."""
    fences = [place for place, (_, line) in enumerate(lines) if _FENCE.fullmatch(line)]
    if len(fences) < 2:
        raise InputError(
            f"{path} is not a LIWC dictionary, whose categories stand between two lines of %. "
            "If it is a plain list of words, end its name with .txt."
        )
    names = _categories(lines[fences[0] + 1 : fences[1]], path)
    categories: dict[str, list[str]] = {name: [] for name in names.values()}
    ruled = []
    for number, line in lines[fences[1] + 1 :]:
        if _FENCE.fullmatch(line):
            continue
        plain, rules = _RULE.subn("", line)
        word, codes = _entry(plain)
        if (has_neighbour := _NEIGHBOUR.search(word)) or rules:
            ruled.append(f"{number:,}")
        elif not codes:
            fault = f' gives "{shorten(word)}" no category. Put its numbers after it.'
            raise LineError(f"{path}:", number, fault)
        for code in () if has_neighbour else codes:
            if not _NUMBER.fullmatch(code) or int(code) not in names:
                fault = f' has the category "{shorten(code)}", which is not listed at the top.'
                raise LineError(f"{path}:", number, f"{fault} List it, or correct the line.")
            categories[names[int(code)]].append(word)
    if ruled:
        where = f"line{'s' * (len(ruled) > 1)} {listing(ruled, 5)}"
        warn(f"Left out the rules of {path} that depend on a neighbouring word: {where}.")
    return categories


def _categories(lines: list[tuple[int, str]], path: str) -> dict[int, str]:
    names: dict[int, str] = {}
    for number, line in lines:
        if not (found := _CATEGORY.fullmatch(line)):
            raise LineError(f"{path}:", number, ' must be a number and a name, as in "1 money".')
        code, name = int(found[1]), " ".join(found[2].split())
        if code in names or name in names.values():
            raise LineError(f"{path}:", number, " repeats a category's number or name. Change it.")
        names[code] = name
    return names


def _entry(line: str) -> tuple[str, list[str]]:
    """Part a word from its numbers: at the first tab, or else where the closing numbers start."""
    word, tab, codes = line.partition("\t")
    if tab:
        return word.strip().strip('"') or '"', codes.replace(",", " ").split()
    parts = line.split()
    end = len(parts)
    while end > 1 and _NUMBER.fullmatch(parts[end - 1]):
        end -= 1
    return " ".join(parts[:end]), parts[end:]
