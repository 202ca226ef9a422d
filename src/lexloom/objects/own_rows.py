"""Giving a corpus back as the table that it was read from."""

from typing import Any

import pandas as pd
import pyarrow as pa

from lexloom.core.metadata.cells import from_series
from lexloom.core.metadata.documents import Documents, beside
from lexloom.core.metadata.originals import TEXTS, add_columns, cells_as_read
from lexloom.core.metadata.provenance import with_source_column
from lexloom.core.text.strings import Strings, well_formed
from lexloom.objects.collection import Collection
from lexloom.reading.json_objects import nested


class Tabular(Collection):
    """Texts, with the cells that stood beside them."""

    _texts: Strings

    @property
    def _text_column(self) -> tuple[str, int] | None:
        """The name and place that the texts had in the table that they were read from."""
        originals = self._documents.originals
        return originals.text_column if originals else None

    def _cells(self, documents: Documents) -> dict[str, Any]:
        """Give the cells as they were read, by their names in the metadata or `TEXTS`."""
        texts, is_cleaned = self._texts.to_arrow(), bool(self._recipe.replayed)
        return cells_as_read(documents.originals, texts, documents.table, is_cleaned=is_cleaned)

    def _rows(self) -> pa.Table:
        """Give the table that was read, or else names and texts; and then any other metadata."""
        documents = with_source_column(self._documents)
        cells, originals = self._cells(documents), documents.originals
        if originals:
            table = pa.table(list(map(cells.pop, originals.names)), originals.header.column_names)
            return add_columns(nested(table), cells.items())
        leading = {"document": from_series(pd.Series(documents.index)), "text": cells.pop(TEXTS)}
        return add_columns(pa.table(cells), leading.items(), first=True)

    def _exported(self) -> pa.Table:
        """Give the columns of `to_pandas`, after the names if those say more than a row's number."""
        documents, names = with_source_column(self._documents), self._documents.names
        cells = self._cells(documents)
        columns = [cells[name] for name in (TEXTS, *documents.table)]
        header = beside(documents.table.iloc[:0], {"text": []})
        if not (names is None or (isinstance(names, pd.RangeIndex) and not self._recipe.picks)):
            columns.insert(0, from_series(pd.Series(names)))
            header = beside(header, {"name": []})
        paths = documents.originals.paths if documents.originals else {}
        return nested(
            pa.table(columns, [paths.get(it) or well_formed(it) for it in header.columns])
        )
