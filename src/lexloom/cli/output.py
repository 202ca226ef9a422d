"""The flags that say where a table goes: to a file, a pipe or a terminal."""

import errno
import io
import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from click import BadParameter
from click.exceptions import Exit

from lexloom.cli.messages import say
from lexloom.cli.parameters import Option
from lexloom.cli.source import Source
from lexloom.cli.steps import TextSteps
from lexloom.core.files.paths import PathLike, as_location, check_output, suffix_of
from lexloom.core.files.remote import is_url
from lexloom.core.messages.errors import FileError
from lexloom.core.messages.wording import counted, visible

if TYPE_CHECKING:
    from lexloom.objects.corpus import Corpus
    from lexloom.reading.writing import Piece


class Format(StrEnum):
    CSV = "csv"
    JSON = "json"
    JSONL = "jsonl"


@dataclass(frozen=True)
class Output:
    """Where a command's table goes."""

    output: Annotated[
        str | None,
        Option("--output", "-o", metavar="FILE", help="Write a file; its suffix sets the format."),
    ] = None
    format: Annotated[
        Format | None, Option(help="Print this format. By default a pipe gets CSV.")
    ] = None

    def __post_init__(self) -> None:
        if self.path and self.format and self.suffix != f".{self.format}":
            message = f"The name given to -o sets a file's format. End it with .{self.format}."
            raise BadParameter(message, param_hint="--format")

    @property
    def path(self) -> PathLike | None:
        if self.output is None or self.output == "-":
            return None
        return self.output if is_url(self.output) else Path(self.output)

    @property
    def suffix(self) -> str:
        return suffix_of(self.path) if self.path else ""

    @property
    def is_pretty(self) -> bool:
        """Whether the table is laid out for a reader at a terminal."""
        return not self.path and not self.format and sys.stdout.isatty()

    def check_suffix(self) -> None:
        """Refuse a name that no table can be written to."""
        if self.path:
            from lexloom.reading.writing import writer_for

            writer_for(self.path)

    def write(self, table: "Piece", *, whole: bool = False, is_result: bool = True) -> None:
        """Send `table` on its way. A terminal gets only the first rows, unless `whole` is set.

        A file that `is_result` is passed over when its folder is read.
        """
        self.report(self.send([table], whole=whole, is_result=is_result))

    def anywhere(self) -> "Output":
        """Give the same output for a worker, which has another working folder."""
        return replace(self, output=as_location(self.path)) if self.path else self

    def report(self, rows: int) -> None:
        """Say what `send` wrote to a file."""
        if self.path:
            say(f"Wrote {counted(rows, 'row')} to {self.path}.")

    def send(
        self, pieces: Iterable["Piece"], *, whole: bool = False, is_result: bool = True
    ) -> int:
        """Write a table that comes in pieces. Give the number of rows that went to a file."""
        from lexloom.reading.writing import write_stream, write_table

        if self.path:
            return write_table(pieces, self.path, is_result=is_result)
        format: Any = (self.format or Format.CSV).value
        with standard_output():
            if self.is_pretty:
                from lexloom.cli.pretty import print_table

                print_table(pieces, whole=whole)
            elif sys.stdout.isatty():
                data = io.BytesIO()
                write_stream(pieces, data, format)
                print(*map(visible, data.getvalue().decode().split("\n")), sep="\n", end="")
            else:
                write_stream(pieces, sys.stdout.buffer, format)
        return 0


def check_target(
    target: PathLike | None, source: Source, steps: TextSteps, other_inputs: Iterable[PathLike]
) -> None:
    """Refuse an output that is unfit, or is one of the files that flags name."""
    if target:
        source.protect_redirected_file(check_output(target, [*steps.files, *other_inputs]))


def read_for(
    target: PathLike | None,
    source: Source,
    steps: TextSteps,
    *,
    other_inputs: Iterable[Path] = (),
    or_sample: bool = False,
    prepared: bool = True,
) -> "Corpus":
    """Read and clean the corpus. A `target` that is unfit or an input is refused before that."""
    check_target(target, source, steps, other_inputs)
    corpus = source.read_or_sample() if or_sample else source.corpus(source.listed())
    if target:
        check_output(target, corpus.files)
    return steps.prepare(corpus) if prepared else corpus


@contextmanager
def standard_output() -> Iterator[None]:
    """End quietly when the reader has had enough, as `head` does, and loudly on a full disk."""
    try:
        yield
        sys.stdout.flush()
    except OSError as error:
        with suppress(OSError):  # Python would fail again on what is left in the buffer.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if error.errno in (errno.EPIPE, errno.EINVAL):  # The second is Windows' closed pipe.
            raise Exit from None
        raise FileError(f"Cannot write to standard output: {error.strerror}.") from error
