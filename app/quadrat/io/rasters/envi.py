"""ENVI rasters. GDAL misreads many real headers, so it is shown only entries that were checked here."""

import re
from dataclasses import dataclass
from pathlib import Path
from uuid import uuid4
from xml.etree.ElementTree import Element, SubElement, tostring

import numpy as np
from rasterio.dtypes import dtype_rev, typename_fwd
from rasterio.io import MemoryFile

from quadrat.io.rasters.envi_header import split_list
from quadrat.io.rasters.limits import check_complete, check_size
from quadrat.io.rasters.raw_source import byte_strides
from quadrat.messages import QuadratError

_DATA_TYPES = {1: "u1", 2: "i2", 3: "i4", 4: "f4", 5: "f8", 12: "u2", 13: "u4", 14: "i8", 15: "u8"}
_AXES = {"bsq": "brc", "bil": "rbc", "bip": "rcb"}
_GEOREFERENCING_KEYS = ("map info", "projection info", "coordinate system string")
_NOT_XML = re.compile("[\x00-\x08\x0b-\x1f\ufffe\uffff]")


@dataclass(frozen=True)
class EnviFile:
    path: Path
    header_path: Path
    header: dict[str, str]
    shape: tuple[int, int, int]
    """Bands, rows, columns."""
    dtype: np.dtype[np.generic]
    axes: str
    """Band, row and column by their initials, from the slowest in the file to the fastest."""
    offset: int
    gzipped: bool

    @property
    def sizes(self) -> dict[str, int]:
        return dict(zip("brc", self.shape, strict=True))


def describe_envi(path: Path, header_path: Path, header: dict[str, str]) -> EnviFile:
    def whole(key: str, least: int, default: str = "") -> int:
        match = re.fullmatch(r"\+?(\d{1,18})(?:\.0*)?\s*(?:;.*)?", header.get(key, default))
        if not match or int(match[1]) < least:
            raise _bad_entry(header_path, header, key)
        return int(match[1])

    shape = whole("bands", 1), whole("lines", 1), whole("samples", 1)
    check_size(path, *shape)
    code, byte_order = whole("data type", 1), whole("byte order", 0, "0")
    interleave = header.get("interleave", "bsq" if shape[0] == 1 else "").split(";")[0].strip().lower()
    for key, understood in {
        "data type": code in _DATA_TYPES,
        "byte order": byte_order <= 1,
        "interleave": interleave in _AXES,
        "major frame offsets": not re.search("[1-9]", header.get("major frame offsets", "")),
        "minor frame offsets": not re.search("[1-9]", header.get("minor frame offsets", "")),
    }.items():
        if not understood:
            raise _bad_entry(header_path, header, key)
    dtype = np.dtype("<>"[byte_order] + _DATA_TYPES[code])
    offset, gzipped = whole("header offset", 0, "0"), whole("file compression", 0, "0") > 0
    size = offset + shape[0] * shape[1] * shape[2] * dtype.itemsize
    (_check_gzip if gzipped else check_complete)(path, size)
    return EnviFile(path, header_path, header, shape, dtype, _AXES[interleave], offset, gzipped)


def _check_gzip(path: Path, size: int) -> None:
    """A whole gzip file ends with its unpacked size, modulo 2**32."""
    with path.open("rb") as file:
        file.seek(max(path.stat().st_size - 4, 0))
        if int.from_bytes(file.read(), "little") != size % 2**32:
            raise QuadratError(
                "{path} is truncated, or does not unpack to the {size:,} bytes that its header implies. "
                "Copy or download it again, or correct the header.",
                path=path,
                size=size,
            )


def as_vrt(envi: EnviFile) -> str:
    """The raster as GDAL's XML, with the header's entries in the metadata domain ENVI."""
    bands, height, width = envi.shape
    root = Element("VRTDataset", rasterXSize=str(width), rasterYSize=str(height))
    _add_georeferencing(root, envi)
    entries = SubElement(root, "Metadata", domain="ENVI")
    for key, value in envi.header.items():
        SubElement(entries, "MDI", key=re.sub(r"\W", "_", key)).text = value
    strides = byte_strides(envi.axes, envi.sizes, envi.dtype.itemsize)
    nodata = _ignore_value(envi)
    for index in range(bands):
        kind = typename_fwd[dtype_rev[envi.dtype.name]]
        band = SubElement(root, "VRTRasterBand", dataType=kind, subClass="VRTRawRasterBand")
        source = SubElement(band, "SourceFilename", relativeToVRT="0", shared="0")
        source.text = f"/vsigzip/{envi.path}" if envi.gzipped else str(envi.path)
        for tag, content in {
            "ImageOffset": envi.offset + index * strides["b"],
            "PixelOffset": strides["c"],
            "LineOffset": strides["r"],
            "ByteOrder": "MSB" if envi.dtype.str[0] == ">" else "LSB",
            "NoDataValue": nodata,
        }.items():
            if content is not None:
                SubElement(band, tag).text = str(content)
    return _NOT_XML.sub(" ", tostring(root, encoding="unicode"))


