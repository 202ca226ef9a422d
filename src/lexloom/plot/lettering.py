"""Fonts that have the letters of users' words."""

import os
import unicodedata
from collections.abc import Iterable
from functools import cache
from pathlib import Path

import pandas as pd
import regex
from matplotlib import __version_info__, rcParams
from matplotlib.font_manager import FontProperties, findfont, fontManager, get_font
from matplotlib.text import Text

from lexloom.core.messages.errors import InputError, listing, suggestion, warn
from lexloom.core.messages.wording import shorten
from lexloom.core.metadata.groups import MISSING

Font = str | os.PathLike[str] | None
LONGEST = 32
SHAPES_TEXT = __version_info__ >= (3, 11)
"""Whether Matplotlib lays out scripts that run from the right, or whose letters join and move."""
# Letters that run from the right, and vowel signs that stand before or around their consonant.
_SHAPED = regex.compile(r"(?=\p{L})[\p{Bidi_Class=R}\p{Bidi_Class=AL}]|\p{Mc}")


class Lettering:
    """Spells labels and picks their fonts: the user's, Matplotlib's, then any that is installed."""

    def __init__(self, font: Font) -> None:
        self._families: list[str] = list(rcParams["font.family"])
        self._file: str | None = None
        self._undrawable: set[str] = set()
        if font is None:
            return
        installed = {name.casefold(): name for name in _installed()}
        if str(font).casefold() in installed:
            self._families.insert(0, installed[str(font).casefold()])
        elif Path(str(font)).is_file() and _can_open(str(font)):
            self._file = str(font)
        else:
            raise InputError(
                f'font="{font}" is neither an installed font nor a .ttf, .otf or .ttc file.'
                + suggestion(font, installed.values())
            )

    def spell(self, values: Iterable[object], longest: int = LONGEST) -> list[str]:
        """Give short labels of one line. A letter that no font has becomes its code, with a warning."""
        names = [" ".join(name_of(value).split()) for value in values]
        labels = [shorten(name, longest) for name in names]
        lacking = {
            letter
            for label in labels
            if not self._file_has(label)
            for letter in label
            if not self._find(letter)
        }
        if lacking - self._undrawable:
            scripts = listing(sorted({_script(letter) for letter in lacking}))
            warn(
                f"No font that Matplotlib can use has the {scripts} characters "
                f"{listing(sorted(lacking), 5)}, so their codes are drawn. "
                'Pass font="path/to/font.ttf" with a font that has them, such as a Noto font.'
            )
            self._undrawable |= lacking
        if not SHAPES_TEXT and (scripts := listing(_needing_shaping(labels, lacking))):
            warn(
                f"Matplotlib 3.10 draws {scripts} letters unjoined or in the wrong order. "
                "Run pip install --upgrade matplotlib, and start Python again."
            )
        codes = {ord(letter): f"[U+{ord(letter):04X}]" for letter in lacking}
        return [
            label if self._file_has(label) else _with_codes(name, codes, longest)
            for name, label in zip(names, labels, strict=True)
        ]

    def font_of(self, label: str, size: float) -> FontProperties:
        """Give the font for a label that `spell` gave."""
        file = self._file if self._file_has(label) else None
        return FontProperties(family=self._families, fname=file, size=size)

    def dress(self, texts: Iterable[Text]) -> None:
        """Give drawn labels their fonts, and keep `$x$` from being read as a formula."""
        for text in texts:
            font = self.font_of(text.get_text(), float(text.get_fontsize()))
            text.set(fontproperties=font, parse_math=False, usetex=False)

    def _file_has(self, label: str) -> bool:
        return self._file is not None and all(_has(self._file, letter) for letter in label)

    def _find(self, letter: str) -> bool:
        """Tell whether some font has a letter, and add that font to those in use."""
        if any(_has(_file_of(family), letter) for family in self._families):
            return True
        family = next((name for name, file in _installed().items() if _has(file, letter)), None)
        if family:
            self._families.append(family)
        return family is not None


def name_of(value: object) -> str:
    """Spell a name, a group's value or several values."""
    if isinstance(value, tuple):
        return " / ".join(map(name_of, value))
    if pd.api.types.is_scalar(value) and pd.isna(value):
        return MISSING
    if isinstance(value, pd.Timestamp) and value == value.normalize():
        return str(value.date())
    return str(value)


def _with_codes(name: str, codes: dict[int, str], longest: int) -> str:
    """Keep fewer letters where their codes would make the label too long."""
    labels = (shorten(name, most).translate(codes) for most in range(longest, 0, -1))
    return next(label for label in labels if len(label) <= longest)


def _needing_shaping(labels: list[str], lacking: set[str]) -> list[str]:
    letters = set("".join(labels)) - lacking
    return sorted({_script(letter) for letter in letters if _SHAPED.match(letter)})


def _script(letter: str) -> str:
    if unicodedata.category(letter)[0] not in "LM":
        return "emoji or symbol"
    first = unicodedata.name(letter, "unnamed").split()[0]
    return "Chinese or Japanese (Han)" if first == "CJK" else first.title()


def _installed() -> dict[str, str]:
    """Give the file of each upright family, the plain sans-serif ones first."""
    entries = [
        entry
        for entry in fontManager.ttflist
        # The last resort "has" every letter, as a box, and TeX's fonts put others in their place.
        if entry.style == "normal"
        and entry.weight == 400
        and not entry.name.startswith(("Last Resort", ".LastResort", "cm"))
    ]
    entries.sort(key=lambda entry: ("Sans" not in entry.name, len(entry.name), entry.name))
    return {entry.name: entry.fname for entry in entries}


def _file_of(family: str) -> str:
    return findfont(FontProperties(family=[family]))


@cache
def _can_open(file: str) -> bool:
    try:
        return bool(get_font(file).scalable)
    except OSError, RuntimeError:
        return False


def _has(file: str, letter: str) -> bool:
    takes_no_room = unicodedata.category(letter) == "Cf" or "\ufe00" <= letter <= "\ufe0f"
    return takes_no_room or (_can_open(file) and get_font(file).get_char_index(ord(letter)) != 0)
