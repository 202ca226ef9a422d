"""The flags that say what to read."""

import glob
import os
import re
from contextlib import suppress
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from click import BadParameter

import lexloom as lx
from lexloom.cli.columns import column_named, columns_named
from lexloom.cli.messages import say
from lexloom.cli.parameters import JOINED, Argument, Option
from lexloom.cli.saved import refuse_saved
from lexloom.cli.where import masks_of, why_none_pass
from lexloom.core.files.paths import PathLike, as_path
from lexloom.core.files.remote import is_url
from lexloom.core.messages.errors import InputError, listing, unknown_column, warn

if TYPE_CHECKING:
    from lexloom.objects.corpus import Corpus
    from lexloom.reading.documents import Reading
    from lexloom.scale.scans import Scan

LABELS_FOR_FILES = (
    "Text files get labels from their subfolders (--label folder), or from their names, "
    'as with --name-pattern "(?P<year>[0-9]+)" --label year.'
)
_PATH_MARKS = re.compile(r"[/\\]|\.\w")


@dataclass(frozen=True)
class Source:
    """Where the documents come from."""

    paths: Annotated[
        list[str] | None,
        Argument(metavar="[PATH]...", help="Files, folders or wildcards; - is standard input."),
    ] = None
    text: Annotated[
        list[str] | None,
        Option(
            metavar="COLUMN", help="The column that holds the texts. Repeat it to join several."
        ),
    ] = None
    label: Annotated[
        str | None,
        Option(metavar="COLUMN,COLUMN", help="The metadata columns that group the documents."),
        JOINED,
    ] = None
    language: Annotated[
        str | None, Option(metavar="CODE", help="The texts' language. By default it is detected.")
    ] = None
    input_format: Annotated[
        str | None, Option(metavar="SUFFIX", help="Read the files as txt, csv, jsonl and so on.")
    ] = None
    header: Annotated[
        str, Option(metavar="ROWS", help="A table's header rows, from 0: such as 0, 0,1 or none.")
    ] = "auto"
    delimiter: Annotated[
        str | None, Option(metavar="SIGN", help="What parts a table's cells, such as ; or tab.")
    ] = None
    encoding: Annotated[
        str | None, Option(metavar="NAME", help="The files' encoding, such as cp1252.")
    ] = None
    errors: Annotated[
        str, Option(metavar="HOW", help="What to do with damaged bytes: strict, replace or ignore.")
    ] = "strict"
    name_pattern: Annotated[
        str | None,
        Option(metavar="REGEX", help="Turn file names into metadata, one column a named group."),
    ] = None
    sheet: Annotated[
        str | None, Option(metavar="NAME", help="The sheet to read from an Excel file.")
    ] = None
    unit: Annotated[
        str,
        Option(
            metavar="WHAT", help="One document of a text file: file, line, paragraph or message."
        ),
    ] = "file"
    whole_page: Annotated[
        bool, Option("--whole-page", help="Read all of a web page, not only its main content.")
    ] = False
    where: Annotated[
        list[str] | None,
        Option(
            metavar="CONDITION",
            help='Take only these documents: "stars <= 2", or COLUMN=VALUE. May be repeated.',
        ),
    ] = None

    def __post_init__(self) -> None:
        masks_of(self.where)  # A mistyped condition fails before any file is read.

    @property
    def options(self) -> dict[str, Any]:
        """The options of `lx.read` that were given, but for the language."""
        given = {
            field.name.removeprefix("input_"): value
            for field in fields(self)
            if field.name not in ("paths", "label", "language", "where")
            and (value := getattr(self, field.name) or field.default) != field.default
        }
        if "header" in given:
            given["header"] = _header_rows(self.header)
        return given

    def read_or_sample(self) -> "Corpus":
        """Read the documents, or with no path take the sample."""
        if self.paths or self.options:
            return self.corpus(self.listed())
        return self._picked(lx.sample())

    def by(self, corpus: "Corpus | Scan") -> str | list[str] | None:
        """Give the column or columns of --label as the corpus spells them, to pass as `by=`."""
        if self.label is None:
            return None
        known = corpus if isinstance(corpus, lx.Corpus) else corpus._opening()
        names = columns_named(self.label, known._documents.table)
        if known is corpus:  # A scan's later files may have columns that its first lacks.
            _check_labels(names, known)
        return names[0] if len(names) == 1 else names

    def listed(self, most_piped: int | None = None) -> "Reading":
        """List the files. Standard input of over `most_piped` bytes goes to a temporary one."""
        from lexloom.reading.documents import Reading
        from lexloom.reading.spooling import spooled

        if not self.paths:
            raise _no_path()
        refuse_saved(self.paths)
        return spooled(Reading.checked(self.paths, **self.options), most_piped)

    def corpus(self, reading: "Reading") -> "Corpus":
        """Read the listed files into memory."""
        from lexloom.objects.sources import corpus_of

        if not self.detects:
            return self._picked(corpus_of(reading, self.language))
        corpus = self._picked(corpus_of(reading, None))
        return corpus._but(_language=detected(corpus), _is_assumed=False)

    @property
    def detects(self) -> bool:
        """Whether the language is to be told from the texts."""
        return self.language is None or self.language.strip().lower() == "auto"

    def for_saved(self) -> "Source":
        """Give the source for a saved model, which keeps its own language."""
        return replace(self, language="en") if self.detects else self

    def with_query(self, command: str) -> tuple["Source", str]:
        """Take the last of two or more arguments off the paths, as what to look for."""
        *paths, query = self.paths or [""]
        missing = [path for path in paths if not _may_exist(path)]
        if missing and os.path.exists(query) and missing == paths:  # noqa: PTH110
            raise BadParameter(
                f'Put the files first: lexloom {command} {query} "{" ".join(paths)}"'
            )
        found = paths[: len(paths) - len(missing)]
        if (
            missing
            and found
            and paths[len(found) :] == missing
            and not any(map(_PATH_MARKS.search, missing))
        ):
            raise BadParameter(
                f"There is no file or folder {missing[0]}. To look for several words, put them in "
                f'quotes: "{" ".join([*missing, query])}"'
            )
        if Path(query).suffix and os.path.isfile(query):  # noqa: PTH113
            say(f'Note: Looking for "{query}", the last argument, though it is also a file.')
        return replace(self, paths=paths), query

    def _picked(self, corpus: "Corpus") -> "Corpus":
        self.by(corpus)
        kept = corpus
        for mask in masks_of(self.where, corpus._documents.table):
            kept = kept.filter(mask)
        if self.where and not len(kept):
            raise InputError(why_none_pass(corpus._documents, self.where))
        return kept

    @property
    def title(self) -> str:
        """Name the input without the folders above it, which a shared report should not reveal."""
        if not self.paths:
            return "The lexloom sample"
        names = [
            "Standard input" if path == "-" else Path(os.path.abspath(path)).name or path  # noqa: PTH100
            for path in self.paths
        ]
        return ", ".join(names) if len(names) <= 3 else f"{names[0]} and {len(names) - 1:,} more"

    def protect_redirected_file(self, output: PathLike) -> None:
        """Refuse `lexloom ... - -o a.csv < a.csv`, where the corpus cannot know its own file."""
        with suppress(OSError):
            if "-" in (self.paths or ()) and os.path.samestat(os.fstat(0), Path(output).stat()):
                raise InputError(f"{output} is an input file. Choose another name for the output.")


