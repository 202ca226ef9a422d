"""The user's own rows, with the theme and the sentiment of each."""

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from lexloom.core.messages.wording import counted
from lexloom.core.metadata.cells import TAGGED, from_series, tagged, untagged
from lexloom.core.metadata.originals import add_columns
from lexloom.reading.arrow_columns import flat, is_text
from lexloom.reading.casting import with_kinds
from lexloom.reading.workbook import LONGEST_CELL, MOST_ROWS
from lexloom.recipe.document_steps import Sentences
from lexloom.report.study import Study


def own_rows(study: Study) -> tuple[pa.Table, str]:
    """Give the table as far as a sheet can hold it, and say what it has and lacks."""
    added: dict[str, pd.Series] = {}
    if themes := study.subjects.themes:
        is_whole = study.subjects.passages.corpus is study.corpus
        placed = themes if is_whole else themes.transform(study.corpus)
        added["theme"] = placed.assignments.map(study.theme_titles).astype(str)
    if not study.lacks_english:
        passages, judged = study.sentiment
        judged = (judged if passages.corpus is study.corpus else study.corpus.sentiment()).round(2)
        judged.loc[study.corpus._texts.sizes == 0] = None
        added |= {str(name): column for name, column in judged.items()}
    corpus = study.corpus if study.corpus.recipe.find(Sentences) else study.stages.corpora[0]
    table = add_columns(corpus._rows(), ((name, from_series(it)) for name, it in added.items()))
    columns, cuts = zip(*map(_cut, table.slice(0, MOST_ROWS).columns), strict=True)
    named = " and ".join(name for name in ("theme", "sentiment") if name in added)
    about = (
        f"Every document{f', with its {named}' * bool(named)}."
        + f" A sheet holds only the first {MOST_ROWS:,}." * (len(table) > MOST_ROWS)
        + f" {counted(sum(cuts), 'cell')} too long for Excel had to be cut." * any(cuts)
    )
    (fitted,) = with_kinds([pa.table(list(columns), table.column_names)], "excel")
    return fitted, about


def _cut(column: pa.ChunkedArray) -> tuple[pa.Array | pa.ChunkedArray, int]:
    """Shorten the cells that Excel would refuse, and count them."""
    if pa.types.is_decimal(column.type):  # As in any table, these keep their digits.
        return tagged(*untagged(column)), 0
    cells = flat(column.combine_chunks())
    if not is_text(cells):
        return column, 0
    is_long = pc.greater(pc.binary_length(cells), LONGEST_CELL)
    whole = cells.filter(is_long).to_pylist()
    short = [_shortened(text) for text in whole]
    if whole == short:
        return column, 0
    cells = pc.replace_with_mask(cells, is_long.fill_null(False), pa.array(short, cells.type))
    count = sum(map(str.__ne__, whole, short, strict=True))
    return tagged(cells, untagged(column)[1]) if column.type == TAGGED else cells, count


def _shortened(text: str) -> str:
    units = text.encode("utf-16-le")  # Excel counts an emoji twice.
    if len(units) <= 2 * LONGEST_CELL:
        return text
    return units[: 2 * LONGEST_CELL - 2].decode("utf-16-le", "ignore") + "…"
