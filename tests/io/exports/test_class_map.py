import subprocess
import sys
from contextlib import contextmanager
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest
import rasterio
from affine import Affine
from pyogrio import raw
from rasterio.crs import CRS

from maps import CLASSES, GEOREFERENCING, NAMES, NORTH_UP, UTM, contents, export, land_cover
from quadrat.features.cleanup import Cleanup
from quadrat.io.class_map import ClassMap
from quadrat.io.exports import geotiff
from quadrat.io.exports.map_writer import MapTile, check_map_output, write_class_map
from quadrat.io.grid import Grid
from quadrat.io.raw_band import RawBand
from quadrat.legend import MapClass
from quadrat.messages import QuadratError
from quadrat.progress import Cancelled, no_progress

FORMATS = ("tif", "img", "gpkg")
pytestmark = pytest.mark.filterwarnings("ignore::rasterio.errors.NotGeoreferencedWarning")


@pytest.fixture(scope="module")
def codes(carolina):
    return land_cover(carolina)


@pytest.fixture(scope="module")
def small(codes):
    return codes[100:160, 100:190]


def read(path, **options):
    with rasterio.open(path, **options) as dataset:
        return dataset.read(1)


def legend(classes):
    return [(entry.code, entry.name, entry.colour) for entry in classes]


def test_geotiff_is_what_a_gis_needs(tmp_path, codes):
    path = tmp_path / "地图 é.tif"
    counts = export(path, codes)
    assert counts == {code: (codes == code).sum() for code in range(1, 8)}
    assert set(contents(tmp_path)) == {path.name + end for end in ("", ".aux.xml", ".vat.dbf", ".vat.cpg")}
    with rasterio.open(path) as dataset:
        assert dataset.tags(ns="IMAGE_STRUCTURE")["LAYOUT"] == "COG"
        assert (dataset.dtypes, dataset.nodata) == (("uint8",), 0)
        assert (dataset.transform, dataset.crs) == (NORTH_UP, UTM)
        assert dataset.colormap(1)[3] == (*CLASSES[2].rgb, 255)
        assert np.array_equal(dataset.read(1), codes)
    expected = [[entry.code, counts[entry.code], entry.name, *entry.rgb] for entry in CLASSES]
    assert [list(row) for row in zip(*raw.read(f"{path}.vat.dbf")[3], strict=True)] == expected
    rows = ElementTree.parse(f"{path}.aux.xml").iter("Row")
    assert [[cell.text for cell in row] for row in rows] == [[*map(str, row), "255"] for row in expected]


def test_overviews_take_the_commonest_class_and_the_mean_confidence(tmp_path):
    block = np.array([[1, 7, 0, 0, 0, 0], [7, 7, 0, 3, 0, 0]], np.uint8)
    codes = np.tile(block, (300, 200))[:599, :1199]
    export(tmp_path / "map.tif", codes, confidence=codes * 10, confidence_path=tmp_path / "sure.tif")
    assert read(tmp_path / "map.tif", overview_level=0)[0, :3].tolist() == [7, 3, 0]
    assert read(tmp_path / "sure.tif", overview_level=0)[0, :3].tolist() == [55, 30, 0]
    assert set(np.unique(read(tmp_path / "map.tif", overview_level=1))) <= {0, 1, 3, 7}


@pytest.mark.parametrize("suffix", ["tif", "img"])
@pytest.mark.parametrize("georeferencing", GEOREFERENCING)
def test_a_map_lies_on_its_image(tmp_path, small, georeferencing, suffix):
    path = tmp_path / f"地图.{suffix}"
    export(path, small, georeferencing)
    grid, written = Grid(90, 60, *GEOREFERENCING[georeferencing]), ClassMap(path)
    assert written.grid.same_pixels_as(grid)
    assert (written.grid.transform is None) == (grid.transform is None)
    assert len(written.grid.control_points) == len(grid.control_points)
    assert bool(written.grid.crs) == bool(grid.crs)
    assert legend(written.classes) == legend(CLASSES)
    assert np.array_equal(read(path), small)


