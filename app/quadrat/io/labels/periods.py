"""Samples that hold only for a period, such as one crop year, meet only the images of that period."""

import calendar
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from datetime import date, timedelta
from pathlib import Path

import numpy as np

from quadrat.arrays import Array, Mask
from quadrat.io.delimited import is_missing
from quadrat.io.labels.label_set import LabelOptions
from quadrat.messages import Message, QuadratError

ANY_DATE = "any"
_START = re.compile(r"(start|begin|from)date|date(start|begin|from)|validfrom|开始日期|起始日期")
_END = re.compile(r"(end|to)date|date(end|to)|valid(to|until)|结束日期")
_OBSERVED = re.compile(r"(sample|survey|obs|observation|ref|reference|label|crop)?(year|date)|年份|日期")
_YEAR_FIRST = re.compile(
    r"(\d{4})(?:\.0|(?:[-/.年]|(?=\d{4}))(\d\d?)(?:[-/.月]?(\d\d?))?[月日]?)?(?:[ T].*)?"
)
_YEAR_LAST = re.compile(r"(\d\d?)[-/. ](\d\d?|[a-z]{3,9})[-/. ,]+(\d{4}|\d\d)(?:[ T].*)?", re.IGNORECASE)
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH_FIRST = re.compile(r"([a-z]{3,9})\.? (\d\d?),? (\d{4})", re.IGNORECASE)
# A spreadsheet that lost a date's format shows its count of days.
_SERIAL_DAY, _SERIAL_START = re.compile(r"([2-6]\d{4})([.,]\d+)?"), date(1899, 12, 30)
_DAYS = "datetime64[D]"


def current_samples(
    path: Path, fields: Mapping[str, Array], places: Array, options: LabelOptions
) -> tuple[Mask, tuple[Message, ...]]:
    """Which samples hold for the image, and a note on the others.

    `places` has a value for each sample, which is the same for samples at the same place.
    """
    everything = np.ones(len(places), bool)
    if (options.label_date or "").strip().lower() == ANY_DATE:
        return everything, ()
    if not (periods := _stated_periods(path, fields) or _years_of_revisits(fields, places)):
        return everything, ()
    days = np.array([_stated_day(options.label_date)] if options.label_date else options.image_dates, _DAYS)
    if not len(days):
        if all(starts.max() <= ends.min() for starts, ends in periods):
            return everything, ()
        raise QuadratError(
            "{path} holds samples of different periods, and the image's date is not known. Give the date "
            "that the labels are to hold for (--label-date 2021-06-14), or use them all (--label-date any).",
            path=path,
        )
    # A series takes the samples whose period holds at least half of its dates.
    current, *others = (
        ((starts[:, None] <= days) & (days <= ends[:, None])).mean(axis=1) >= 0.5 for starts, ends in periods
    )
    if any((other != current).any() for other in others):
        raise QuadratError(
            "The dates in {path} can be read as day/month or as month/day, which choose different samples. "
            "Write them as 2021-06-14.",
            path=path,
        )
    span = " – ".join(map(str, np.unique([days.min(), days.max()])))
    if not current.any():
        raise QuadratError(
            "No sample in {path} has dates that hold {span}. Give another date for the labels to hold for "
            "(--label-date 2021-06-14), or use them all (--label-date any).",
            path=path,
            span=span,
        )
    note = Message(
        "Left out because their dates do not hold {span}: {n:,}.", span=span, n=int((~current).sum())
    )
    return current, () if current.all() else (note,)


def _heading(fields: Mapping[str, Array], pattern: re.Pattern[str]) -> str | None:
    return next((name for name in fields if pattern.fullmatch(re.sub(r"[\W_]", "", name).lower())), None)


def _stated_periods(path: Path, fields: Mapping[str, Array]) -> list[tuple[Array, Array]]:
    """Each sample's first and last day, once for each order of day and month that fits every cell."""
    if not ((start := _heading(fields, _START)) and (end := _heading(fields, _END))):
        return []
    readings, failures = [], []
    for day_first in (True, False):
        try:
            readings.append((_spans(fields[start], day_first)[0], _spans(fields[end], day_first)[1]))
        except ValueError as error:
            failures.append(error)
    if not readings:
        raise QuadratError(
            "{path}: “{value}” in “{start}” or “{end}” is not a date. Write it as 2021-06-14, or ignore the "
            "dates (--label-date any).",
            path=path,
            value=failures[0],
            start=start,
            end=end,
        )
    return readings


def _years_of_revisits(fields: Mapping[str, Array], places: Array) -> list[tuple[Array, Array]]:
    """A single year or date makes a period only where places were sampled again in another year."""
    if not (heading := _heading(fields, _OBSERVED)):
        return []
    for day_first in (True, False):
        with suppress(ValueError):
            first, last = (days.astype("datetime64[Y]") for days in _spans(fields[heading], day_first))
            dated = first == last
            visits = set(zip(places[dated].tolist(), first[dated].tolist(), strict=True))
            if len(visits) > len({place for place, _ in visits}):
                return [(first.astype(_DAYS), (last + 1).astype(_DAYS) - 1)]
    return []


def _spans(cells: Array, day_first: bool) -> Array:
    """(2, cells): the first and last day that each means. Raises ValueError with a cell that is no date."""
    texts, positions = np.unique(cells.astype(str), return_inverse=True)
    return np.array([_span(text.strip(), day_first) for text in texts.tolist()], _DAYS)[positions].T


def _span(text: str, day_first: bool) -> tuple[date, date]:
    if is_missing(text) or text in ("None", "NaT"):
        return date.min, date.max
    if serial := _SERIAL_DAY.fullmatch(text):
        return (_SERIAL_START + timedelta(int(serial[1])),) * 2
    parts: Sequence[str | None] = ()
    if found := _YEAR_FIRST.fullmatch(text):
        parts = found.groups()
    elif found := _YEAR_LAST.fullmatch(text):
        parts = found.group(3, 2, 1) if day_first or found[2].isalpha() else found.group(3, 1, 2)
    elif found := _MONTH_FIRST.fullmatch(text):
        parts = found.group(3, 1, 2)
    try:
        year, month, day = (
            _MONTHS.index(part[:3].lower()) + 1 if part and part.isalpha() else int(part or 0)
            for part in parts
        )
        # Spreadsheets write 1999 as 99 and 2021 as 21.
        year += 0 if year > 99 else 1900 if year > 69 else 2000
        last_day = day or calendar.monthrange(year, month or 12)[1]
        return date(year, month or 1, day or 1), date(year, month or 12, last_day)
    except ValueError:
        raise ValueError(text[:40]) from None


def _stated_day(text: str) -> date:
    """The middle of a month or a year, if that is all that is given."""
    if _YEAR_FIRST.fullmatch(text.strip()):
        with suppress(ValueError):
            first, last = _span(text.strip(), True)
            return first + (last - first) / 2
    raise QuadratError("“{text}” is no date. Write it as 2024-06-30.", text=text)
