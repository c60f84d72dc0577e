"""Several dates: how they are found, masked and filled."""

from datetime import date
from pathlib import Path

import numpy as np
import pytest
import rasterio
from affine import Affine
from hypothesis import given
from hypothesis import strategies as st

from command_line import quadrat, quadrat_json
from image_files import assert_valid, cube, opened, whole, write_raster
from quadrat.io.sensors.dates import date_of_path
from quadrat.kernels.gap_filling import fill_along_time
from quadrat.messages import QuadratError
from quadrat.project.model_bands import ModelBands
from quadrat.scene.spec import Combine

DAYS = ("2021-03-01", "2021-03-11", "2021-04-10")


def series(folder, days=DAYS):
    """Row 0 is clouded on the second date, row 1 on the first, and row 2 on all."""
    files = []
    for number, day in enumerate(days):
        classes = np.full((37, 53), 4, np.uint8)
        classes[0], classes[1], classes[2] = 9 if number == 1 else 4, 3 if number == 0 else 4, 8
        files += [
            write_raster(folder / f"image_{day}.tif", cube(seed=number)),
            write_raster(folder / f"scl_{day}.tif", classes),
        ]
    return files


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        ("LC08_L2SP_008059_20191201_20200825_02_T1_SR_B2.TIF", "2019-12-01"),
        ("LE70220491999322EDC01_stack.gtif", "1999-11-18"),
        ("T48LWP_20210713T032051_B01.jp2", "2021-07-13"),
        ("HLS.S30.T13RCN.2024128T173909.v2.0.B04.tif", "2024-05-07"),
        ("MOD13Q1.A2020049.h12v10.061.tif", "2020-02-18"),
        ("PRS_L2D_STD_20200418101700_20200418101704_0001.he5", "2020-04-18"),
        ("S2A_29RKH_20200219_0_L2A/B02.tif", "2020-02-19"),
        ("tiles/29/R/KH/2020/2/19/0/R10m/B02.jp2", "2020-02-19"),
        ("export-0000000000-0000020480.tif", "None"),
        ("tile_20211345.tif", "None"),
        ("2020-01-01/downloads/image.tif", "None"),
    ],
)
def test_dates_in_names(path, expected):
    assert str(date_of_path(Path("/data") / path)) == expected


@given(
    st.integers(0, 10**6),
    st.integers(2, 6),
    st.integers(1, 90),
    st.sampled_from(["u1", "i2", "u2", "i4", "f4", "f8"]),
)
def test_filling_is_numpys_interpolation_and_leaves_clear_values_alone(seed, count, pixels, stored):
    random = np.random.default_rng(seed)
    values = random.integers(-99, 99, (count, 3, pixels)).astype(stored)
    clear, days = random.random((count, pixels)) < 0.5, 738_000 + np.cumsum(random.integers(1, 50, count))
    if is_real := stored[0] == "f":
        values = np.where(clear[:, None], values / 99, np.nan)
    filled, rows = values.copy(), np.arange(3 * count).reshape(count, 3)
    fill_along_time(filled.reshape(-1, pixels), rows, clear, days)
    kept = clear | ~clear.any(axis=0)
    np.testing.assert_array_equal(filled.swapaxes(0, 1)[:, kept], values.swapaxes(0, 1)[:, kept])
    for pixel in np.flatnonzero(clear.any(axis=0)):
        seen = clear[:, pixel]
        expected = np.interp(days, days[seen], values[seen, 1, pixel])
        np.testing.assert_allclose(filled[:, 1, pixel], expected, atol=1e-6 if is_real else 0.51)
    alone = values[..., -1:].copy()
    fill_along_time(alone.reshape(-1, 1), rows, clear[:, -1:], days)
    np.testing.assert_array_equal(alone, filled[..., -1:])


def test_each_date_has_its_own_mask_and_gaps_are_filled(tmp_path):
    files = series(tmp_path)
    scene = opened(*files[::-1])
    assert list(map(str, scene.dates)) == list(DAYS)
    assert_valid(scene, np.indices((37, 53))[0] != 2)
    first, second, third = (cube(seed=seed).astype(float) for seed in range(3))
    values = whole(scene).values
    np.testing.assert_allclose(values[5:10, 0], 0.75 * first[:, 0] + 0.25 * third[:, 0], atol=0.5)
    np.testing.assert_array_equal(values[:5, 1], second[:, 1])
    np.testing.assert_array_equal(scene.read_pixels(np.arange(106)).values.T, values[:, :2].reshape(15, -1))
    np.testing.assert_array_equal(scene.read(scene.grid.window, 1, [8, 0]).values, values[[7, 0]])
    np.testing.assert_array_equal(scene.read_observed(scene.grid.window, 1, [6]).values[0], second[0])
    assert scene.clear_dates(np.array([0, 53])).tolist() == [[True, False], [False, True], [True, True]]
    assert opened(*files, fill_gaps=False).area_counts() == (34 * 53, 3 * 53, 0, 0)


