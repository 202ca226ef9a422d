"""What a user can say about how files are read."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, Self

from lexloom.core.messages.errors import InputError, InputTypeError
from lexloom.core.messages.options import flag, one_of, whole_number
from lexloom.core.messages.spelling import Message, instead, option
from lexloom.reading.decoding import Decoder

type Header = Literal["auto"] | int | Sequence[int] | None

UNITS = ("file", "line", "paragraph", "message")


@dataclass(frozen=True)
class Options:
    """The options of `lx.read`, checked. `None` leaves a thing to be found from the file."""

    texts: tuple[str, ...] = ()
    """The columns that hold the texts."""
    encoding: str | None = None
    errors: str = "strict"
    header: tuple[int, ...] | None = None
    """The rows that are a header, of which the first has the names."""
    delimiter: str | None = None
    sheet: str | None = None
    unit: str = "file"
    whole_page: bool = False

    @classmethod
    def checked(
        cls,
        text: str | Sequence[str] | None = None,
        encoding: str | None = None,
        errors: str = "strict",
        header: Header = "auto",
        delimiter: str | None = None,
        sheet: str | None = None,
        unit: str = "file",
        whole_page: bool = False,
    ) -> Self:
        """Check a user's options."""
        if not isinstance(sheet, str | None):
            raise _not_a("sheet", "a sheet's name", '"Sheet2"', sheet)
        return cls(
            _columns(text),
            Decoder(encoding, errors).encoding,
            errors,
            _rows(header),
            _delimiter(delimiter),
            sheet,
            one_of("unit", unit, UNITS),
            flag("whole_page", whole_page),
        )

    @property
    def text(self) -> str | None:
        """The first column of texts, by which a header is known."""
        return self.texts[0] if self.texts else None

    def decoder(self) -> Decoder:
        """Give a decoder that has guessed nothing yet."""
        return Decoder(self.encoding, self.errors)


def format_option(suffix: str) -> Message:
    """Spell `format=` for a message. A command's `--format` is that of its output."""
    return instead(f'format="{suffix}"', option("input_format", suffix))


def _columns(text: object) -> tuple[str, ...]:
    if text is None:
        return ()
    names = tuple(text) if isinstance(text, list | tuple) else (text,)
    if not names or not all(isinstance(name, str) for name in names):
        raise _not_a("text", "a column's name or a list of them", '"review"', text)
    return tuple(dict.fromkeys(names))


def _rows(header: object) -> tuple[int, ...] | None:
    if isinstance(header, str):
        one_of("header", header, ["auto"])
        return None
    if header is None or isinstance(header, bool):
        return (0,) if header else ()
    rows = header if isinstance(header, Sequence) else [header]
    return tuple(whole_number("header", row, 0) for row in rows)


def _delimiter(delimiter: object) -> str | None:
    if delimiter is None:
        return None
    if not isinstance(delimiter, str):
        raise _not_a("delimiter", "a character", '";"', delimiter)
    mark = "\t" if delimiter in ("\\t", "tab") else delimiter  # A shell makes a tab hard to type.
    if len(mark) != 1 or not mark.isascii() or mark in '"\r\n\0':
        raise InputError(
            option("delimiter") + f" takes one ASCII character, such as ; or tab, not {mark!r}."
        )
    return mark


def _not_a(name: str, kind: str, example: str, value: object) -> InputTypeError:
    message: Message = f"{name} must be {kind}, as in " + option(name, example)
    return InputTypeError(message + f", not {value!r}.")
