"""The one way to a GDAL dataset: offline, within the limits, with ENVI put right and our own errors."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np
import rasterio
from rasterio._err import CPLE_BaseError
from rasterio.errors import CRSError, RasterioError
from rasterio.io import DatasetReader
from rasterio.rpc import RPC

from quadrat.io.grid import Grid
from quadrat.io.offline import OFFLINE, local_file, unreadable
from quadrat.io.rasters.envi import EnviFile, as_vrt, describe_envi
from quadrat.io.rasters.envi_header import DESCRIBED_SUFFIXES, data_beside, header_beside, read_header
from quadrat.io.rasters.envi_rpc import parse_rpc_info
from quadrat.io.rasters.limits import check_complete, check_size
from quadrat.io.rasters.netcdf_names import name_for_gdal
from quadrat.io.rasters.unsupported import unsupported_format
from quadrat.io.rasters.vrt import vrt_sources
from quadrat.messages import QuadratError

# These fetch from servers, or open whatever an index names. ENVI files take another way.
_REFUSED_DRIVERS = frozenset({
    "DAAS", "EEDA", "EEDAI", "GTI", "HTTP", "KMLSUPEROVERLAY", "NGW", "OGCAPI", "PLMOSAIC", "STACIT",
    "STACTA", "WCS", "WMS", "WMTS", "ENVI",
})  # fmt: skip
_SELF_DESCRIBING = (b"II*\0", b"MM\0*", b"II+\0", b"MM\0+", b"EHFA")
_DEEPEST_VRT = 8

# GDAL's shortcut for small PNG files reads a truncated one without complaint.
_SETTINGS = OFFLINE | {"GDAL_PNG_WHOLE_IMAGE_OPTIM": "NO"}
# Virtual rasters of raw bytes that one thread opened share a file position, whichever threads use them later.
RAW_BAND_LOCK = threading.RLock()


@dataclass(frozen=True)
class RasterFile:
    """A raster that has passed the checks, and may be opened any number of times."""

    path: Path
    gdal_name: str
    header: dict[str, str] = field(default_factory=dict)
    """The ENVI header beside it, if there is one."""
    companions: tuple[Path, ...] = ()
    envi: EnviFile | None = None
    rows_as_stored: bool = False
    """GDAL reverses a netCDF variable's rows as it sees fit, unless this is set."""

    def open(self, **options: Any) -> DatasetReader:
        # From version 3.12, GDAL wants leave to read raw bytes for a virtual raster that is not a file.
        settings = {"GDAL_VRT_RAWRASTERBAND_ALLOWED_SOURCE": "ALL"} if self.envi else {}
        settings |= {"GDAL_NETCDF_BOTTOMUP": "NO"} if self.rows_as_stored else {}
        turn = RAW_BAND_LOCK if self.envi and self.envi.gzipped else nullcontext()
        with turn, reading(self.path), rasterio.Env(**settings) as environment:
            drivers = [name for name in environment.drivers() if name not in _REFUSED_DRIVERS]
            return DatasetReader(self.gdal_name, driver=drivers, sharing=False, **options)

    def chosen(self, variable: str | None) -> "RasterFile":
        """The raster of that name, in a file that holds several."""
        if variable is None or self.envi:
            return self
        with self.open() as dataset:
            name = subdatasets(dataset).get(variable)
        return replace(self, gdal_name=name) if name else self


def subdatasets(dataset: DatasetReader) -> dict[str, str]:
    entries = dataset.tags(ns="SUBDATASETS").items()
    return {name.rpartition(":")[2].lstrip("/"): name for key, name in entries if key.endswith("_NAME")}


@contextmanager
def reading(path: Path) -> Iterator[None]:
    """GDAL is offline within it, and its errors and the system's become ours."""
    try:
        with rasterio.Env(**_SETTINGS):
            yield
    except (RasterioError, CPLE_BaseError, CRSError, UnicodeError) as error:
        complaint = str(error.__cause__ or error)
        raise unsupported_format(path, complaint) or QuadratError(
            "{path} cannot be read as an image. It may be damaged, truncated or of another kind: "
            "copy it again, or save it as a GeoTIFF. The reader says: {cause}",
            path=path,
            cause=complaint[-300:],
        ) from error
    except OSError as error:
        raise unreadable(path, error) from error