def no_label(request: str, corpus: "Corpus") -> BadParameter:
    """Build the error of a command that needs --label."""
    columns = listing(list(corpus._documents.table))
    known = f"The columns: {columns}." if columns else LABELS_FOR_FILES
    return BadParameter(f"{request} {known}", param_hint="--label")


def _check_labels(names: list[str], corpus: "Corpus") -> None:
    columns, text = list(corpus._documents.table), corpus._text_column
    for name in (name for name in names if name not in columns):
        if text and column_named(name, text[:1]) == text[0]:
            raise InputError(
                f'The column "{text[0]}" holds the texts, so it cannot be the --label. '
                "Name another column with --label, or with --text."
            )
        error = unknown_column("The metadata", name, columns)
        if text is None and not columns:
            raise InputError(f"{error} {LABELS_FOR_FILES}")
        raise InputError(
            f"{error} --label takes a table's column, or a named group of --name-pattern."
        )


def _header_rows(typed: str) -> list[int]:
    if typed.lower() == "none":
        return []
    if not re.fullmatch(r"[0-9]{1,9}(?:, ?[0-9]{1,9})*", typed):
        raise BadParameter(
            "Give row numbers from 0, as in 0 or 0,1, or none.", param_hint="--header"
        )
    return list(map(int, typed.split(",")))


def _may_exist(path: str) -> bool:
    is_special = path == "-" or is_url(path) or glob.has_magic(path)
    return is_special or os.path.exists(as_path(path))  # noqa: PTH110


def _no_path() -> BadParameter:
    return BadParameter("Give a file or folder, or - for standard input.", param_hint="PATH")


def detected(corpus: "Corpus") -> str:
    """Tell the language from a sample, and say so unless it is English."""
    from lexloom.annotate.languages import main_language
    from lexloom.language.codes import language_code, language_name

    code = language_code(main_language(corpus._texts) or "en")
    if code != "en":
        warn(
            f"Took the texts for {language_name(code)} ({code}). If that is wrong, add --language CODE."
        )
    return code
