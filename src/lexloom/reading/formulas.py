"""Keeping text in a CSV file from running as a spreadsheet formula, reversibly.

The guard is the usual leading apostrophe. Other people's files hold such apostrophes too, so it
is taken off only in a file that bears our mark: a BOM, a quoted header that ends in CRLF, and
rows that end in LF. CSV readers see no difference, and saving from another program erases it.
"""

import re
from codecs import BOM_UTF8

import pyarrow as pa
import pyarrow.compute as pc

MARKED_HEADER_END = b"\r\n"

# Text that already looks guarded gets one more apostrophe, or it would lose its own on reading.
_RISKY = r"^('*[=+\-@\t\r])"
_GUARDED = r"^'('*[=+\-@\t\r])"
_MARKED_HEADER = re.compile(
    BOM_UTF8
    + rb'(?:\w++[,\t])?(?:"[^"]*+"[,\t]?)++(?:\w++[,\t]?(?:"[^"]*+"[,\t]?)*+)?'
    + MARKED_HEADER_END
)


def guard(cells: pa.Array) -> pa.Array:
    """Put an apostrophe before each risky cell. Give back the same object if there is none."""
    starts = pc.utf8_slice_codeunits(cells, 0, 1)
    if not pc.any(pc.is_in(starts, pa.array(list("'=+-@\t\r"), cells.type))).as_py():
        return cells
    guarded = pc.replace_substring_regex(cells, _RISKY, r"'\1", max_replacements=1)
    return cells if guarded.equals(cells) else guarded


def unguard(cells: pa.Array) -> pa.Array:
    """Undo `guard`."""
    return pc.replace_substring_regex(cells, _GUARDED, r"\1", max_replacements=1)


def is_marked(content: bytes) -> bool:
    """Tell whether lexloom wrote this file and guarded cells in it."""
    rows_end_in_lf = content.endswith(b"\n") and not content.endswith(b"\r\n")
    return rows_end_in_lf and _MARKED_HEADER.match(content) is not None
