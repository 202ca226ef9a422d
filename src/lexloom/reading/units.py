"""Cutting a file's text into one document a line or a paragraph."""

import pyarrow as pa

from lexloom.reading.parts import Table

UNITS = ("file", "line", "paragraph")
_SKIPPED = 'Skipped the empty lines in {}. The column "line" has each document\'s line number.'


def cut(document: str, unit: str) -> Table:
    """Give the pieces, each with the number of its first line. Blank lines part paragraphs.

    >>> cut("a\\nb\\n\\nc\\n", "paragraph").columns.to_pydict()
    {'text': ['a\\nb', 'c'], 'line': [1, 4]}
    """
    lines = document.removesuffix("\n").split("\n")
    pieces: dict[int, list[str]] = {}
    piece: list[str] = []
    for number, line in enumerate(lines, 1):
        if not line.strip():
            piece = []
        elif piece and unit == "paragraph":
            piece.append(line)
        else:
            piece = pieces[number] = [line]
    texts = pa.array(map("\n".join, pieces.values()), pa.large_string())
    columns = pa.table({"text": texts, "line": pa.array(list(pieces), pa.int64())})
    skipped = unit == "line" and 0 < len(pieces) < max(pieces, default=0)
    return Table(columns, text="text", notes=(_SKIPPED,) if skipped else ())
