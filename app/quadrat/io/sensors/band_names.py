"""What the names of Landsat and Sentinel-2 files and bands say."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from quadrat.arrays import Array, Mask

# Band centres in nanometres: the middle of each Landsat band's range, and Sentinel-2's nominal centres.
_MSS = {"1": 550, "2": 650, "3": 750, "4": 950}
_EARLY_MSS = {"4": 550, "5": 650, "6": 750, "7": 950}
_TM = {"1": 485, "2": 560, "3": 660, "4": 830, "5": 1650, "6": 11450, "7": 2215}
_ETM = {**_TM, "4": 835, "7": 2220}
_OLI = {
    "1": 440, "2": 480, "3": 560, "4": 655, "5": 865, "6": 1610, "7": 2200, "9": 1370,
    "10": 10895, "11": 12005,
}  # fmt: skip
_MSI = {
    "1": 443, "2": 490, "3": 560, "4": 665, "5": 705, "6": 740, "7": 783, "8": 842, "8A": 865, "9": 945,
    "10": 1375, "11": 1610, "12": 2190,
}  # fmt: skip
_SENSORS = (
    (r"LM0?[123]", _EARLY_MSS),
    (r"LM0?[45]", _MSS),
    (r"LT0?[45]|(?:LANDSAT|LSAT)[ _-]?[45]", _TM),
    (r"LE0?7|(?:LANDSAT|LSAT)[ _-]?7", _ETM),
    (r"L[COT]0?[89]|(?:LANDSAT|LSAT)[ _-]?[89]|HLS\.L30", _OLI),
    (r"S2[ABCD]?(?![A-Z\d])|SENTINEL[ _-]?2|HLS\.S30|T\d\d[A-Z]{3}_\d{8}T", _MSI),
)
_COLOURS = {"BLUE": 480, "GREEN": 560, "RED": 660, "NIR": 840, "SWIR1": 1610, "SWIR2": 2200}
_COLOURS |= {"COASTAL": 443, "REDEDGE1": 705, "REDEDGE2": 740, "REDEDGE3": 783, "NIR08": 865, "NIR09": 945}
_COLOURS |= {"REDEDGE": 720, "SWIR16": 1610, "SWIR22": 2200}
_BAND = re.compile(r"(?<![A-Z\d])B(?:AND)?[ _]?0?(8A|\d{1,2})(?![A-Z\d])")
# As in GRASS GIS's sample data, where lsat7_2000_40 is band 4, and 61 and 62 are the two gains of band 6.
_GRASS_BAND = re.compile(r"LSAT\d_\d{4}_(\d)\d")


@dataclass(frozen=True)
class QualityRule:
    is_fill: Callable[[Array], Mask]
    is_cloud: Callable[[Array], Mask]


def _bits(*positions: int) -> Callable[[Array], Mask]:
    return lambda values: np.nan_to_num(values).astype(np.int64) & sum(1 << bit for bit in positions) != 0


def _values(*listed: int) -> Callable[[Array], Mask]:
    return lambda values: np.isin(values, listed, kind="sort")


_QUALITY_RULES = {
    # Landsat Collection 2: dilated cloud, cirrus, cloud and cloud shadow.
    "QA_PIXEL": QualityRule(_bits(0), _bits(1, 2, 3, 4)),
    # Collection 1, surface reflectance: shadow and cloud. Level 1: cloud.
    "PIXEL_QA": QualityRule(_bits(0), _bits(3, 5)),
    "T[12]_BQA|RT_BQA": QualityRule(_bits(0), _bits(4)),
    "CFMASK": QualityRule(_values(255), _values(2, 4)),
    # Sentinel-2: defective, cloud shadow, cloud of medium and high probability, and cirrus.
    "SCL|QUALITY_SCENE_CLASSIFICATION": QualityRule(_values(0), _values(1, 3, 8, 9, 10)),
    "QA60": QualityRule(_values(), _bits(10, 11)),
    # Harmonized Landsat and Sentinel-2: cloud, next to cloud, and shadow.
    r"V2\.\d\.FMASK": QualityRule(_values(255), _bits(1, 2, 3)),
}
_ANCILLARY = re.compile(
    r"(?<![A-Z\d])(QA|BQA|MSK|TCI|PVI|AOT|WVP|SAA|SZA|VAA|VZA|THUMB|THUMBNAIL|BROWSE|CFMASK_CONF"
    r"|PREVIEW|UDM2?|QL_[A-Z]+|RFLUNCERT|EMIT_L\w\w_(MASK|OBS)"
    r"|ATMOS_OPACITY|ST_(ATRAN|CDIST|DRAD|EMIS|EMSD|TRAD|URAD)|GM_B\d)(?![A-Z\d])"
)


def quality_rule(name: str) -> QualityRule | None:
    """How to read a band or file of this name, if it is a product's quality band."""
    for pattern, rule in _QUALITY_RULES.items():
        if re.search(rf"(?<![A-Z\d])({pattern})(_\d\dM)?$", name.upper()):
            return rule
    return None


def is_ancillary(name: str) -> bool:
    """Angles, previews and flags that come with a product."""
    return not quality_rule(name) and _ANCILLARY.search(name.upper()) is not None


def band_code(name: str) -> str | None:
    """The band's number, such as 4 or 8A."""
    found = _BAND.findall(name.upper()) or _GRASS_BAND.findall(name.upper())
    return found[-1] if found else None


def colour_wavelength(name: str) -> int | None:
    """For a name that is, or ends in, a word such as red or swir1."""
    words = re.split(r"[ _.-]", name.upper())
    return _COLOURS.get("".join(words[-2:])) or _COLOURS.get(words[-1])


def is_panchromatic(path: Path) -> bool:
    return band_code(path.stem) == "8" and _sensor(path, []) in (_ETM, _OLI)


def is_sentinel_2(path: Path) -> bool:
    return _sensor(path, []) is _MSI


def sentinel_2_wavelength(name: str) -> int | None:
    return _MSI.get(band_code(name) or "")


def wavelengths_by_name(names: Sequence[str], path: Path, all_names: Sequence[str]) -> list[float | None]:
    """For the bands of the file at `path`, in an image whose bands have `all_names`."""
    # “Band 6” in a stack may only count its layers, unless the numbers depart from that count.
    only_counts = all(
        name.lower() in ("", f"band{count}", f"band {count}", f"band_{count}")
        for count, name in enumerate(names, 1)
    )
    centres = {} if only_counts else _sensor(path, all_names)
    wavelengths = [centres.get(band_code(name) or "") or colour_wavelength(name) for name in names]
    return [float(wavelength) if wavelength else None for wavelength in wavelengths]


def _sensor(path: Path, band_names: Sequence[str]) -> dict[str, int]:
    # On AWS a band is B04.jp2, in a folder such as R10m or beside the tile's description.
    is_on_aws = re.fullmatch(r"B(\d\d|8A)\.jp2", path.name) is not None
    for name in (path.name, path.parent.name, "S2" * is_on_aws):
        for pattern, centres in _SENSORS:
            if re.search(rf"(?<![A-Z\d])({pattern})", name.upper()):
                return centres
    return _MSI if "8A" in map(band_code, band_names) else {}
