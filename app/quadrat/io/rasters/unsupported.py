"""Sound files that Quadrat cannot use. Each is refused by its name, with the way to a file that it can."""

import re
from collections.abc import Iterable, Mapping
from pathlib import Path

from quadrat.io.grid import Grid
from quadrat.messages import Message, QuadratError

_IN_A_GIS = Message("Open it in QGIS or ArcGIS, and export it as a GeoTIFF.")
_IN_A_PHOTO_EDITOR = Message("Open it in a photo editor, and save it as a TIFF or a PNG.")
# By a pattern for a file's first bytes: its format's name, and the cure.
_FORMATS = {
    rb"\x0e\x03\x13\x01": (
        "HDF4",
        Message(
            "Export its bands from QGIS as GeoTIFFs. NASA's AppEEARS also delivers MODIS and ASTER as "
            "GeoTIFF or netCDF."
        ),
    ),
    rb"e[\x01-\x03]": ("ECW", _IN_A_GIS),
    rb"msid": ("MrSID", _IN_A_GIS),
    rb"....ftyp(hei[cx]|mif1|avif)": ("HEIF / AVIF", _IN_A_PHOTO_EDITOR),
    rb"\xff\x0a|....JXL ": ("JPEG XL", _IN_A_PHOTO_EDITOR),
    rb"8BPS": ("Photoshop", _IN_A_PHOTO_EDITOR),
    rb"LASF": ("LAS / LAZ", Message("It is a point cloud. Grid it to a GeoTIFF first, with QGIS or PDAL.")),
}
_MISSING_CODEC = re.compile(r"missing codec ?(\w*)|(\w+) compression support is not configured")
_ENMAP_LEVEL_1B = re.compile(r"ENMAP\d\d-_*L1B-DT\w+-(SPECTRAL_IMAGE_(VNIR|SWIR)|METADATA|QL_\w+)\.\w+", re.I)
_SENTINEL_1_SWATH = re.compile(r"(s1[a-e]-\w+-grd-[hv]{2}-.*|[ie]w-[hv]{2})\.tiff?", re.I)


def unsupported_format(path: Path, complaint: str) -> QuadratError | None:
    """The refusal for a file that GDAL did not open, if the reason is its format and not its state."""
    if codec := _MISSING_CODEC.search(complaint):
        return _in_format(path, f"TIFF ({codec[1] or codec[2] or '?'})", _IN_A_GIS)
    try:
        with path.open("rb") as file:
            start = file.read(16)
    except OSError:
        return None
    found = (known for pattern, known in _FORMATS.items() if re.match(pattern, start, re.DOTALL))
    return next((_in_format(path, name, cure) for name, cure in found), None)


def refuse_enmap_level_1b(path: Path, names: Iterable[str]) -> None:
    """`names` are those of the files that `path` is or holds."""
    if any(_ENMAP_LEVEL_1B.fullmatch(name) for name in names):
        raise QuadratError(
            "{path} is EnMAP Level 1B, whose two detectors are not aligned with each other or with a map. "
            "Order the scene as Level 2A or 1C from DLR, or process it with EnPT in the EnMAP-Box.",
            path=path,
        )


def refuse_radar_geometry(path: Path, grid: Grid, tags: Mapping[str, str]) -> None:
    """A polynomial through a Sentinel-1 swath's control points misses the ground by hundreds of metres."""
    is_sentinel_1 = _SENTINEL_1_SWATH.fullmatch(path.name) or tags.get(
        "TIFFTAG_IMAGEDESCRIPTION", ""
    ).startswith("Sentinel-1")
    if is_sentinel_1 and grid.transform is None:
        raise QuadratError(
            "{path} is a Sentinel-1 GRD in the radar's own geometry, and needs terrain correction before it "
            "can be mapped. Order it as an RTC product from ASF's HyP3, download OPERA RTC-S1, or run "
            "Range-Doppler Terrain Correction in SNAP.",
            path=path,
        )


def _in_format(path: Path, name: str, cure: Message) -> QuadratError:
    return QuadratError(
        "{path} is in the format {name}, which Quadrat cannot read. {cure}", path=path, name=name, cure=cure
    )
