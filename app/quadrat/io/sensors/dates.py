"""The day on which an image was taken, from its metadata or its name."""

import re
from collections.abc import Mapping
from datetime import date, timedelta
from pathlib import Path

from quadrat.messages import QuadratError

_YEAR = r"(?P<year>(?:19[789]|20[0-9])\d)"
_TIME = r"(?:T?\d{6}Z?)?"
_PATTERNS = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        # Landsat before its collections; then MODIS, AppEEARS and HLS. All count the days of the year.
        rf"L[CEOTM]\d{{7}}{_YEAR}(?P<ordinal>\d{{3}})",
        rf"(?:(?<![A-Z\d])A|DOY|\.(?=\d{{7}}T)){_YEAR}(?P<ordinal>\d{{3}})(?!\d)",
        rf"(?<!\d){_YEAR}(?P<mark>[-_./]?)(?P<month>\d\d)(?P=mark)(?P<day>\d\d){_TIME}(?!\d)",
    )
]
# Composites of a month or a year. These are looked for only among files that nothing else tells apart.
_PERIOD = re.compile(rf"(?<![\d.]){_YEAR}(?:[-_]?(?P<month>0[1-9]|1[0-2]))?(?!\d)")
# AWS keeps a Sentinel-2 tile in folders such as 2020/2/19/0/R10m.
_FOLDERS = re.compile(rf"/{_YEAR}/(?P<month>\d\d?)/(?P<day>\d\d?)/\d(?:/R\d\dm)?$")
_PRODUCT_PARTS = re.compile(r"R\d\dm|IMG_DATA|GRANULE|measurement", re.IGNORECASE)
# TIFF's own DateTime is when the file was written, so it is not among them.
_TAGS = (
    "acquisitiondatetime", "acquisition time", "acquisition_date", "acquisition_time", "date_acquired",
    "sensing_time", "product_start_time", "time_coverage_start", "rangebeginningdate", "datetime", "date",
)  # fmt: skip


def date_in(text: str) -> date | None:
    """The first: products name the day of acquisition before that of processing."""
    found = (_as_date(match) for pattern in _PATTERNS for match in pattern.finditer(text))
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
    return date_in(path.name) or (nested and _as_date(nested)) or date_in(folder.name)


def period_in(text: str) -> date | None:
    """The middle of the one month or year that a name gives."""
    found = list(_PERIOD.finditer(text))
    if len(found) != 1:
        return None
    year, month = int(found[0]["year"]), found[0]["month"]
    return date(year, int(month), 15) if month else date(year, 7, 1)


def without_date(name: str) -> str:
    for pattern in (*_PATTERNS, _PERIOD):
        name = pattern.sub("", name)
    return name.strip(" _-.")


def stated_date(text: str) -> date:
    if found := date_in(text):
        return found
    raise QuadratError("“{text}” is no date. Write it as 2024-06-30.", text=text)


def _as_date(match: re.Match[str]) -> date | None:
    parts = match.groupdict()
    year = int(parts["year"])
    if ordinal := parts.get("ordinal"):
        return date(year, 1, 1) + timedelta(int(ordinal) - 1) if 1 <= int(ordinal) <= 366 else None
    try:
        return date(year, int(parts["month"]), int(parts["day"]))
    except ValueError:
        return None
