"""The flags of the commands that read large input a batch at a time."""

from collections.abc import Callable, Iterable
from contextlib import nullcontext, suppress
from dataclasses import dataclass, replace
from functools import partial, reduce
from typing import TYPE_CHECKING, Annotated, Any

import lexloom as lx
from lexloom.cli.output import Output, check_target
from lexloom.cli.parameters import Option
from lexloom.cli.saved import SUFFIX
from lexloom.cli.source import Source, detected
from lexloom.cli.steps import TextSteps
from lexloom.cli.where import NONE_PASS, masks_of
from lexloom.core.files.paths import PathLike, as_location, check_output, is_folder
from lexloom.core.messages.errors import LexloomError
from lexloom.core.messages.progress import task

if TYPE_CHECKING:
    import pyarrow as pa

    from lexloom.objects.corpus import Corpus
    from lexloom.reading.documents import Reading
    from lexloom.scale.scans import Scan

LARGE = 250_000_000
"""More bytes of text than this are streamed. Up to here, memory stays near a gigabyte."""


@dataclass(frozen=True)
class Streaming:
    """Where, and in what batches, large input is worked on."""

    scheduler: Annotated[
        str | None, Option(metavar="ADDRESS", help="Do the work on this Dask cluster.")
    ] = None
    batch_bytes: Annotated[
        int | None,
        Option(metavar="N", min=1, help="Stream even small input, in batches of this size."),
    ] = None

    def read(
        self,
        target: PathLike | None,
        source: Source,
        steps: TextSteps,
        *,
        other_inputs: Iterable[PathLike] = (),
        may_be_folder: bool = False,
    ) -> "Corpus | Scan":
        """Do as `read_for`, but give a scan of large input."""
        from lexloom.reading.sizes import stamps_of, unpacked_size

        # Shards are the only result that can take the place of earlier shards.
        has_shards = may_be_folder and is_folder(as_location(str(target)))
        check_target(None if has_shards else target, source, steps, other_inputs)
        is_asked = bool(has_shards or self.scheduler or self.batch_bytes)
        reading = source.listed(0 if is_asked else LARGE)
        if target and not has_shards:
            check_output(target, reading.paths)
        sizes = (stamp[0] for stamp in stamps_of(reading.files))
        is_large = sum(map(unpacked_size, reading.files, sizes, strict=True)) > LARGE
        if not (is_large or is_asked):
            return steps.prepare(source.corpus(reading))
        return steps.prepare(self.scan(source, reading))

    def scan(self, source: Source, reading: "Reading") -> "Scan":
        """Scan the listed files, in their language, for the documents that pass --where."""
        from lexloom.scale.scans import BATCH_BYTES, scan_of

        language = "en" if source.detects else source.language
        scan = scan_of(reading, language, self.scheduler, self.batch_bytes or BATCH_BYTES)
        opening = scan._opening() if source.detects or source.where else lx.Corpus([])
        masks = masks_of(source.where, opening._documents.table)
        if source.detects:
            with suppress(LexloomError):  # The scan itself tells of a bad --where.
                scan = scan._in(detected(reduce(lx.Corpus.filter, masks, opening)))
        for mask in masks:
            scan = lx.Scan(replace(scan.filter(mask)._source, if_empty=NONE_PASS))
        return scan


def send_rows(corpus: "Corpus | Scan", output: Output, label: str, rows_of: "partial[Any]") -> None:
    """Write the table that `rows_of` makes of a corpus, or of each batch of a scan."""
    if isinstance(corpus, lx.Corpus):
        with task(label):
            table = rows_of(corpus)
        output.write(table)
    else:
        settings, send = (label, repr(rows_of.args)), output.anywhere().send
        make = partial(_in_arrow, rows_of)
        output.report(corpus._source.export_rows(output.path, label, make, settings, send))


def _in_arrow(rows_of: "partial[Any]", corpus: "Corpus") -> "pa.Table":
    from lexloom.reading.writing import to_arrow

    return to_arrow(rows_of(corpus))


def deliver(
    result: Any, output: Output, write: Callable[[Any], int], *, bundle: bool = False
) -> tuple[tuple[int, int], int]:
    """Save a matrix or vectors, or `write` them where their shards are. Give their shape too."""
    from lexloom.objects.collection import Result

    is_whole = isinstance(result, Result)
    if output.path and output.suffix == SUFFIX:
        with task("Saving") if is_whole else nullcontext():
            return (result.save(output.path, bundle=bundle) or result).shape, 0
    measured = partial(_measured, write)
    return measured(result) if is_whole else result._export(output.path, measured)


def _measured(write: Callable[[Any], int], result: Any) -> tuple[tuple[int, int], int]:
    return result.shape, write(result)
