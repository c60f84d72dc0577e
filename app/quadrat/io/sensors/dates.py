"""The day on which an image was taken, from its metadata or its name."""

import re
from collections.abc import Mapping
from datetime import date, timedelta
from enum import StrEnum
from pathlib import Path

from quadrat.messages import QuadratError

_YEAR = r"(?P<year>(?:19[789]|20[0-9])\d)"
_MONTHS = (
    "january", "february", "march", "april", "may", "june", "july", "august", "september", "october",
    "november", "december",
)  # fmt: skip
_MONTH = rf"(?<![A-Z])(?P<month>{'|'.join(f'{name[:3]}(?:{name[3:]})?' for name in _MONTHS)}|sept)(?![A-Z])"
_TIME = r"(?:T?\d{6}Z?|(?:[01]\d|2[0-3])[0-5]\d(?:[0-5]\d{4})?)?"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th)?"
_PATTERNS = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        # Landsat before its collections; then MODIS, AppEEARS and HLS. All count the days of the year.
        rf"L[CEOTM]\d{{7}}{_YEAR}(?P<ordinal>\d{{3}})",
        rf"(?:(?<![A-Z\d])A|DOY|\.(?=\d{{7}}T)){_YEAR}(?P<ordinal>\d{{3}})(?!\d)",
        rf"(?<!\d){_YEAR}(?P<mark>[-_./ ]?)(?P<month>\d\d)(?P=mark)(?P<day>\d\d){_TIME}(?!\d)",
        rf"(?<!\d){_YEAR}[-.年](?P<month>\d\d?)[-.月](?P<day>\d\d?)(?!\d)日?",
        rf"(?<![A-Z\d]){_DAY}[-_. ]?{_MONTH}[-_. ]?{_YEAR}(?!\d)",
        rf"{_MONTH}[-_. ]?{_DAY}[-_., ]+{_YEAR}(?!\d)",
        rf"(?<!\d){_YEAR}[-_. ]?{_MONTH}[-_. ]?(?P<day>\d\d?)(?![A-Z\d])",
        rf"(?<![A-Z\d])(?P<day>\d\d?)-{_MONTH}-(?P<year>\d\d)(?!\d)",
    )
]
# 18-04-2018 or 04-18-2018. Only the other names beside it, or the analyst, can tell which 05-04-2018 is.
_YEAR_LAST = re.compile(
    rf"(?<!\d)(?P<first>\d\d|\d(?=[-.])|(?<![^\W_])\d(?=_))([-_.]?)(?P<second>\d\d|(?<=[-_.])\d)\2{_YEAR}(?!\d)"
)
# 180806, 18-08-06 or 2018_8_6. Tiles and times of day are numbered in the same ways.
_SHORT = re.compile(rf"(?<!\d)(?:(\d\d)(?P<mark>[-_.]?)(\d\d)(?P=mark)(\d\d)|{_YEAR}_(\d\d?)_(\d\d?))(?!\d)")
# Composites of a month or a year, and bare days of the year. Other numbers look the same, so these are
# looked for only among files that nothing else tells apart.
_PERIODS = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        rf"{_MONTH}[-_ ]?{_YEAR}(?!\d)",
        rf"(?<![\d.]){_YEAR}[-_ ]?{_MONTH}",
        rf"(?<![\d.]){_YEAR}(?:[-_]?(?P<month>0[1-9]|1[0-2])(?!m\b|m_)|(?P<ordinal>[0-3]\d\d))?(?!\d)",
    )
]
# Folders such as 2020/02/19; AWS keeps a Sentinel-2 tile in 2020/2/19/0/R10m.
_FOLDERS = re.compile(rf"/{_YEAR}/(?P<month>\d\d?)/(?P<day>\d\d?)(?:/\d(?:/R\d\dm)?)?$")
_PRODUCT_PARTS = re.compile(r"R\d\dm|IMG_DATA|GRANULE|measurement", re.IGNORECASE)
# TIFF's own DateTime is when the file was written, so it is not among them.
_TAGS = (
    "acquisitiondatetime", "acquisition time", "acquisition_date", "acquisition_time", "date_acquired",
    "sensing_time", "product_start_time", "time_coverage_start", "rangebeginningdate", "datetime", "date",
)  # fmt: skip