def test_a_date_that_is_left_out_or_empty_fills_nothing(tmp_path):
    files = series(tmp_path)
    scene = opened(*files, left_out_bands=tuple(range(5)))
    assert len(scene.dates) == 2
    assert not whole(scene).valid[0].any() and whole(scene).valid[3:].all()
    bands = ModelBands.of(opened(*files))
    write_raster(files[2], cube() * 0, nodata=0)
    assert len(opened(*files).dates) == 2
    assert whole(bands.matching(opened(*files))).values[5:10, 3:].min() >= 10


def test_a_dated_mask_hides_its_own_date(tmp_path):
    images = series(tmp_path)[::2]
    mask = write_raster(tmp_path / f"clouds_{DAYS[0]}.tif", np.ones((37, 53), np.uint8))
    values, valid = whole(opened(*images, masks=(mask,)))
    assert valid.all() and np.array_equal(values[:5], values[5:10])


def test_dates_can_be_stated_and_years_are_dates(tmp_path):
    after, before = (
        write_raster(tmp_path / f"{name}.tif", cube(seed=len(name))) for name in ("new", "earlier")
    )
    assert quadrat_json("info", after, before)["dates"] == []
    stated = "--date", f"{after}=2020-05-01", "--date", f"{before}=20100501"
    assert quadrat_json("info", after, before, *stated)["dates"] == ["2010-05-01", "2020-05-01"]
    assert "no date" in quadrat("info", after, "--date", "May").err
    assert "State them" in quadrat("info", after, before, "--combine", "dates").err
    years = [write_raster(tmp_path / f"mosaic_{year}.tif", cube(seed=year)) for year in (2019, 2023)]
    assert opened(*years).dates == [date(2019, 7, 1), date(2023, 7, 1)]


def test_dates_meet_in_the_same_units_bands_and_grid(tmp_path):
    old = write_raster(tmp_path / "a_2021-06-01.tif", cube(4))
    shifted = Affine(10, 0, 500_100, 0, -10, 4_000_000)
    new = write_raster(tmp_path / "a_2023-06-01.tif", cube(5) + 1000, transform=shifted)
    for path, offset, wavelengths in ((old, 0, (485, 560, 660, 830)), (new, -0.1, (440, 480, 560, 655, 865))):
        with rasterio.open(path, "r+") as dataset:
            dataset.scales, dataset.offsets = [1e-4] * dataset.count, [offset] * dataset.count
            dataset.descriptions = [f"{wavelength} nm" for wavelength in wavelengths]
    scene = opened(old, new)
    values, valid = whole(scene)
    assert valid.shape == (37, 63) and (valid == np.isin(range(63), range(10, 53))).all()
    np.testing.assert_allclose(values[4:, :, 10:53], cube(5)[1:, :, :43], atol=0.01)
    np.testing.assert_allclose(values[:4, :, 10:53], cube(4)[:, :, 10:], atol=0.01)


def test_files_with_other_bands_stay_a_stack(tmp_path):
    radar = write_raster(tmp_path / "radar_20210301.tif", cube(2))
    assert len(opened(series(tmp_path)[2], radar).used_bands) == 7
    bands = [write_raster(tmp_path / f"B{at}_2021030{at}.tif", cube(1, seed=at)) for at in (2, 3)]
    assert opened(*bands).dates == []


def test_a_model_checks_the_dates(tmp_path):
    bands = ModelBands.of(opened(*series(tmp_path)))
    later = series(tmp_path, ("2022-02-20", "2022-03-25", "2022-04-30"))
    assert len(bands.matching(opened(*later)).used_bands) == 15
    assert bands.matching(opened(*later[:3], *later[4:])).used_bands[5:11] == [6, 7, 8, 9, 10, 11]
    with pytest.raises(QuadratError, match="number of dates"):
        bands.matching(opened(*later[:4]))
    with pytest.raises(QuadratError, match="another time of year"):
        bands.matching(opened(*series(tmp_path, ("2022-03-01", "2022-03-11", "2022-09-10"))))
    with pytest.raises(QuadratError, match="number of dates"):
        ModelBands.of(opened(later[0])).matching(opened(*later))


def test_a_model_of_stacked_files_still_meets_them_stacked(tmp_path):
    files = series(tmp_path)
    stacked = opened(*files, combine=Combine.BANDS)
    assert_valid(stacked, np.indices((37, 53))[0] > 2)
    assert not stacked.dates
    matched = ModelBands.of(stacked).matching(opened(*files))
    np.testing.assert_array_equal(whole(matched).values, whole(stacked).values)


def test_real_series_keep_every_pixel_that_is_clear_twice(shared):
    folder = shared / "data/s2_france_crops"
    clear = 0
    for image in folder.glob("image_*"):
        with rasterio.open(image) as bands, rasterio.open(str(image).replace("image_", "scl_")) as classes:
            clear += bands.read().all(axis=0) & ~np.isin(classes.read(1), (0, 1, 3, 8, 9, 10))
    np.testing.assert_array_equal(whole(opened(*folder.glob("*_2018*"))).valid, clear >= 2)
    values, valid = whole(opened(*(shared / "data/modis_mato_grosso").glob("image_*")))
    assert valid.all() and np.isfinite(values).all()
