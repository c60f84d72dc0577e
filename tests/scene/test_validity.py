import numpy as np
import pytest
import rasterio

from array_scene import ArrayScene
from image_files import assert_valid, cube, opened, whole, write_envi, write_raster
from quadrat.messages import QuadratError
from quadrat.scene import raster_scene, screening
from quadrat.scene.spec import SceneSpec


def collar(height=37, width=53):
    rows, columns = np.indices((height, width))
    return abs(rows / height - 0.5) + abs(columns / width - 0.5) > 0.7


def test_nodata_nan_and_infinity_in_any_band():
    values = cube(dtype="float64")
    values[range(5), 3, range(5)] = [-1.1, np.nan, np.inf, -np.inf, -1e300]
    expected = np.ones((37, 53), bool)
    expected[3, :5] = False
    assert_valid(ArrayScene(values, nodata=-1.1), expected)


@pytest.mark.parametrize(("stored", "declared"), [(-3.4028235e38, "-3.40282e+38"), (-0.1, "-0.1")])
def test_nodata_that_the_header_rounded(tmp_path, stored, declared):
    values = cube(dtype="float32")
    values[1, 5, 5] = stored
    scene = opened(write_envi(tmp_path / "a.img", values, extra=f"data ignore value = {declared}"))
    assert scene.area_counts().nodata == 1


@pytest.mark.parametrize(
    ("bands", "dtype", "fill"),
    [(6, "u2", 0), (3, "u1", 0), (3, "u1", 255), (2, "i2", -9999), (30, "f4", -0.005), (8, "u2", 65535)],
)
def test_an_undeclared_collar_is_fill(bands, dtype, fill):
    values = cube(bands, dtype=dtype)
    values[:, collar()] = fill
    assert_valid(ArrayScene(values), ~collar())


@pytest.mark.parametrize("large", [False, True])
def test_black_within_a_photograph_is_not_its_collar(monkeypatch, large):
    if large:
        monkeypatch.setattr(screening, "_EXACT_REGION_PIXELS", 0)
        monkeypatch.setattr(screening, "_COARSE_SIDE", 20)
    values = cube(3, dtype="uint8")
    values[:, collar()] = values[:, 17:20, 24:28] = 0
    assert_valid(ArrayScene(values), ~collar())


@pytest.mark.parametrize(("bands", "dtype", "value"), [(3, "u1", 128), (4, "u2", 90)])
def test_greys_at_the_edge_are_not_fill(bands, dtype, value):
    values = cube(bands, dtype=dtype)
    values[:, :9] = value
    assert whole(ArrayScene(values)).valid.all()


@pytest.mark.parametrize(("bands", "dtype", "value"), [(3, "u1", 255), (8, "u2", 65535), (1, "i2", 32767)])
def test_the_highest_value_is_fill_along_one_side_and_saturation_inside(bands, dtype, value):
    values, valid = cube(bands, dtype=dtype), np.ones((37, 53), bool)
    values[:, :9] = values[:, 20:23, 20:23] = value
    valid[:9] = False
    assert_valid(ArrayScene(values), valid)
    assert whole(ArrayScene(values, spec=SceneSpec((), find_fill=False))).valid.all()


def test_a_saturated_cloud_at_the_edge_is_not_fill():
    rows, columns = np.indices((37, 53))
    glare = 400 - 8 * np.hypot(rows, columns)
    assert whole(ArrayScene(np.maximum(cube(3, dtype="u1"), glare.clip(0, 255).astype("u1")))).valid.all()


@pytest.mark.parametrize(("dtype", "value"), [("i2", -9999), ("f4", -9999), ("u2", 65535), ("u2", 0)])
def test_each_band_may_have_its_own_edge(dtype, value):
    values, valid = cube(dtype=dtype) + 500, np.ones((37, 53), bool)
    for band, own in enumerate(values):
        own[:, : 3 + band] = value
    valid[:, :7] = False
    assert_valid(ArrayScene(values), valid)


def test_nodata_in_a_photograph_needs_all_three_colours():
    values, valid = cube(3, dtype="u1"), np.ones((37, 53), bool)
    values[0, 10:20], values[:, 30, 30], valid[30, 30] = 0, 0, False
    assert_valid(ArrayScene(values, nodata=0), valid)
    assert_valid(ArrayScene(values, spec=SceneSpec((), nodata=0)), valid)


