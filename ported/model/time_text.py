"""Dates, times of day and durations, from the ways in which people and programs write them."""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import chain
from typing import Any

import numpy as np
import pandas as pd

from ported._base.checks import Array
from ported.model.columns import DATE_ORDERS

_MONTHS = """january february march april may june july august september october november
december""".split()  # noqa: SIM905
_NAME = "(?:" + "|".join(f"{month[:3]}(?:{month[3:]})?" for month in _MONTHS) + r"|sept)\.?"
_YEAR = r"(?:\d{4}|\d\d)"
_DAY = r"\d\d?(?:st|nd|rd|th)?"
_CLOCK = r"\d+:[0-5]\d(?::[0-5]\d(?:[.,]\d+)?)?(?:\s?[ap]m)?"

_YEAR_LAST = r"\d\d?(?:/\d\d?/|-\d\d?-|\. ?\d\d?\. ?)\d{4}|\d\d?/\d\d?/\d\d|\d\d[-.]\d\d[-.]\d\d"
_DATE = (
    rf"\d{{4}}[-/.]\d\d?[-/.]\d\d?|{_YEAR_LAST}|{_DAY}[-/. ]*{_NAME}[-/, ]*{_YEAR}"
    rf"|{_NAME}[-/ ]{_DAY}(?:, |[-/ ]){_YEAR}|\d{{4}}[-/ ]{_NAME}[-/ ]\d\d?"
    r"|\d{4}[年년] ?\d\d?[月월] ?\d\d?[日일]"
)
_CENTURIES = r"(?:1[6-9]|2[0-2])\d\d"
_PERIOD = (
    rf"{_CENTURIES}(?:[-/]\d\d|[- ]?q[1-4])|(?:\d\d?/|q[1-4][-/ ]){_CENTURIES}|{_NAME}[- ]\d{{4}}"
)
_WEEKDAY = r"(?:(?:mon|tues?|wed(?:nes)?|thur?s?|fri|sat(?:ur)?|sun)(?:day)?,? )?"
_ZONE = r"(?: ?(?:z|utc|gmt)| ?([-+]\d\d(?::?\d\d)?))?"
_FLAGS = re.IGNORECASE | re.ASCII

_MOMENT = re.compile(rf"{_WEEKDAY}({_DATE}|{_PERIOD})(?:(?:[t:]|,? +)({_CLOCK}){_ZONE})?", _FLAGS)
_DURATION = re.compile(rf"(?:(-?\d{{1,6}}) days?(?:,? \+?|$))?(-?{_CLOCK})?", _FLAGS)
_DIGITS = re.compile(r"\d+")
_MONTH_NAME = re.compile(_NAME, _FLAGS)
_MONTH_NUMBERS = {month[:3]: str(number) for number, month in enumerate(_MONTHS, 1)}
_LAST_SHORT_YEAR = 39  # 39 is 2039, and 40 is 1940.
_NO_DAY = np.datetime64("NaT", "D")


def is_time(text: str) -> bool:
    """Tell whether text has the shape of a date, a month, a quarter, a time or a duration."""
    return bool(text and (_MOMENT.fullmatch(text) or _DURATION.fullmatch(text)))


def is_date(text: str) -> bool:
    """Tell whether text starts with a day, a month and a year, and so can be nothing else."""
    return re.match(_WEEKDAY + f"(?:{_DATE})", text, _FLAGS) is not None


def has_zone(text: str) -> bool:
    """Tell whether a date and time names its offset from UTC."""
    found = _MOMENT.fullmatch(text)
    return bool(found and found[2] and found.end(2) < len(text))


def durations(texts: list[str]) -> Array:
    """Return times of day and durations as timedelta64, and NaT for any other text."""
    values = np.full(len(texts), np.nan)
    colons = 0
    for place, text in enumerate(texts):
        if text and (found := _DURATION.fullmatch(text)):
            days, clock = found.groups()
            # Beside 1:02:03, the text 59:30 may be minutes or hours.
            colons = colons or text.count(":")
            if text.count(":") in (0, colons):
                values[place] = 86400 * int(days or 0) + _seconds(clock)
    return _as_timedelta(values)


