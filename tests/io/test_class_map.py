import shutil

import numpy as np
import pytest
import rasterio
from hypothesis import given
from hypothesis import strategies as st

from maps import CLASSES, NORTH_UP, export, land_cover
from quadrat.io.class_map import ClassMap
from quadrat.messages import QuadratError


def raster(path, values, dtype="uint8", **options):
    values = np.array(values, dtype, ndmin=3)
    shape = dict(zip(("count", "height", "width"), values.shape, strict=True))
    with rasterio.open(path, "w", "GTiff", dtype=dtype, transform=NORTH_UP, **shape, **options) as dataset:
        dataset.write(values)
    return path


def named_counts(class_map):
    return {entry.name: class_map.counts[entry.code] for entry in class_map.classes}


@pytest.mark.parametrize("sidecars", [[".aux.xml"], [".vat.dbf", ".vat.cpg"]])
def test_either_attribute_table_gives_the_legend(tmp_path, shared, sidecars):
    for ending in ("", *sidecars):
        shutil.copyfile(
            shared / f"formats/legend_example/classified.tif{ending}", tmp_path / f"map.tif{ending}"
        )
    class_map = ClassMap(tmp_path / "map.tif")
    assert named_counts(class_map) == {"Water": 494622, "水体 & Forêt": 110000, "Urban": 495378}
    assert [(entry.code, entry.colour) for entry in class_map.classes][::2] == [
        (1, "#0000ff"),
        (5, "#ff0000"),
    ]


def test_real_envi_classifications(shared):
    folder = shared / "formats/envi_classification"
    panels = ClassMap(folder / "classmap.hdr")
    assert named_counts(panels) == {
        "open panels [Yellow] 62 points": 62,
        "shadow panels [Magenta] 6 points": 6,
    }
    assert panels.classes[0].colour == "#ffff00"
    minerals = named_counts(ClassMap(next(folder.glob("ang20150422*.hdr"))))
    assert list(minerals.values()) == [8, 1, 19, 12]
    assert "Azurite WS316 s06av95a=a" in minerals
    library = ClassMap(next(folder.glob("ang20150420*.hdr")))
    assert library.classes
    assert all("=" in entry.name and library.counts[entry.code] for entry in library.classes)


@pytest.mark.parametrize(
    ("values", "dtype", "nodata", "names", "codes"),
    [
        ([0, 3, 255], "uint8", None, ["0", "3", "255"], [1, 3, 255]),
        ([0, 1, 255], "uint8", 255, ["0", "1"], [2, 1, 0]),
        ([0, 311, 1, -4], "int16", None, ["-4", "0", "1", "311"], [3, 4, 1, 2]),
        ([2, np.nan, np.inf], "float32", None, ["2"], [2, 0, 0]),
        ([0, 0], "uint8", 0, [], [0, 0]),
    ],
)
def test_unnamed_values_keep_their_numbers_where_they_fit(tmp_path, values, dtype, nodata, names, codes):
    class_map = ClassMap(raster(tmp_path / "map.tif", values, dtype, nodata=nodata))
    assert [entry.name for entry in class_map.classes] == names
    assert len({entry.colour for entry in class_map.classes}) == len(names)
    assert class_map.values_at(np.arange(len(values))).tolist() == codes


@pytest.mark.parametrize("layout", [{}, {"tiled": True}])
def test_tiles_pixels_and_overview_agree(tmp_path, carolina, layout):
    codes = np.tile(land_cover(carolina), (3, 3))
    class_map = ClassMap(raster(tmp_path / "map.tif", codes, nodata=0, **layout))
    assembled = np.zeros_like(codes)
    for tile in class_map.tiles():
        assembled[tile.window.slices] = tile.codes
    assert np.array_equal(assembled, codes)
    pixels = np.random.default_rng(0).integers(0, codes.size, 500)
    assert np.array_equal(class_map.values_at(pixels), codes.ravel()[pixels])
    assert class_map.values_at(pixels[:0]).size == 0
    assert np.array_equal(class_map.overview(300), codes[::5, ::5])


@pytest.mark.parametrize(
    ("values", "cause"),
    [([0.5], "whole numbers"), (range(300), "different values"), ([[[1]], [[2]]], "2 bands")],
)
def test_an_image_is_not_taken_for_a_map(tmp_path, values, cause):
    with pytest.raises(QuadratError, match=cause):
        ClassMap(raster(tmp_path / "image.tif", values, "float32"))


@pytest.fixture(scope="module")
def exported(tmp_path_factory):
    path = tmp_path_factory.mktemp("exported") / "map.tif"
    export(path, np.arange(8, dtype=np.uint8).reshape(2, 4))
    return path, path.with_name("map.tif.aux.xml").read_bytes()


@given(
    start=st.integers(0, 1500),
    length=st.integers(0, 40),
    patch=st.sampled_from([b"", b"x", b"-1e999", b"\xff"]),
)
def test_a_mangled_legend_gives_the_pixels_or_our_own_error(exported, start, length, patch):
    path, table = exported
    path.with_name("map.tif.aux.xml").write_bytes(table[:start] + patch + table[start + length :])
    try:
        assert ClassMap(path).values_at(np.arange(1, 8)).tolist() == [entry.code for entry in CLASSES]
    except QuadratError as error:
        assert "map.tif" in str(error)


def test_a_map_that_is_marked_as_paletted_but_has_lost_its_table_opens(tmp_path):
    path = raster(tmp_path / "map.tif", [[1, 2, 2]], "int16")
    band = '<PAMRasterBand band="1"><ColorInterp>Palette</ColorInterp></PAMRasterBand>'
    (tmp_path / "map.tif.aux.xml").write_text(f"<PAMDataset>{band}</PAMDataset>")
    with rasterio.open(path) as dataset:
        assert dataset.colorinterp[0].name == "palette"
    assert named_counts(ClassMap(path)) == {"1": 1, "2": 2}
