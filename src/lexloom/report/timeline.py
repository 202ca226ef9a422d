"""Finding a corpus's column of dates or years, and cutting it into periods."""

import re
from dataclasses import dataclass

import pandas as pd

MOST_PERIODS = 30
_FEWEST_PERIODS = 3
_YEAR_NAME = re.compile(r"year|date|jahr|année|año|\bano\b|\byr\b", re.IGNORECASE)
_ISO_DATE = r"\d{4}-\d\d(?:-\d\d(?:[T ]\d.*)?)?"
_UNITS = {"D": "day", "W": "week", "M": "month", "Q": "quarter"}
_YEAR_STEPS = {1: "year", 2: "2 years", 5: "5 years", 10: "decade", 25: "25 years", 100: "century"}


@dataclass(frozen=True)
class Timeline:
    """Each document's period, or a missing value, and the Python that gives it."""

    column: str
    unit: str
    periods: pd.Series
    code: str


def find_timeline(meta: pd.DataFrame) -> Timeline | None:
    """Take the first column of dates or years that spans three periods.

    Dates such as 03/04/2020 are passed over, since their order of day and month is unknown.
    """
    for name, column in meta.items():
        if column.count() * 2 < len(column):
            continue
        found = _from_years(str(name), column) or _from_dates(str(name), column)
        if found and found.periods.nunique() >= _FEWEST_PERIODS:
            return found
    return None


def _from_years(name: str, column: pd.Series) -> Timeline | None:
    if not _YEAR_NAME.search(name) or not (column.dtype.kind in "iuf" or _is_text(column)):
        return None
    years = pd.to_numeric(column, errors="coerce").astype(float)
    known = years.dropna()
    if len(known) * 2 < len(column) or not (known.between(1, 2200) & (known % 1 == 0)).all():
        return None
    return _by_years(name, years, f"pd.to_numeric(corpus.meta[{name!r}], errors='coerce')")


def _from_dates(name: str, column: pd.Series) -> Timeline | None:
    is_dates = column.dtype.kind == "M" or pd.api.types.infer_dtype(column) in ("date", "datetime")
    if not is_dates and not (
        _is_text(column) and column.dropna().head(50).str.fullmatch(_ISO_DATE).mean() > 0.8
    ):
        return None
    # The first ten characters are the day that the writer's own clock showed.
    dates = pd.to_datetime(column.astype(str).str[:10], format="ISO8601", errors="coerce")
    code = (
        f"pd.to_datetime(corpus.meta[{name!r}].astype(str).str[:10], "
        "format='ISO8601', errors='coerce')"
    )
    if not dates.count():
        return None
    for frequency, unit in _UNITS.items():
        periods = dates.dt.to_period(frequency)
        if periods.max().ordinal - periods.min().ordinal < MOST_PERIODS:
            return Timeline(name, unit, periods, f"{code}.dt.to_period({frequency!r})")
    return _by_years(name, dates.dt.year, f"{code}.dt.year")


def _by_years(name: str, years: pd.Series, code: str) -> Timeline:
    span = years.max() - years.min()
    step = next((step for step in _YEAR_STEPS if span / step < MOST_PERIODS), max(_YEAR_STEPS))
    rounding = f" // {step} * {step}" if step > 1 else ""
    periods = years.astype("Int64") // step * step
    return Timeline(name, _YEAR_STEPS[step], periods, f"{code}.astype('Int64'){rounding}")


def _is_text(column: pd.Series) -> bool:
    return pd.api.types.infer_dtype(column) == "string"