def test_one_band_and_a_grey_photograph_have_no_fill():
    values = cube(1, dtype="uint8")
    assert whole(ArrayScene(values.repeat(3, axis=0))).valid.all()
    values[:, collar()] = 0
    assert whole(ArrayScene(values)).valid.all()


def test_bands_that_are_blank_within_the_collar_are_left_out():
    values = cube(8, dtype="int16")
    values[1], values[2], values[3] = 7, 0, values[3] % 2
    values[:, collar()] = 0
    values[4] = -1
    scene = ArrayScene(values, nodata=-1)
    assert {index: str(band.left_out) for index, band in enumerate(scene.bands) if band.left_out} == {
        1: "The same value everywhere",
        2: "The same value everywhere",
        4: "No data",
    }
    assert_valid(scene, ~collar())


def test_a_band_that_is_blank_only_in_the_sample_is_kept(tmp_path):
    values = cube(4, 900, 900, "int16")
    values[1], values[2] = 5, -1
    values[1, 611, 307] = 6
    values[2, 611, 307:309] = 1, 2
    scene = opened(write_raster(tmp_path / "a.tif", values, nodata=-1))
    assert scene.used_bands == [0, 1, 2, 3]
    assert [band for band, _ in scene.costly_bands] == [2]


def test_a_model_may_insist_on_a_constant_band():
    values = cube()
    values[:, collar()] = 0
    values[2] = 9
    scene = ArrayScene(values, used_bands=[0, 2, 3])
    assert scene.used_bands == [0, 2, 3]
    assert_valid(scene, ~collar())


def test_an_empty_band_can_be_shown():
    values = cube(dtype="float32")
    values[0] = np.nan
    scene = ArrayScene(values)
    assert not scene.read(scene.grid.window, 2, [0, 1, 2]).valid.any()
    assert whole(scene).valid.all()


def test_alpha_hides_pixels_but_near_infrared_does_not(tmp_path):
    values = cube(4, dtype="uint8")
    values[3, 9, 9] = 0
    assert opened(write_raster(tmp_path / "aerial.tif", values)).used_bands == [0, 1, 2, 3]
    assert whole(opened(tmp_path / "aerial.tif")).valid.all()
    values[3] = ~collar() * 255
    scene = opened(write_raster(tmp_path / "cut.tif", values))
    assert scene.used_bands == [0, 1, 2]
    assert_valid(scene, ~collar())


def test_the_mask_inside_a_file(tmp_path):
    with rasterio.open(write_raster(tmp_path / "a.tif", cube()), "r+") as dataset:
        dataset.write_mask(~collar())
    assert_valid(opened(tmp_path / "a.tif"), ~collar())


@pytest.mark.parametrize("nodata", [None, 0])
def test_an_image_with_no_valid_pixel_is_refused(tmp_path, nodata):
    with pytest.raises(QuadratError, match="no valid pixels"):
        opened(write_raster(tmp_path / "a.tif", cube() * 0, nodata=nodata))


def test_a_band_that_is_not_there_is_refused(pines):
    with pytest.raises(QuadratError, match="no band 201"):
        opened(pines / "image.tif", left_out_bands=(200,))


def test_a_sample_is_distinct_valid_seeded_and_complete():
    valid = np.random.default_rng(0).random((37, 53)) < 0.1
    scene = ArrayScene(cube(), valid=valid)
    sample = scene.sample(100, seed=3)
    assert len(set(sample.pixels)) == 100 and valid.ravel()[sample.pixels].all()
    np.testing.assert_array_equal(sample.values, scene.read_pixels(sample.pixels).values)
    np.testing.assert_array_equal(sample.pixels, scene.sample(100, seed=3).pixels)
    assert set(sample.pixels) != set(scene.sample(100, seed=4).pixels)
    assert sorted(scene.sample(10_000).pixels) == np.flatnonzero(valid).tolist()


def test_a_sample_of_a_compressed_scene_decodes_a_spread_of_chunks(tmp_path, monkeypatch):
    monkeypatch.setattr(raster_scene, "_SAMPLE_DECODE_BYTES", 0)
    scene = opened(
        write_raster(tmp_path / "a.tif", cube(4, 1536, 1024) // 64 + 1, tiled=True, compress="zstd")
    )
    rows, columns = divmod(scene.sample(500).pixels, 1024)
    assert len(rows) == 500 and len(set(zip(rows // 256, columns // 256, strict=True))) == 8
    assert set(rows // 256) >= {0, 5}
