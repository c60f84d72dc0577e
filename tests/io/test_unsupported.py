"""Sound files that cannot be used, and failures of the computer, are called what they are."""

import errno
import sqlite3
import sys
from zipfile import ZipFile

import numpy as np
import pytest
import tifffile
from rasterio._err import CPLE_OutOfMemoryError

from command_line import quadrat
from image_files import cube, opened, write_raster
from quadrat.io.rasters.gdal_source import GdalSource
from quadrat.io.sensors.registry import open_band_file
from quadrat.messages import QuadratError
from quadrat.project.database import Database


def refusal(*arguments):
    outcome = quadrat(*arguments)
    assert outcome.status == 2 and "damaged" not in outcome.err and "Traceback" not in outcome.err
    return outcome.err


@pytest.mark.parametrize(
    ("name", "start", "words"),
    [
        ("ortho.ecw", b"e\x02\x01", "ECW.*GeoTIFF"),
        ("ortho.sid", b"msid\x04", "MrSID.*GeoTIFF"),
        ("renamed.tif", b"\x0e\x03\x13\x01", "HDF4.*AppEEARS"),
        ("IMG_1.HEIC", b"\0\0\0\x18ftypheic", "HEIF.*PNG"),
        ("tile.laz", b"LASF", "point cloud"),
    ],
)
def test_a_format_without_a_reader_is_named_with_its_cure(tmp_path, name, start, words):
    (tmp_path / name).write_bytes(start + bytes(2000))
    with pytest.raises(QuadratError, match=f"{name} .*{words}"):
        opened(tmp_path / name)


def test_a_tiff_whose_compression_is_unknown_here(tmp_path):
    tifffile.imwrite(tmp_path / "a.tif", cube(1)[0])
    with tifffile.TiffFile(tmp_path / "a.tif", mode="r+") as tiff:
        tiff.pages.first.tags["Compression"].overwrite(50002)
    assert "export it as a GeoTIFF" in refusal("info", tmp_path / "a.tif")


def test_real_products(shared, tmp_path):
    level_1b = next((shared / "products/enmap").glob("*L1B*.zip"))
    with ZipFile(level_1b) as archive:
        archive.extractall(tmp_path)
    for path in (level_1b, *tmp_path.iterdir()):
        assert "Level 1B" in refusal("info", path)
    for path in (shared / "products/modis", *(shared / "products/modis").glob("*.hdf")):
        assert "HDF4" in refusal("info", path)
    swath = next((shared / "cases/sentinel1-grd").rglob("*-vv-*.tiff"))
    assert "terrain correction" in refusal("info", swath)
    assert open_band_file(swath, as_stored=True).grid.control_points


@pytest.mark.parametrize(
    "shortage",
    [
        lambda: np.empty(2**60, np.uint8),
        OSError(errno.ENOMEM, "Cannot allocate memory"),
        CPLE_OutOfMemoryError(3, 2, "cannot allocate 65536 bytes"),
        RuntimeError("can't start new thread"),
    ],
)
def test_lack_of_memory_is_a_message_however_it_is_reported(tmp_path, monkeypatch, shortage):
    def decode(source, *_):
        with source._datasets.borrowed():
            raise shortage() if callable(shortage) else shortage

    monkeypatch.setattr(GdalSource, "_decode", decode)
    assert "ran out of memory" in refusal(
        "info", write_raster(tmp_path / "a.tif", cube(), compress="DEFLATE")
    )


@pytest.mark.skipif(sys.platform == "win32", reason="Windows locks files in another way")
@pytest.mark.parametrize("number", [errno.ENOLCK, errno.EOPNOTSUPP])
def test_a_drive_without_locks_is_not_called_full(tmp_path, monkeypatch, number):
    def refuse(*_):
        raise OSError(number, "No locks available")

    monkeypatch.setattr("fcntl.flock", refuse)
    with pytest.raises(QuadratError, match="does not support file locks"):
        Database(tmp_path / "a.quadrat", create=True)


def test_nor_is_one_where_only_sqlite_finds_none(tmp_path, monkeypatch):
    def refuse(*_, **__):
        error = sqlite3.OperationalError("disk I/O error")
        error.sqlite_errorname = "SQLITE_IOERR_RDLOCK"
        raise error

    monkeypatch.setattr(sqlite3, "connect", refuse)
    with pytest.raises(QuadratError, match="does not support file locks"):
        Database(tmp_path / "a.quadrat", create=True)
