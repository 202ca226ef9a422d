"""Finding the column that says when each text was written."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd

LAST_YEAR = 2200
_YEAR_NAME = re.compile(r"year|date|jahr|année|año|\bano\b|\byr\b", re.IGNORECASE)
_WRITING = re.compile(
    r"^\W*(date|time|year)\W*$|stamp|creat|post|publi|sent|submit|open|review", re.I
)
_OTHER_EVENT = re.compile(r"birth|born|\bdob\b|geburt|naissance|nacimiento|expir|due|join", re.I)
# It stops before a time zone, so that a text counts toward the time that its writer's clock showed.
_ISO = r"^(\d{4}-\d\d(?:-\d\d(?:[T ]\d\d:\d\d)?)?)(?:$|[^\d])"
_LOCAL = r"^(\d\d?)[/.-](\d\d?)[/.-](\d{4})\b"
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
    if _is_like(column, _ISO):
        written = column.astype(str).str.extract(_ISO)[0]
        code = f"{source}.astype(str).str.extract({_ISO!r})[0]"
        code = f"pd.to_datetime({code}, format='ISO8601', errors='coerce')"
        return Dates(name, pd.to_datetime(written, format="ISO8601", errors="coerce"), code)
    if order := _order(column):
        parts = column.astype(str).str.extract(_LOCAL).astype(float).set_axis(order, axis=1)
        code = (
            f"{source}.astype(str).str.extract({_LOCAL!r}).astype(float).set_axis({order}, axis=1)"
        )
        return Dates(
            name, pd.to_datetime(parts, errors="coerce"), f"pd.to_datetime({code}, errors='coerce')"
        )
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
    return [str(name) for name, it in meta.items() if _is_like(it, _LOCAL) and not _order(it)]


def _order(column: pd.Series) -> list[str] | None:
    """Tell day from month by a number over 12."""
    if not _is_like(column, _LOCAL):
        return None
    first, second, _ = column.astype(str).str.extract(_LOCAL).astype(float).max() > 12
    if first == second:
        return None
    return ["day", "month", "year"] if first else ["month", "day", "year"]


def _is_like(column: pd.Series, pattern: str) -> bool:
    some = column.dropna().head(_LOOKED_AT).tolist()
    return sum(bool(re.match(pattern, str(cell))) for cell in some) > len(some) / 2