def test_a_crs_that_geotiff_cannot_hold_is_kept_beside_it(tmp_path, small):
    grid = Grid(90, 60, NORTH_UP, CRS.from_proj4("+proj=eqearth +lon_0=11 +ellps=WGS84"))
    write_class_map(tmp_path / "map.tif", grid, CLASSES, [MapTile(grid.window, small)])
    assert ClassMap(tmp_path / "map.tif").grid == grid


def test_envi_refuses_a_sheared_grid_before_any_mapping(tmp_path):
    grid = Grid(90, 60, NORTH_UP @ Affine.shear(10, 0), UTM)
    with pytest.raises(QuadratError, match="GeoTIFF"):
        write_class_map(tmp_path / "map.img", grid, CLASSES, map(pytest.fail, ["mapped"]))
    assert not contents(tmp_path)


def test_an_envi_header_alone_carries_a_long_legend(tmp_path, small):
    classes = [MapClass(code, f"{code}, {'é' * 50}", f"#0000{code:02x}") for code in range(1, 256)]
    export(tmp_path / "map.hdr", small, classes=classes)
    for ending in (".aux.xml", ".vat.dbf"):
        (tmp_path / f"map.img{ending}").unlink()
    with rasterio.open(tmp_path / "map.img") as dataset:
        assert dataset.tags(ns="ENVI")["file_type"] == "ENVI Classification"
        assert dataset.colormap(1)[255] == (0, 0, 255, 255)
    assert ClassMap(tmp_path / "map.img").classes[-1].name == f"255; {'é' * 50}"


def test_envi_never_takes_another_files_header(tmp_path, small):
    export(tmp_path / "map.dat", small)
    with pytest.raises(QuadratError, match=r"map\.dat"):
        export(tmp_path / "map.img", small)


def test_a_geotiff_alone_keeps_its_names(tmp_path, small):
    export(tmp_path / "map.tif", small)
    alone = (tmp_path / "map.tif").rename(tmp_path / "alone.tif")
    assert tuple(entry.name for entry in ClassMap(alone).classes) == NAMES


@pytest.mark.parametrize("suffix", FORMATS)
def test_any_name_can_be_written(tmp_path, small, suffix):
    classes = [replace(entry, name=f'"a\0\x1b\n]]>{"水" * 100}') for entry in CLASSES]
    assert sum(export(tmp_path / f"it's #1 & 100%.{suffix}", small, classes=classes).values()) == small.size


def test_tiles_come_in_any_order_and_missing_ones_are_nodata(tmp_path, small):
    grid = Grid(90, 60)
    missing, *windows = sorted(grid.window.tiles(7, 11), key=lambda window: window.column)
    write_class_map(tmp_path / "map.tif", grid, CLASSES, [MapTile(one, small[one.slices]) for one in windows])
    expected = small.copy()
    expected[missing.slices] = 0
    assert np.array_equal(read(tmp_path / "map.tif"), expected)


def test_clean_up_shows_no_seam_and_never_fills_a_left_out_class(tmp_path, codes):
    codes = np.tile(codes, (3, 3))[:1100, :1100]
    classes = [replace(entry, left_out=entry.code == 6) for entry in CLASSES]
    cleanup = Cleanup(3, 20)
    counts = export(
        tmp_path / "map.tif",
        codes,
        classes=classes,
        confidence=np.uint8(80) * (codes > 0),
        confidence_path=tmp_path / "sure.tif",
        cleanup=cleanup,
    )
    expected = cleanup.apply(np.where(codes == 6, 0, codes))
    assert np.array_equal(read(tmp_path / "map.tif"), expected)
    assert counts == {code: (expected == code).sum() for code in (1, 2, 3, 4, 5, 7)}
    assert np.array_equal(
        read(tmp_path / "sure.tif"), np.select([expected == 0, expected != codes], [0, 1], 80)
    )


