"""What the names of files and bands say: which band each is, its wavelength, and what is no band at all."""

import re
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

from quadrat.io.sensors.dates import without_date
from quadrat.io.sensors.quality import mask_schemes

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
    (r"L[COT]0?[89]|(?:LANDSAT|LSAT)[ _-]?[89]|HLS\.?L30", _OLI),
    (r"S2[ABCD]?(?![A-Z\d])|SENTINEL[ _-]?2|HLS\.?S30|T\d\d[A-Z]{3}_\d{8}T|\d{8}T\d{6}_T\d\d[A-Z]{3}", _MSI),
)
_COLOURS = {
    443: "COASTAL COASTALBLUE COASTALAEROSOL ULTRABLUE", 480: "BLUE", 560: "GREEN", 660: "RED",
    705: "REDEDGE1", 720: "REDEDGE FARRED", 740: "REDEDGE2", 783: "REDEDGE3",
    840: "NIR NEARIR NEARINFRARED INFRARED", 842: "BROADNIR BROADNEARINFRARED", 865: "NIR08 NARROWNIR",
    945: "NIR09", 1610: "SWIR1 SWIR16 SHORTWAVEINFRARED SHORTWAVEINFRARED1 MIDINFRARED",
    2200: "SWIR2 SWIR22 SHORTWAVEINFRARED2", 10900: "THERMALINFRARED THERMALINFRARED1",
}  # fmt: skip
_WAVELENGTHS = {name: wavelength for wavelength, names in _COLOURS.items() for name in names.split()}
# What people and programs add to a name when they clip or resample a band.
_SUFFIXES = re.compile(r"([^A-Z\d]+(CLIP\w*|CROP\w*|SUBSET|RESAMPLED|BAND|\d+M))+$")
_MOST_NAMES = 4096
POLARISATIONS = ("VV", "VH", "HH", "HV")
_MEASURES = re.compile(rf"(?<![A-Z\d])({'|'.join(POLARISATIONS)}|NDVI|EVI|NDWI|NDMI|NBR)(?![A-Z\d])")
_BAND_WORDS = re.compile(
    r"(?<![A-Z\d])(B(AND)?[ _]?\d\d?A?(_VCID_\d)?|S[RT]|[FS]RE|TOA|\d\dM|QA_PIXEL|PIXEL_QA|"
    + "|".join("[ _-]?".join(name) for name in sorted(_WAVELENGTHS, key=len, reverse=True))
    + rf"|{_MEASURES.pattern})(?![A-Z\d])",
    re.IGNORECASE,
)
_BAND = re.compile(r"(?<![A-Z\d])B(?:AND)?[ _]?0?(8A|\d{1,2})(?![A-Z\d])")
# As in GRASS GIS's sample data, where lsat7_2000_40 is band 4, and 61 and 62 are the two gains of band 6.
_GRASS_BAND = re.compile(r"LSAT\d_\d{4}_(\d)\d")
_ANCILLARY = re.compile(
    r"(?<![A-Z\d])(QA|BQA|MSK|TCI|PVI|AOT|WVP|SAA|SZA|VAA|VZA|THUMB|THUMBNAIL|BROWSE|CFMASK_CONF"
    r"|PREVIEW|UDM2?|QL_[A-Z]+|RFLUNCERT|EMIT_L\w\w_(MASK|OBS)"
    r"|ATMOS_OPACITY|ST_(ATRAN|CDIST|DRAD|EMIS|EMSD|TRAD|URAD)|GM_B\d)(?![A-Z\d])"
)
# These mark whole files only: FORCE, Theia, HyP3, AppEEARS, Brazil's data cubes, and Quadrat's own outputs.
_ANCILLARY_FILE = re.compile(
    r"LEVEL2_\w+_(DST|AOD|HOT|VZN)|_(ATB|MG2|SAT|IA[OB]|DFP|DTF)_(R\d|XS)|_RTC\d\d_.*_(AREA|DEM|RGB|\w+_MAP)$"
    r"|VI_QUALITY|_QC_\d|DAY_OF_(THE_)?YEAR|(ZENITH|AZIMUTH)_ANGLE|_(PROVENANCE|CLEAROB|TOTALOB)|CLDPRB"
    r"|CLOUD_PROB|(?<![A-Z])(CONFIDENCE|PROBABILITIES)$"
)


def is_ancillary(name: str) -> bool:
    """Angles, previews and flags that come with a product."""
    return _ANCILLARY.search(name.upper()) is not None and len(mask_schemes(name)) != 1


def is_ancillary_file(stem: str) -> bool:
    return is_ancillary(stem) or _ANCILLARY_FILE.search(stem.upper()) is not None


@lru_cache(_MOST_NAMES)
def band_kind(name: str) -> str | None:
    """What a name says that its band is, in one spelling: such as B4, VV, or NIR for “Near Infra Red”."""
    if measures := _MEASURES.findall(name.upper()):
        return str(measures[-1])
    if code := band_code(name):
        return f"B{code}"
    return _COLOURS[wavelength].split()[0] if (wavelength := colour_wavelength(name)) else None


def scene_words(stem: str) -> list[str]:
    """The words of a file's name, without those that tell one scene's band files and masks apart."""
    return re.findall(r"[^\s_.]+", _BAND_WORDS.sub("", stem).strip("-"))


def band_code(name: str) -> str | None:
    """The band's number, such as 4 or 8A."""
    found = _BAND.findall(name.upper()) or _GRASS_BAND.findall(name.upper())
    return found[-1] if found else None


def colour_wavelength(name: str) -> int | None:
    """For a name that ends in a colour of one word or several, such as swir1 or Near Infra Red."""
    words = re.findall(r"[A-Z\d]+", _SUFFIXES.sub("", without_date(name).upper()))
    endings = ("".join(words[-count:]) for count in (4, 3, 2, 1))
    return next(filter(None, map(_WAVELENGTHS.get, endings)), None)


def is_panchromatic(path: Path) -> bool:
    return band_code(path.stem) == "8" and _sensor(path, []) in (_ETM, _OLI)


def is_sentinel_2(path: Path) -> bool:
    return _sensor(path, []) is _MSI


def is_8_bit_sensor(path: Path) -> bool:
    return _sensor(path, []) in (_EARLY_MSS, _MSS, _TM, _ETM)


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
    for name in (path.name, path.parent.name, "S2" * is_on_aws, *band_names[:1]):
        for pattern, centres in _SENSORS:
            if re.search(rf"(?<![A-Z\d])({pattern})", name.upper()):
                return centres
    return _MSI if "8A" in map(band_code, band_names) else {}
