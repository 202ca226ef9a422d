"""The ways in which a table lays out categories and their words."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from lexloom.core.messages.errors import InputError, LineError, warn
from lexloom.core.messages.wording import counted, shorten
from lexloom.reading.headers import column_key
from lexloom.reading.layout import MOST_TITLE_LINES
from lexloom.reading.subheaders import NUMBER

_WORD = re.compile(r"(?:word|term|dicterm|keyword|phrase|pattern|token)s?|entry")
_CATEGORY = re.compile(
    r"categor(?:y|ies)|class|(?:label|group|theme|topic|tag|code|concept|sentiment|emotion)s?"
)
_YES, _NO = {"x", "1", "true", "yes", "y"}, {"", "0", "false", "no", "n"}
# Not the signs of "1,000" or ";)".
_BETWEEN = re.compile(r"\s*\n\s*|(?<=[\w*?.])\s*(?:[,;]\s+|;(?=[\w*])|,(?=[^\W\d]|\*)|[,;]$)")
_REMEDY = 'Put a header above the columns that names them "category" and "word".'

type Pairs = Iterator[tuple[str, list[str]]]


class Row(NamedTuple):
    """Trimmed cells, and their line if the file has lines."""

    cells: list[str]
    line: int | None = None

    def __call__(self, place: int) -> str:
        return self.cells[place] if place < len(self.cells) else ""

    @property
    def filled(self) -> int:
        return sum(map(bool, self.cells))

    def fault(self, path: str, problem: str) -> InputError:
        """Build the error that points at this row."""
        if self.line:
            return LineError(f"{path}:", self.line, f" {problem}")
        shown = shorten(", ".join(filter(None, self.cells)))
        return InputError(f'{path}: the row "{shown}" {problem}')


def words_in(cell: str) -> list[str]:
    """Part a cell that lists several words or phrases.

    >>> words_in("cash, credit card;1,000")
    ['cash', 'credit card', '1,000']
    """
    return list(filter(None, _BETWEEN.split(cell.strip())))


def is_header(cells: list[str]) -> bool:
    """Tell whether these cells name a column of words and one of categories."""
    return None not in (_place(_WORD, cells), _place(_CATEGORY, cells))


def read_rows(rows: list[Row], path: str, name: str) -> Pairs:
    """Give categories with some of their words. A lone column is the category `name`."""
    rows = [row for row in rows if row.filled]
    width = max((len(row.cells) for row in rows), default=0)
    used = [place for place in range(width) if any(row(place) for row in rows)]
    rows = [Row([row(place) for place in used], row.line) for row in rows]
    if len(used) < 2:
        if rows and column_key(rows[0](0)) == "category":
            raise rows[0].fault(
                path, 'has a column of categories but no words. Add the column "word".'
            )
        has_header = bool(rows and _WORD.fullmatch(column_key(rows[0](0))))
        return ((name, words_in(row(0))) for row in rows[has_header:])
    head, *body = rows = _below_title(rows, path)
    word, category = _place(_WORD, head.cells), _place(_CATEGORY, head.cells)
    if word is not None and category is not None:
        _check_width(head, body, path)
        return _paired(body, word, category, path)
    if not body:
        raise head.fault(path, f"is the only row, so its layout is not clear. {_REMEDY}")
    if len(used) == 3 and _is_marks(rows, 2) and not _is_marks(body, 1):
        return _paired(rows, 0, 1, path)  # The NRC lexicons: word, category, 0 or 1.
    word = word or 0
    others = [place for place in range(len(used)) if place != word and head(place)]
    filled = [place for place in others if any(row(place) for row in body)]
    if any(_is_marks(body, place) and not _is_marks([head], place) for place in filled):
        _check_width(head, body, path)
        return _marked(head, body, word, others, path)
    for place in range(len(used)):
        if all(NUMBER.fullmatch(row(place)) for row in body):
            problem = f"has the number {body[0](place)} where a word or a category belongs."
            remedy = "Words are counted, not weighed: sort them into named categories."
            raise body[0].fault(path, f"{problem} {remedy}")
    return _unnamed(rows, path)


def _place(names: re.Pattern[str], cells: list[str]) -> int | None:
    return next((at for at, cell in enumerate(cells) if names.fullmatch(column_key(cell))), None)


def _below_title(rows: list[Row], path: str) -> list[Row]:
    top = list(enumerate(rows[: MOST_TITLE_LINES + 1]))
    starts = [at for at, row in top if is_header(row.cells)]
    start = (starts or [at for at, row in top if row.filled > 1] or [0])[0]
    if start:
        first = shorten(next(filter(None, rows[0].cells)))
        warn(f'Skipped {counted(start, "title line")} of {path}, starting with "{first}".')
    return rows[start:]


def _check_width(head: Row, body: list[Row], path: str) -> None:
    end = max(place for place, cell in enumerate(head.cells) if cell) + 1
    for row in body:
        if any(row.cells[end:]):
            raise row.fault(
                path,
                "has more cells than the header. Name each column, and put quotes around a cell "
                "that lists several words.",
            )


def _is_marks(rows: Iterable[Row], place: int) -> bool:
    return {row(place).lower() for row in rows} <= _YES | _NO


def _paired(rows: list[Row], word: int, category: int, path: str) -> Pairs:
    """Read a word and its category from each row, unless a third and last column says 0."""
    rest = {0, 1, 2} - {word, category} if rows and len(rows[0].cells) == 3 else set()
    flags = [place for place in rest if {row(place) for row in rows} == {"0", "1"}]
    for row in rows:
        if row(word) and not row(category):
            raise row.fault(path, f'gives "{shorten(row(word))}" no category. Fill it in.')
        if row(category):
            is_out = any(row(place) == "0" for place in flags)
            yield row(category), [] if is_out else words_in(row(word))


def _marked(head: Row, body: list[Row], word: int, places: list[int], path: str) -> Pairs:
    """Read a row for each word, which has a mark under each of its categories."""
    for place in places:
        if odd := next((row for row in body if not _is_marks([row], place)), None):
            cell = f'"{shorten(odd(place))}" under "{shorten(head(place))}"'
            raise odd.fault(path, f"has {cell}, where a mark belongs: X or 1, or else 0 or none.")
        yield head(place), [row(word) for row in body if row(word) and row(place).lower() in _YES]


def _unnamed(rows: list[Row], path: str) -> Pairs:
    """Read a column for each category, or pairs with no header, whose categories repeat."""
    head, *body = rows
    for place in range(len(head.cells)):
        cells = [row(place) for row in rows if row(place)]
        if len(cells) > 2 and 4 * len(set(cells)) <= 3 * len(cells):
            if len(head.cells) == 2 and head(place) in cells[1:]:
                yield from _paired(rows, 1 - place, place, path)
                return
            raise head.fault(path, f"does not say which column holds the words. {_REMEDY}")
    for place, name in enumerate(head.cells):
        if not name:
            raise head.fault(path, "leaves a column with no category's name. Fill it in.")
        yield name, [word for row in body for word in words_in(row(place))]
    if all(all(row.cells[: row.filled]) for row in body):  # It could be a row for each category.
        warn(
            f"Took each column of {path} for a category, named in its first row. If that is wrong, "
            'give the file the two columns "category" and "word".'
        )
