"""A file's lines and paragraphs: tidying them, and cutting the text into one document each."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lexloom.reading.parts import Table

_SKIPPED = ("Skipped the empty lines in ", '. The column "line" has each document\'s line number.')


def tidied(text: str) -> str:
    """Leave one space between words, and one blank line between paragraphs."""
    from lexloom.cleaning.tidying import tidy
    from lexloom.core.text.strings import Strings

    return tidy(Strings.from_list([text])).to_list()[0]


def cut(document: str, unit: str, lines_before: int = 0) -> Table:
    """Give the pieces, each with the number of its first line. Blank lines part paragraphs.

    >>> cut("a\\nb\\n\\nc\\n", "paragraph").columns.to_pydict()
    {'text': ['a\\nb', 'c'], 'line': [1, 4]}
    """
    lines = pc.split_pattern(pa.array([document], pa.large_string()), "\n").values
    filled = pc.and_not(pc.not_equal(lines, ""), pc.utf8_is_space(lines))
    places, texts = np.flatnonzero(filled.to_numpy(zero_copy_only=False)), lines.filter(filled)
    skipped = unit == "line" and len(places) and places[-1] >= len(places)
    if unit == "paragraph":
        starts = np.flatnonzero(np.diff(places, prepend=-2) > 1)
        paragraphs = pa.LargeListArray.from_arrays(np.append(starts, len(places)), texts)
        places, texts = places[starts], pc.binary_join(paragraphs, pa.scalar("\n", texts.type))
    columns = pa.table({"text": texts, "line": places + 1 + lines_before})
    return Table(columns, text="text", notes=(_SKIPPED,) if skipped else ())
