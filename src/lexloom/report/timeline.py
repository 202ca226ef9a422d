"""Cutting a corpus's dates into periods."""

import re
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import pandas as pd

from lexloom.core.compute.arrays import Array
from lexloom.core.messages.errors import InputError, listing, unknown_column
from lexloom.core.messages.options import one_of
from lexloom.core.metadata.groups import PERIODS
from lexloom.report.dates import (
    LAST_YEAR,
    Dates,
    ambiguous_columns,
    date_columns,
    is_of_other_event,
    read_dates,
)

MOST_PERIODS = 30
MOST_CHOSEN_PERIODS = 400
_FEWEST_FOR_STRAYS = 10
_STRAY_GAP = 5
_AMBIGUOUS = "nothing tells the day from the month. Write them as 2020-04-03."


class _Unit(NamedTuple):
    name: str
    frequency: str
    step: int = 1


_YEAR_STEPS = {2: "2 years", 5: "5 years", 10: "decade", 25: "25 years", 100: "century"}
_UNITS = (
    _Unit("minute", "min"),
    *(_Unit(f"{step} minutes", "min", step) for step in (5, 15)),
    _Unit("hour", "h"),
    _Unit("6 hours", "h", 6),
    *(_Unit(name, PERIODS[name]) for name in ("day", "week", "month", "quarter", "year")),
    *(_Unit(name, "Y", step) for step, name in _YEAR_STEPS.items()),
)


@dataclass(frozen=True)
class Timeline:
    """Every period from the first to the last, also those without a document."""

    dates: Dates
    unit: str
    names: list[str]
    periods: Array
    """Each document's place in `names`, or -1 if its date is missing or a stray."""
    code: str
    others: list[str]
    """The other columns of dates."""

    @cached_property
    def middle(self) -> int:
        """The first period of the later half. The halves have about as many documents."""
        filled, sizes = np.unique(self.periods[self.periods >= 0], return_counts=True)
        return int(filled[1:][abs(sizes.cumsum()[:-1] - sizes.sum() / 2).argmin()])

    @property
    def turn(self) -> str:
        """When the later half starts."""
        return ends_of(self.names[self.middle])[0]

    @property
    def span(self) -> str:
        """The first and last date."""
        dated = np.flatnonzero(self.periods >= 0)
        times = self.dates.values.to_numpy()[dated]
        return f"{self.date(dated[times.argmin()])} to {self.date(dated[times.argmax()])}"

    def date(self, position: int) -> str:
        """Spell a document's date, if it has one."""
        time = self.dates.values.iloc[position]
        if pd.isna(time):
            return ""
        return str(time.year) if self.dates.are_years else str(time)[:16].removesuffix(" 00:00")

    def means(self, values: pd.DataFrame, owners: Array) -> pd.DataFrame:
        """Average rows by their documents' periods. One without any has missing values."""
        means = values.groupby(self.periods[owners]).mean().reindex(range(len(self.names)))
        return means.set_axis(self.names)


def find_timeline(
    meta: pd.DataFrame, column: str | None = None, period: str | None = None
) -> Timeline | str:
    """Cut the likeliest dates into periods, or else say why not. What a user chose must be possible."""
    frequency = None if period is None else PERIODS[one_of("period", period, PERIODS)]
    found = date_columns(meta)
    tried = [it for it in found if not is_of_other_event(it)]
    reasons = []
    for dates in tried if column is None else [_chosen(meta, column)]:
        usual = _without_strays(dates.values.dropna())
        unit = _Unit(period, frequency) if period and frequency else _fitting_unit(usual)
        if dates.are_years and unit.frequency != "Y":
            raise InputError(f'"{dates.column}" holds years, which have no {period}s.')
        others = [it.column for it in found if it.column != dates.column]
        if timeline := _cut(dates, usual, unit, others):
            return timeline
        when = f"lie in one {period}" if period else "are the same"
        reasons.append(f"The dates in “{dates.column}” {when}, or nearly all do.")
    if ambiguous := ambiguous_columns(meta):
        reasons.append(f"In the dates of “{ambiguous[0]}”, {_AMBIGUOUS}")
    if not reasons and found:
        names = listing([f"“{it.column}”" for it in found])
        reasons.append(f"{names} seems not to date the texts. --date chooses a column.")
    reason = " ".join(reasons) or "No column has dates or years for most texts. --date names one."
    if period and not tried and column is None:
        raise InputError(f"--period needs dates. {reason}")
    return reason


