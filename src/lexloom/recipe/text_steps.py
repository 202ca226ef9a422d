"""The steps from texts to texts."""

from dataclasses import dataclass
from typing import Any

from lexloom.cleaning.pipeline import clean
from lexloom.core.messages.options import flag
from lexloom.core.text.strings import Strings
from lexloom.recipe.base import Step


@dataclass(frozen=True, eq=False, repr=False)
class Clean(Step[Strings, Strings], saved_as="Clean"):
    """Removes what is switched on, and tidies spaces."""

    html: bool = False
    urls: bool = False
    emails: bool = False
    digits: bool = False
    punctuation: bool = False
    accents: bool = False
    gutenberg: bool = False
    mail: bool = False
    mojibake: bool = False
    spaces: bool = True

    verb, takes, gives = "clean", "texts", "texts"

    def apply(self, data: Strings) -> Strings:
        return clean(data, **self.__dict__)

    def _checked(self) -> dict[str, Any]:
        return {name: flag(name, is_on) for name, is_on in self.__dict__.items()}