def _ignore_value(envi: EnviFile) -> str | None:
    if not (text := envi.header.get("data ignore value", "").split(";")[0].strip()):
        return None
    try:
        return f"{float(text.replace(',', '.')):.17g}"
    except ValueError:
        raise _bad_entry(envi.header_path, envi.header, "data ignore value") from None


def _add_georeferencing(root: Element, envi: EnviFile) -> None:
    header = envi.header
    if header.get("map info"):
        _check_map_info(envi)
        transform, crs = _interpret_map_info(header)
        SubElement(root, "GeoTransform").text = ",".join(map(repr, transform))
        if crs and not crs.startswith("LOCAL_CS"):
            SubElement(root, "SRS").text = crs
    elif header.get("geo points"):
        try:
            points = np.array(split_list(header["geo points"]), float).reshape(-1, 4)
        except ValueError:
            raise _bad_entry(envi.header_path, header, "geo points") from None
        if not np.isfinite(points).all():
            raise _bad_entry(envi.header_path, header, "geo points")
        listed = SubElement(root, "GCPList", Projection="EPSG:4326", dataAxisToSRSAxisMapping="2,1")
        for column, row, latitude, longitude in points:
            SubElement(
                listed, "GCP", Pixel=str(column - 1), Line=str(row - 1), X=str(longitude), Y=str(latitude)
            )


def _check_map_info(envi: EnviFile) -> None:
    """Six numbers follow the projection's name, then perhaps a zone. Decimal commas would make more."""
    items = split_list(envi.header["map info"])
    is_number = [
        re.fullmatch(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?", item[:40]) is not None for item in items
    ]
    most = 7 if items and items[0].lower().startswith(("utm", "state plane", "arbitrary")) else 6
    if sum(is_number[1:7]) < 6 or sum(is_number[1:9]) > most or not float(items[5]) * float(items[6]):
        raise _bad_entry(envi.header_path, envi.header, "map info")


def _interpret_map_info(header: dict[str, str]) -> tuple[tuple[float, ...], str]:
    """GDAL knows ENVI's projections, datums and rotation: ask it about a raster of one pixel."""
    entries = {key: " ".join(header[key].split()) for key in _GEOREFERENCING_KEYS if header.get(key)}
    # GDAL matches these words by letter case, and would silently drop the rotation or the hemisphere.
    entries["map info"] = re.sub(
        r"(?i)\b(rotation|units) ?= ?", lambda word: f"{word[1].lower()}=", entries["map info"]
    )
    if re.search(r'(?i)UNIT\["[^"]*(foot|feet)', entries.get("coordinate system string", "")):
        # This string says which foot is meant. GDAL would overrule it with the international one.
        entries["map info"] = re.sub(r"(?i), ?units=feet", "", entries["map info"])
    text = "ENVI\nsamples = 1\nlines = 1\nbands = 1\ndata type = 1\ninterleave = bsq\n"
    text += "".join(f"{key} = {{{value}}}\n" for key, value in entries.items())
    folder = uuid4().hex
    with (
        MemoryFile(text.encode(), dirname=folder, filename="pixel.hdr"),
        MemoryFile(bytes(2), dirname=folder, filename="pixel.img") as pixel,
        pixel.open(driver="ENVI") as dataset,
    ):
        return dataset.transform.to_gdal(), dataset.crs.to_wkt() if dataset.crs else ""


def _bad_entry(path: Path, header: dict[str, str], key: str) -> QuadratError:
    if key not in header:
        return QuadratError("{path} lacks the entry “{key}”. Add it to the header.", path=path, key=key)
    return QuadratError(
        "In {path}, “{key} = {value}” cannot be used. Correct the header, or save the image as a GeoTIFF.",
        path=path,
        key=key,
        value=header[key][:120],
    )
