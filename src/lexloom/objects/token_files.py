"""Writing tokens as a table or as CoNLL-U, from memory or a batch at a time."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

import pyarrow as pa

from lexloom.annotate.syntax.conllu import as_conllu
from lexloom.core.files.atomic import atomic_write
from lexloom.core.files.paths import PathLike, as_location, check_output, suffix_of
from lexloom.core.text.strings import Strings
from lexloom.reading.writing import to_arrow, write_table, writer_for

CONLLU = ".conllu"


def writer_of(
    path: PathLike, inputs: Iterable[PathLike]
) -> tuple[Callable[[Any], pa.Table], Callable[[Iterable[pa.Table]], int]]:
    """Give what makes rows of tokens, and what writes all of those to `path` and counts them."""
    target = as_location(check_output(path, inputs))
    if suffix_of(target) == CONLLU:
        return _sentences, partial(_write_sentences, target)
    writer_for(target)
    return _rows, partial(write_table, path=target, is_result=True)


def _rows(tokens: Any) -> pa.Table:
    return to_arrow(tokens.to_pandas())


def _sentences(tokens: Any) -> pa.Table:
    return pa.table({"sentence": as_conllu(tokens._parsed("export"), tokens.names).to_arrow()})


def _write_sentences(target: PathLike, pieces: Iterable[pa.Table]) -> int:
    count = 0
    with atomic_write(target) as file:
        for piece in pieces:
            file.write(Strings.from_arrow(piece["sentence"]).data.data)
            count += len(piece)
    return count
