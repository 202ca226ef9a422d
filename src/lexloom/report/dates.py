"""Finding the column that says when each text was written.

Reading types a column only if every cell converts. Here most are enough, in the same spellings.
"""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd

from lexloom.reading.values import LOCAL_DATES

LAST_YEAR = 2200
_YEAR_NAME = re.compile(r"year|date|jahr|année|año|\bano\b|\byr\b", re.IGNORECASE)
_WRITING = re.compile(
    r"^\W*(date|time|year)\W*$|stamp|creat|post|publi|sent|submit|open|review", re.I
)
_OTHER_EVENT = re.compile(r"birth|born|\bdob\b|geburt|naissance|nacimiento|expir|due|join", re.I)
# It stops before a time zone, so that a text counts toward the time that its writer's clock showed.
_ISO = r"^(\d{4}-\d\d(?:-\d\d(?:[T ]\d\d:\d\d)?)?)(?:$|[^\d])"
_FORMATS = {_ISO: ["ISO8601"], **{rf"^({date})(?!\d)": own for date, own in LOCAL_DATES.items()}}
_LOOKED_AT = 50


@dataclass(frozen=True)
class Dates:
    """Each document's time, or a missing value, and the Python that gives it."""

    column: str
    values: pd.Series
    code: str
    are_years: bool = False


def date_columns(meta: pd.DataFrame) -> list[Dates]:
    """List the columns that date most documents, the likeliest to be that of the writing first."""
    found = (read_dates(str(name), column) for name, column in meta.items())
    filled = [dates for dates in found if dates and 2 * dates.values.count() >= len(meta)]
    return sorted(
        filled,
        key=lambda it: (is_of_other_event(it), it.are_years, not _WRITING.search(it.column)),
    )


def is_of_other_event(dates: Dates) -> bool:
    """Tell whether a column's name says that it dates something else, such as a birth."""
    return bool(_OTHER_EVENT.search(dates.column.replace("_", " ")))


def read_dates(name: str, column: pd.Series, is_chosen: bool = False) -> Dates | None:
    """Read dates, or years. Numbers are years only if the name says so, or the user does."""
    source, column = f"corpus.meta[{name!r}]", column.reset_index(drop=True)
    for pattern, formats in _FORMATS.items():
        if _is_like(column, pattern):
            written = column.astype(str).str.extract(pattern)[0]
            if (format := _only_format(written, formats)) is None:
                return None
            code = f"{source}.astype(str).str.extract({pattern!r})[0]"
            code = f"pd.to_datetime({code}, format={format!r}, errors='coerce')"
            return Dates(name, pd.to_datetime(written, format=format, errors="coerce"), code)
    if (is_chosen or _YEAR_NAME.search(name)) and _is_like(column, r"^\d{1,4}(?:\.0)?$"):
        years = pd.to_numeric(column.astype(str), errors="coerce").astype(float)
        years = years.where(years.between(1, LAST_YEAR) & (years % 1 == 0))
        if years.median() >= 100:  # Or else they are such as years of experience.
            since = (years.fillna(1970).to_numpy(np.int64) - 1970).astype("datetime64[Y]")
            values = pd.Series(since.astype("datetime64[s]")).where(years.notna())
            code = f"pd.to_datetime({source}.astype(str).str[:4], format='%Y', errors='coerce')"
            return Dates(name, values, code, are_years=True)
    return None


def ambiguous_columns(meta: pd.DataFrame) -> list[str]:
    """Name the columns of dates such as 03/04/2020 in which nothing tells the day from the month."""
    numeric = "|".join(it for it, formats in _FORMATS.items() if formats[-1].startswith("%m"))
    names = (str(name) for name, column in meta.items() if _is_like(column, numeric))
    return [name for name in names if read_dates(name, meta[name]) is None]


def _only_format(written: pd.Series, formats: list[str]) -> str | None:
    """Pick the format that reads all that any does, unless two do so and disagree."""
    if len(formats) == 1:
        return formats[0]
    read = pd.DataFrame({it: pd.to_datetime(written, format=it, errors="coerce") for it in formats})
    whole = read.dropna(how="all").dropna(axis=1)
    is_clear = not whole.empty and whole.iloc[:, 0].equals(whole.iloc[:, -1])
    return whole.columns[0] if is_clear else None


def _is_like(column: pd.Series, pattern: str) -> bool:
    some = column.dropna().head(_LOOKED_AT).tolist()
    return sum(bool(re.match(pattern, str(cell))) for cell in some) > len(some) / 2
