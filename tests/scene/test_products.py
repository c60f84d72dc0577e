import numpy as np
import pytest
import rasterio
from affine import Affine

from image_files import UTM, assert_valid, cube, opened, whole, write_raster
from quadrat.messages import QuadratError

LANDSAT = "LC08_L2SP_022049_20200416_20200822_02_T1"
SENTINEL = "T33UUU_20230603T101601"


def at(metres, east=0):
    return Affine(metres, 0, 500_000 + east, 0, -metres, 4_000_000)


@pytest.fixture
def landsat(tmp_path):
    for seed, name in enumerate(["SR_B2", "SR_B4", "SR_B7", "ST_B10", "QA_RADSAT", "ST_QA", "SR_QA_AEROSOL"]):
        write_raster(tmp_path / f"{LANDSAT}_{name}.TIF", cube(1, seed=seed))
    write_raster(tmp_path / f"{LANDSAT}_B8.TIF", cube(1, 74, 106), transform=at(5))
    # Clear land and water, then fill, cloud, shadow and snow, as the product codes them.
    quality = np.full((37, 53), 21824, np.uint16)
    quality[:5] = np.array([[21952], [1], [22280], [23888], [30048]])
    write_raster(tmp_path / f"{LANDSAT}_QA_PIXEL.TIF", quality, nodata=1)
    (tmp_path / f"{LANDSAT}_MTL.txt").write_text("GROUP = LANDSAT_METADATA_FILE")
    return tmp_path


def test_a_landsat_product_by_folder_metadata_or_files(landsat):
    for paths in ([landsat], landsat.glob("*MTL.txt"), landsat.glob("*.TIF")):
        scene = opened(*paths)
        assert [scene.bands[band].wavelength for band in scene.used_bands] == [480, 655, 2200, 10895]
        assert scene.area_counts() == (34 * 53, 2 * 53, 0, 53)
    assert opened(landsat, use_quality_band=False).area_counts() == (36 * 53, 0, 0, 53)


def test_two_scenes_in_a_folder_are_two_dates(landsat):
    for path in landsat.glob("*.TIF"):
        path.with_name(path.name.replace("0416", "0502")).write_bytes(path.read_bytes())
    scene = opened(landsat)
    assert (len(scene.dates), len(scene.used_bands)) == (2, 8)


def test_a_sentinel_product_takes_each_band_at_its_finest(tmp_path):
    folder = tmp_path / "S2B_MSIL2A.SAFE/GRANULE/L2A_T33UUU/IMG_DATA"
    written = {}
    for metres, names in {10: "B02 B08 TCI AOT", 20: "B02 B11 B8A SCL", 60: "B02 B09 B8A SCL"}.items():
        for name in names.split():
            values = cube(1, 360 // metres, 480 // metres, seed=len(written))[0]
            if name == "SCL":
                values[:], values[2, 1:6] = 4, (0, 3, 9, 6, 11)
            path = folder / f"R{metres}m/{SENTINEL}_{name}_{metres}m.jp2"
            write_raster(path, values, "JP2OpenJPEG", transform=at(metres), reversible="yes", quality=100)
            written.setdefault(name, values.repeat(metres // 10, 0).repeat(metres // 10, 1))
    scene = opened(tmp_path / "S2B_MSIL2A.SAFE")
    assert [scene.bands[band].wavelength for band in scene.used_bands] == [490, 842, 865, 945, 1610]
    assert scene.grid.transform == at(10)
    expected = [written[name] for name in ("B02", "B08", "B8A", "B09", "B11")]
    np.testing.assert_array_equal(whole(scene).values, expected)
    assert scene.read(scene.grid.window, 5).values.shape == (5, 8, 10)
    assert_valid(scene, ~np.isin(written["SCL"], (0, 3, 9)))
    assert any("nearest neighbour" in str(note) for note in scene.notes)


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        ("B10 B8A B9 B8 B1", "B1 B8 B8A B9 B10"),
        ("x_10 x_2 x_1", "x_1 x_2 x_10"),
        ("nir red blue", "blue red nir"),
        ("slope height ndvi", "slope height ndvi"),
    ],
)
def test_band_order(tmp_path, given, expected):
    files = [
        write_raster(tmp_path / f"{name}.tif", cube(1, seed=seed)) for seed, name in enumerate(given.split())
    ]
    assert [band.name for band in opened(*files).bands] == expected.split()


def test_files_of_other_types_nodata_and_extents(tmp_path):
    first, second = cube(1, dtype="uint8"), cube(2, dtype="float32") + 0.5
    first[0, 0, 20], second[0, 1, 20], second[1, 2, 20] = 255, 255, -0.1
    scene = opened(
        write_raster(tmp_path / "a.tif", first, nodata=255),
        write_raster(tmp_path / "b.tif", second, nodata=-0.1, transform=at(10, east=30)),
    )
    expected = np.ones((37, 53), bool)
    expected[:, :3] = expected[0, 20] = expected[2, 23] = False
    assert_valid(scene, expected)
    np.testing.assert_array_equal(whole(scene).values[1:, :, 3:], second[:, :, :-3])


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"transform": at(10, east=9000)}, "another place"),
        ({"crs": "EPSG:32634"}, "another coordinate system"),
        ({"crs": None, "transform": None}, "same size"),
    ],
)
def test_files_that_do_not_belong_together(tmp_path, options, cause):
    with pytest.raises(QuadratError, match=rf"b2\.tif.*{cause}"):
        opened(
            write_raster(tmp_path / "b1.tif", cube(1)),
            write_raster(tmp_path / "b2.tif", cube(1, 30), **options),
        )


def test_wavelengths_wherever_a_file_keeps_them(tmp_path):
    with rasterio.open(tmp_path / "S2A_stack.tif", "w", "GTiff", 53, 37, 6, dtype="uint16", **UTM) as dataset:
        dataset.write(cube(6))
        dataset.update_tags(1, WAVELENGTH="0.45")
        dataset.update_tags(2, ns="IMAGERY", CENTRAL_WAVELENGTH_UM="0.56")
        dataset.descriptions = ["", "", "band 3 (0,66 µm)", "B8A", "swir1", "elevation"]
    bands = opened(tmp_path / "S2A_stack.tif").bands
    assert [band.wavelength for band in bands] == [450, 560, 660, 865, 1610, None]


def test_numbers_that_only_count_layers_give_no_wavelengths(tmp_path):
    with rasterio.open(write_raster(tmp_path / "LE07_stack.tif", cube(6)), "r+") as dataset:
        dataset.descriptions = [f"Band {number}" for number in range(1, 7)]
    assert not any(band.wavelength for band in opened(tmp_path / "LE07_stack.tif").bands)


def test_files_that_are_no_image_are_named_for_what_they_are(carolina, tmp_path):
    (tmp_path / "product.zip").write_bytes(b"PK")
    (tmp_path / "letter.tif").write_bytes(b"Dear reader")
    (tmp_path / "empty").mkdir()
    for path, cause in [
        (carolina / "landsat96_points.shp", "not an image"),
        (tmp_path / "product.zip", "cannot be unpacked"),
        (tmp_path / "letter.tif", "cannot be read as an image"),
        (tmp_path / "empty", "no band files"),
    ]:
        with pytest.raises(QuadratError, match=cause):
            opened(path)


def test_a_file_that_covers_only_part_is_named_as_costly(tmp_path):
    files = write_raster(tmp_path / "b1.tif", cube(1, 40)), write_raster(tmp_path / "b2.tif", cube(1, 30))
    assert opened(*files).costly_bands == ((1, 0.25),)