def find_raster(path: Path, encoding: str | None = None, _depth: int = 0) -> RasterFile:
    path = local_file(path)
    with reading(path):
        if path.is_dir():
            return RasterFile(path, str(path))
        header_path = header_beside(path)
        if header_path == path:
            path = data_beside(header_path)
        with path.open("rb") as file:
            start = file.read(1024)
        if start.startswith(b"PCIDSK") and start[16:32].strip().isdigit():
            check_complete(path, int(start[16:32]) * 512)
        if b"<vrtdataset" in start.lower():
            return RasterFile(path, str(path), companions=_checked_sources(path, _depth))
        if header_path is None or not (header := read_header(header_path, encoding)):
            return RasterFile(path, name_for_gdal(path, start))
        if path.suffix.lower() in DESCRIBED_SUFFIXES or start.startswith(_SELF_DESCRIBING):
            return RasterFile(path, str(path), header, (header_path,))
        envi = describe_envi(path, header_path, header)
        return RasterFile(path, as_vrt(envi), header, (header_path,), envi)


def _checked_sources(path: Path, depth: int) -> tuple[Path, ...]:
    if depth > _DEEPEST_VRT:
        raise QuadratError("{path} is a virtual raster that includes itself. Build it again.", path=path)
    files: list[Path] = []
    for source, is_raster in vrt_sources(path):
        files.append(source)
        if is_raster:
            raster = find_raster(source, _depth=depth + 1)
            raster.open().close()
            files += raster.companions
    return tuple(dict.fromkeys(files))


@contextmanager
def open_raster(path: Path, encoding: str | None = None) -> Iterator[DatasetReader]:
    """A dataset with at least one band. Errors of reading within the block become ours too.

    For an ENVI file `dataset.name` is no path, and `dataset.tags(ns="ENVI")` holds the whole header.
    """
    raster = find_raster(path, encoding)
    with reading(raster.path), raster.open() as dataset:
        check_dataset(raster.path, dataset)
        yield dataset


def check_dataset(path: Path, dataset: DatasetReader, axes_are_known: bool = False) -> None:
    if not dataset.count:
        raise QuadratError(
            "{path} holds these rasters: {names}. Choose one (--variable), or save it as a GeoTIFF.",
            path=path,
            names=", ".join(subdatasets(dataset)),
        ).offering(list(subdatasets(dataset)))
    if dataset.count > 1 and not axes_are_known and dataset.driver in ("HDF5Image", "netCDF"):
        # GDAL takes the first axis for the bands. Only a georeferenced netCDF cube confirms that.
        first_axis = dataset.tags().get("NETCDF_DIM_EXTRA", "y").strip("{}").lower()
        if dataset.transform.is_identity or first_axis in ("x", "y", "lat", "lon", "latitude", "longitude"):
            raise axes_in_doubt(path)
    check_size(path, dataset.count, dataset.height, dataset.width)
    if any("complex" in dtype for dtype in dataset.dtypes):
        raise QuadratError("{path} holds complex numbers. Save their amplitude as an image.", path=path)
    if dataset.driver == "EHdr":
        check_complete(
            path, dataset.count * dataset.height * dataset.width * np.dtype(dataset.dtypes[0]).itemsize
        )


def axes_in_doubt(path: Path) -> QuadratError:
    return QuadratError(
        "{path} holds a cube, but does not say which of its axes are rows, columns and bands. "
        "Save it as a GeoTIFF or an ENVI image with its provider's tools.",
        path=path,
    )


def grid_of(dataset: DatasetReader) -> Grid:
    transform = dataset.transform
    usable = np.isfinite(transform[:6]).all() and not transform.is_degenerate
    if usable and not transform.is_identity:
        return Grid(dataset.width, dataset.height, transform, dataset.crs or None, rpcs=_rpcs(dataset))
    points, crs = dataset.gcps
    crs = (crs or None) if points else None
    return Grid(dataset.width, dataset.height, None, crs, tuple(points), _rpcs(dataset))


def _rpcs(dataset: DatasetReader) -> RPC | None:
    try:
        return dataset.rpcs or parse_rpc_info(dataset.tags(ns="ENVI").get("rpc_info", ""))
    except (KeyError, ValueError, IndexError):
        # An incomplete camera model is of no use to any program, and the pixels are sound without it.
        return None


def colour_entries(dataset: DatasetReader) -> dict[int, tuple[int, ...]]:
    """Red, green, blue and opacity for each value of the first band; none if it has no colour table."""
    # A band that `gdal_translate` made signed or real is still marked as paletted, but has lost its table.
    with suppress(ValueError):
        return dict(dataset.colormap(1)) if dataset.colorinterp[0].name == "palette" else {}
    return {}