def moments(texts: list[str], order: str | None) -> dict[str | None, Array]:
    """Return the texts as datetime64 in UTC, and NaT for any that are no dates.

    There is a result for each order of day and month that reads the most, unless `order` is
    given. Its key is None if no text has a day and a month that could be confused.
    """
    values = np.full(len(texts), "NaT", "M8[us]")
    cells = np.array(texts, object)
    iso = _start_as_iso_dates(cells)
    quick = pd.to_datetime(cells[iso], format="ISO8601", errors="coerce", utc=True)
    values[iso] = quick.tz_localize(None).to_numpy("M8[us]")
    rest = np.flatnonzero(np.isnat(values))
    found = {place: m.groups() for place in rest.tolist() if (m := _MOMENT.fullmatch(texts[place]))}
    seconds = cache(_seconds)
    clocks = np.array([seconds(clock) - _offset(zone) for _, clock, zone in found.values()], float)
    codes, distinct = pd.factorize(np.array([day for day, _, _ in found.values()], object))
    days = distinct.tolist()
    results = {}
    for each, parsed in _days(days, _orders(days, order)):
        results[each] = values.copy()
        results[each][list(found)] = parsed[codes] + _as_timedelta(clocks)
    fewest = min(np.isnat(result).sum() for result in results.values())
    best = {each: result for each, result in results.items() if np.isnat(result).sum() == fewest}
    if len(best) > 1 and not any(re.match(r"\d\d-\d\d-\d\d$", day) for day in days):
        best.pop("ymd", None)  # Nobody writes a short year first, except with dashes.
    return best


def _orders(days: list[str], order: str | None) -> tuple[str | None, ...]:
    if not any(re.fullmatch(_YEAR_LAST, day) for day in days):
        return (None,)
    return (order,) if order else DATE_ORDERS


def _start_as_iso_dates(cells: Array) -> Array:
    """Which texts start as 2024-01-31 does, in the years that pandas can hold."""
    starts = cells.astype("U10")
    letters, least, most = (
        np.asarray(each).view(np.uint32).reshape(-1, 10)
        for each in (starts, ["0000-00-00"], ["9999-99-99"])
    )
    return ((least <= letters) & (letters <= most)).all(axis=1) & (starts >= "16") & (starts < "23")


def _parts(text: str) -> list[str]:
    """A date's three numbers. The year is first and has four digits, unless their order is open."""
    numbers = _DIGITS.findall(text)
    if len(numbers) == 3:
        return numbers
    if name := _MONTH_NAME.search(text):
        year, day, *_ = [*(numbers if len(numbers[0]) == 4 else numbers[::-1]), "1"]
        year = year if len(year) == 4 else str(_full_year(int(year)))
        return [year, _MONTH_NUMBERS[name[0][:3].lower()], day]
    year, part = sorted(numbers, key=len, reverse=True)
    return [year, str(3 * int(part) - 2) if "q" in text.lower() else part, "1"]


def _days(texts: list[str], orders: Iterable[str | None]) -> Iterator[tuple[str | None, Array]]:
    """Yield each order with the days that it reads, and NaT where the calendar has no such day."""
    parts = list(chain.from_iterable(map(_parts, texts)))
    numbers = np.fromiter(map(int, parts), int).reshape(-1, 3)
    is_long = np.fromiter(map(len, parts), int).reshape(-1, 3) == 4
    for order in orders:
        places = [(order or "ymd").index(part) for part in "ymd"]
        year, month, day = np.where(is_long[:, :1], numbers, numbers[:, places]).T
        year = np.where(is_long[:, 0] | is_long[:, places[0]], year, _full_year(year))
        months = (12 * (year - 1970) + month - 1).astype("M8[M]")
        days = months.astype("M8[D]") + (day - 1).astype("m8[D]")
        exist = (year > 0) & (month > 0) & (month <= 12) & (days.astype("M8[M]") == months)
        yield order, np.where(exist, days, _NO_DAY)


def _full_year(short: Any) -> Any:
    return short + 1900 + 100 * (short <= _LAST_SHORT_YEAR)


def _seconds(clock: str | None) -> float:
    if not clock:
        return 0.0
    hours, minutes, seconds, *_ = map(float, [*re.findall(r"[\d.]+", clock.replace(",", ".")), 0])
    if clock[-1] in "mM":
        hours = hours % 12 + 12 * (clock[-2] in "pP") if hours <= 12 else np.nan
    total = 3600 * hours + 60 * minutes + seconds
    return (-total if clock[0] == "-" else total) if hours < 1e8 else np.nan


def _offset(zone: str | None) -> float:
    return _seconds(f"{zone[:3]}:{zone[3:].lstrip(':') or 0}") if zone else 0.0


def _as_timedelta(seconds: Array) -> Array:
    return np.round(seconds * 1e6).astype("m8[us]")