def test_stale_sidecars_go_but_a_vector_layers_style_stays(tmp_path, small):
    for name in ("map.tif.ovr", "map.tif.MSK", "map.tfw", "sure.tif.aux.xml", "map.tif.vat.dbf"):
        (tmp_path / name).write_text("stale")
    (tmp_path / "map.qml").write_text("<qgis><pipe><rasterrenderer/></pipe>stale</qgis>")
    (tmp_path / "sure.qml").write_text("<qgis><renderer-v2/></qgis>")
    export(tmp_path / "map.tif", small, confidence=small, confidence_path=tmp_path / "sure.tif")
    assert not any(b"stale" in content for content in contents(tmp_path).values())
    assert (tmp_path / "sure.qml").exists()


@pytest.mark.parametrize("suffix", FORMATS)
@pytest.mark.parametrize("moment", [0.1, 1])
def test_a_cancelled_export_keeps_the_previous_one(tmp_path, small, suffix, moment):
    def cancel(done):
        if done >= moment:
            raise Cancelled

    options = {"confidence": small, "confidence_path": tmp_path / "sure.tif"}
    export(tmp_path / f"map.{suffix}", small, **options)
    before = contents(tmp_path)
    with pytest.raises(Cancelled):
        export(tmp_path / f"map.{suffix}", small[::-1], progress=cancel, **options)
    assert contents(tmp_path) == before


@contextmanager
def files_limited_to(size):
    """Writes past the size fail as they do on a full disk."""
    resource = pytest.importorskip("resource")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)


@pytest.mark.parametrize(("suffix", "room"), [("tif", 100), ("img", 100), ("gpkg", 6000), ("gpkg", 110_000)])
def test_a_full_disk_keeps_the_previous_export(tmp_path, small, suffix, room):
    export(tmp_path / f"map.{suffix}", small)
    before = contents(tmp_path)
    with pytest.raises(QuadratError, match="disk has room"), files_limited_to(room):
        export(tmp_path / f"map.{suffix}", small[::-1])
    assert contents(tmp_path) == before


@pytest.mark.parametrize("missing", [4096, 20_000, 30_000])
def test_a_geopackage_cut_short_by_a_full_disk_is_noticed(tmp_path, small, missing):
    export(tmp_path / "whole.gpkg", small)
    with pytest.raises(QuadratError), files_limited_to((tmp_path / "whole.gpkg").stat().st_size - missing):
        export(tmp_path / "cut.gpkg", small)


@pytest.mark.parametrize("missing", [10, 3000, 100_000])
def test_a_geotiff_cut_short_by_a_full_disk_is_noticed(tmp_path, missing):
    grid = Grid(400, 400)
    band = RawBand(tmp_path / "codes", 400, 400)
    band.write(grid.window, np.random.default_rng(0).integers(0, 256, (400, 400), np.uint8))
    geotiff.write_confidence(tmp_path / "whole.tif", band, grid, no_progress)
    with pytest.raises(OSError), files_limited_to((tmp_path / "whole.tif").stat().st_size - missing):
        geotiff.write_confidence(tmp_path / "cut.tif", band, grid, no_progress)


@pytest.mark.parametrize(
    ("name", "confidence", "cause"),
    [
        ("map.png", None, "which kind"),
        ("map.tif", "sure.img", "GeoTIFF"),
        ("map.tif", "MAP.tif", "Two outputs"),
        ("scene.dat", None, "input"),
        ("map.tif", "scene.tif", "input"),
    ],
)
def test_bad_names_are_refused_early(tmp_path, name, confidence, cause):
    (tmp_path / "scene.tif").touch()
    with pytest.raises(QuadratError, match=cause):
        check_map_output(tmp_path / name, confidence and tmp_path / confidence, [tmp_path / "scene.tif"])


def test_writing_a_geotiff_loads_no_heavy_library():
    script = "import sys, quadrat.io.exports.map_writer; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not {"scipy", "pyogrio", "shapely", "pyproj"} & set(loaded)
