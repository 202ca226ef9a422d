"""`lexloom vectorize`"""

from dataclasses import dataclass
from enum import StrEnum
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from click import BadParameter

from lexloom.cli.messages import say
from lexloom.cli.output import Output
from lexloom.cli.parameters import Option
from lexloom.cli.saved import SUFFIX
from lexloom.cli.source import Source
from lexloom.cli.steps import Steps, read_words
from lexloom.cli.streaming import Streaming, deliver
from lexloom.core.files.paths import as_path
from lexloom.core.messages.errors import InputError
from lexloom.core.messages.progress import task
from lexloom.core.messages.wording import counted
from lexloom.objects.preparation import term_matrix

if TYPE_CHECKING:
    from pandas import DataFrame

    from lexloom.objects.matrix import TermMatrix
    from lexloom.objects.tokens import Tokens

MATRIX_SUFFIXES = (SUFFIX, ".npz")


class Weight(StrEnum):
    TFIDF = "tfidf"
    COUNT = "count"
    BINARY = "binary"


@dataclass(frozen=True)
class Counting:
    """Which terms become columns, and what the cells hold."""

    weight: Annotated[Weight, Option(help="What a cell holds.")] = Weight.TFIDF
    tf: Annotated[
        str | None,
        Option(metavar="NAME", help="count (default), share, log, sublinear, augmented or binary."),
    ] = None
    idf: Annotated[
        str | None,
        Option(
            metavar="NAME", help="smooth (default), unsmoothed, classic, shifted, damped or none."
        ),
    ] = None
    norm: Annotated[str | None, Option(metavar="NAME", help="l2 (default), l1 or none.")] = None
    vocabulary: Annotated[
        str | None, Option(metavar="FILE", help="Use these terms, one a line, as the columns.")
    ] = None
    min_docs: Annotated[
        int | None, Option(metavar="N", min=1, help="Drop terms that fewer documents have.")
    ] = None
    max_docs: Annotated[
        int | None, Option(metavar="N", min=1, help="Drop terms that more documents have.")
    ] = None
    min_share: Annotated[
        float | None, Option(metavar="SHARE", help="Like --min-docs, as a share from 0 to 1.")
    ] = None
    max_share: Annotated[
        float | None, Option(metavar="SHARE", help="Like --max-docs, as a share from 0 to 1.")
    ] = None
    max_terms: Annotated[
        int | None, Option(metavar="N", min=1, help="Keep only the N most frequent terms.")
    ] = None

    def __post_init__(self) -> None:
        if self.weight != Weight.TFIDF and self._given("tf", "idf", "norm"):
            raise BadParameter("--tf, --idf and --norm need tfidf.", param_hint="--weight")

    @property
    def files(self) -> tuple[Path, ...]:
        return () if self.vocabulary is None else (as_path(self.vocabulary),)

    def apply(self, tokens: "Tokens") -> "TermMatrix":
        return term_matrix(
            tokens,
            weighting="tfidf" if self.weight == Weight.TFIDF else "count",
            binary=self.weight == Weight.BINARY,
            vocabulary=read_words(self.files[0], "--vocabulary") if self.files else None,
            **self._given("min_docs", "max_docs", "min_share", "max_share", "max_terms"),
            **self._given("tf", "idf", "norm"),
        )

    def _given(self, *names: str) -> dict[str, Any]:
        """Pass on only what the user set, so that the defaults stay the library's."""
        given = {name: value for name in names if (value := getattr(self, name)) is not None}
        return {name: None if value in ("none", "None") else value for name, value in given.items()}


def vectorize(
    source: Source,
    output: Output,
    steps: Steps,
    counting: Counting,
    streaming: Streaming,
    long: Annotated[
        bool, Option("--long", help="List the cells that are not zero, one a row.")
    ] = False,
    top: Annotated[
        int | None,
        Option(
            "--top", "-k", metavar="N", min=1, help="List each document's N most distinctive terms."
        ),
    ] = None,
) -> None:
    """Build a matrix of documents by terms, TF-IDF by default.

    -o takes a .lexloom file for lexloom.load, a .npz file for SciPy, or a table such as a .csv.
    For large input, the .lexloom is a folder of shards.
    """
    _check_layout(output, long, top)
    is_saved = output.suffix == SUFFIX
    corpus = streaming.read(
        output.path, source, steps, other_inputs=counting.files, may_be_folder=is_saved
    )
    with task("Building the matrix"):
        matrix = counting.apply(steps.apply(corpus))
    write = partial(_write, output.anywhere(), source.label, long or output.is_pretty, top)
    (documents, terms), rows = deliver(matrix, output, write)
    size = f"{counted(documents, 'document')} by {counted(terms, 'term')}"
    if output.suffix in MATRIX_SUFFIXES:
        say(f"Wrote {size} to {output.path}.")
    elif output.path or output.is_pretty:
        say(f"The matrix has {size}.")
        output.report(rows)


def _write(output: Output, label: str | None, long: bool, top: int | None, matrix: Any) -> int:
    from lexloom.cli import layouts

    def table_of(shard: "TermMatrix") -> "DataFrame":
        if not (top or long):
            return layouts.wide_table(shard, label)
        table = shard.top_terms(top) if top else layouts.long_table(shard)
        return layouts.with_label(table, shard.meta, label)

    if output.path and output.suffix == ".npz":
        with task("Writing"):
            layouts.write_npz(matrix, output.path)
        return 0
    if not (top or long):
        layouts.check_wide(*matrix.shape)
    return output.send(layouts.Pieces(matrix, table_of), whole=top is not None)


def _check_layout(output: Output, long: bool, top: int | None) -> None:
    if long and top:
        raise BadParameter("Give either --long or --top.")
    if output.suffix not in MATRIX_SUFFIXES:
        try:
            output.check_suffix()
        except InputError as error:
            raise InputError(f"{error} For a sparse matrix, use .lexloom or .npz.") from None
    elif long or top:
        raise BadParameter("--long and --top make a table, such as a .csv file.", param_hint="-o")