class DateOrder(StrEnum):
    """How to read a date whose numbers do not show which is which."""

    DAY_FIRST = "dmy"
    MONTH_FIRST = "mdy"
    YEAR_FIRST = "ymd"


YEAR_LAST_ORDERS = (DateOrder.DAY_FIRST, DateOrder.MONTH_FIRST)


def year_last_date(text: str, order: DateOrder) -> date | None:
    if date_in(text) or not (found := _YEAR_LAST.search(text)):
        return None
    day, month = found.group("first", "second")[:: 1 if order is DateOrder.DAY_FIRST else -1]
    return _as_date({"year": found["year"], "month": month, "day": day})


def short_date(text: str, order: DateOrder) -> date | None:
    """Only the analyst can say that such numbers are a date."""
    if not (found := _SHORT.search(text)) or (found["year"] and order is not DateOrder.YEAR_FIRST):
        return None
    parts = dict(zip(order, (part for part in found.groups() if part and part.isdigit()), strict=True))
    return _as_date({"year": parts["y"], "month": parts["m"], "day": parts["d"]})


def short_date_text(text: str) -> str | None:
    """The numbers that may be a date, as they are written."""
    return found[0] if (found := _SHORT.search(text)) else None


def without_short_date(text: str) -> str:
    return _SHORT.sub("", text, count=1)


def date_in(text: str) -> date | None:
    """The first: products name the day of acquisition before that of processing."""
    found = (_as_date(match.groupdict()) for pattern in _PATTERNS for match in pattern.finditer(text))
    return next(filter(None, found), None)


def date_in_tags(tags: Mapping[str, str]) -> date | None:
    lowered = {key.lower().removeprefix("nc_global#"): value for key, value in tags.items()}
    found = (date_in(lowered.get(key, "")) for key in _TAGS)
    # GDAL gives the start of Unix time for a date that it could not read.
    return next((day for day in found if day and day != date(1970, 1, 1)), None)


def date_of_path(path: Path) -> date | None:
    """From the file's name, or else from that of its product's folder."""
    folder = next((each for each in path.parents if not _PRODUCT_PARTS.fullmatch(each.name)), path.parent)
    nested = _FOLDERS.search(path.parent.as_posix())
    return date_in(path.name) or (nested and _as_date(nested.groupdict())) or date_in(folder.name)


def period_in(text: str) -> date | None:
    """The middle of the one month or year that a name gives."""
    found = next(filter(None, (list(pattern.finditer(text)) for pattern in _PERIODS)), [])
    if len(found) != 1:
        return None
    parts = found[0].groupdict()
    return _as_date(parts | ({"day": "15"} if parts["month"] else {"month": "7", "day": "1"}))


def without_date(name: str) -> str:
    for pattern in (*_PATTERNS, _YEAR_LAST, *_PERIODS):
        name = pattern.sub("", name)
    return name.strip(" _-.")


def parse_date(text: str) -> date:
    if found := date_in(text):
        return found
    raise QuadratError("“{text}” is no date. Write it as 2024-06-30.", text=text)


def _as_date(parts: Mapping[str, str]) -> date | None:
    year = int(parts["year"])
    year += 0 if year > 99 else 1900 if year >= 70 else 2000
    if ordinal := parts.get("ordinal"):
        return date(year, 1, 1) + timedelta(int(ordinal) - 1) if 1 <= int(ordinal) <= 366 else None
    month = parts["month"].lower()
    number = int(month) if month.isdigit() else [name[:3] for name in _MONTHS].index(month[:3]) + 1
    try:
        return date(year, number, int(parts["day"]))
    except ValueError:
        return None