def ends_of(name: str) -> list[str]:
    """Give the start and end of a period that is named as a range, or else its name."""
    return re.split("–| to ", name)


def _chosen(meta: pd.DataFrame, column: str) -> Dates:
    if column not in meta:
        raise unknown_column("The metadata", column, list(meta.columns))
    dates = read_dates(column, meta[column], is_chosen=True)
    if dates is not None and dates.values.count():
        return dates
    if ambiguous_columns(meta[[column]]):
        raise InputError(f'In the dates of "{column}", {_AMBIGUOUS}')
    raise InputError(f'"{column}" holds no dates such as 2020-04-03, and no years.')


def _without_strays(dates: pd.Series) -> pd.Series:
    """Leave out the few dates that lie beyond a gap several times as long as the time of most."""
    if (is_real := dates.dt.year.between(2, LAST_YEAR)).any():  # The rest stand for "unknown".
        dates = dates[is_real]
    times, tenth = np.sort(dates.to_numpy()), len(dates) // _FEWEST_FOR_STRAYS
    first, last, steps = tenth, len(times) - 1 - tenth, np.diff(times)
    if times[0] == times[-1]:
        return dates
    usual = max(times[last] - times[first], steps[steps.astype(bool)].min())
    gaps = np.flatnonzero(steps / _STRAY_GAP > usual)
    start = gaps[gaps < first].max(initial=-1) + 1
    end = gaps[gaps >= last].min(initial=len(times) - 1)
    return dates[dates.between(times[start], times[end])]


def _fitting_unit(dates: pd.Series) -> _Unit:
    """Take the finest unit that gives few enough periods, and is no finer than the dates are."""
    first, last, finest = dates.min(), dates.max(), 0
    for place, unit in enumerate(_UNITS):
        if unit.name in ("hour", "day", "month", "year"):
            starts = dates.to_numpy().astype(f"datetime64[{unit.frequency}]")
            finest = place if (starts == dates.to_numpy()).all() else finest
    for unit in _UNITS[finest:]:
        if _number(last, unit) - _number(first, unit) < MOST_PERIODS:
            break
    return unit


def _number(time: pd.Timestamp, unit: _Unit) -> int:
    ordinal = time.year if unit.frequency == "Y" else time.to_period(unit.frequency).ordinal
    return ordinal // unit.step


def _cut(dates: Dates, usual: pd.Series, unit: _Unit, others: list[str]) -> Timeline | None:
    first, last = usual.min(), usual.max()
    count = _number(last, unit) - _number(first, unit) + 1
    if count < 2:
        return None
    if count > MOST_CHOSEN_PERIODS:
        raise InputError(
            f'"{dates.column}" spans {count:,} {unit.name}s, and a chart holds '
            f"{MOST_CHOSEN_PERIODS}. Choose a longer --period, or leave it out."
        )
    start, end = first.to_period(unit.frequency), last.to_period(unit.frequency)
    into = (first.year if unit.frequency == "Y" else start.ordinal) % unit.step
    bounds = [start, *(start + (unit.step * it - into) for it in range(1, count)), end + 1]
    names = [_name(opening, following - 1) for opening, following in pairwise(bounds)]
    edges = [_start(bound) for bound in bounds]
    places = np.array(edges, "datetime64[s]").searchsorted(
        dates.values.to_numpy("datetime64[s]"), "right"
    )
    periods = np.where(dates.values.between(first, last), places - 1, -1)
    code = (
        f"dates = {dates.code}\n"
        f"edges = pd.to_datetime({[edge.removesuffix(' 00:00') for edge in edges]}, format='ISO8601')\n"
        "periods = pd.cut(dates, edges, right=False, labels=False)"
    )
    return Timeline(dates, unit.name, names, periods, code, others)


def _start(period: pd.Period) -> str:
    minute = period.asfreq("min", "start")
    return f"{minute.year:04}-{minute.month:02}-{minute.day:02} {minute.hour:02}:{minute.minute:02}"


def _name(first: pd.Period, last: pd.Period) -> str:
    """Name a period by both its ends, unless one word does."""
    if first.freqstr in ("min", "h"):
        start, end = _start(first), str(last.asfreq("min", "end"))
        return start if start == end else f"{start}–{end[-5:]}"
    if first != last:
        return f"{first}–{last}"
    return str(first).replace("/", " to ").replace("Q", " Q")
