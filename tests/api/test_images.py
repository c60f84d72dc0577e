"""What `open_scene` takes, and what it refuses."""

import inspect
from datetime import date

import numpy as np
import pytest
import rasterio
from affine import Affine

import quadrat
from quadrat import QuadratError
from trained_models import pines_arrays, write_image


def values_of(scene):
    return scene.read(scene.grid.window).values


def test_band_files_may_come_in_any_kind_of_list(cube, tmp_path):
    paths = [write_image(tmp_path / f"x_B{number}.tif", cube[[number]]) for number in (1, 2, 3)]
    for given in (paths, [paths], [tuple(map(str, paths))], [iter(paths)], [paths[0], paths[1:]]):
        assert (values_of(quadrat.open_scene(*given)) == cube[1:4]).all()


def test_an_open_rasterio_dataset_stands_for_its_file(image, scene):
    with rasterio.open(image) as dataset:
        assert quadrat.open_scene(dataset).grid == scene.grid


@pytest.mark.parametrize(
    "part", [np.s_[:3, :, :], np.s_[:1, :, :100], np.s_[::25, :40, :90], np.s_[:, :, :], np.s_[::2, :, :120]]
)
def test_an_array_with_its_bands_last_is_refused_until_that_is_stated(part):
    first = pines_arrays()[0][part]
    last = np.moveaxis(first, 0, -1)
    with pytest.raises(QuadratError, match="band_axis=-1"):
        quadrat.open_scene(last)
    lengths = np.arange(len(first)) + 400
    for scene in (
        quadrat.open_scene(first),
        quadrat.open_scene(last, band_axis=-1),
        quadrat.open_scene(last, wavelengths=lengths),
    ):
        assert (len(scene.bands), scene.grid.height, scene.grid.width) == first.shape


@pytest.mark.parametrize(
    ("keywords", "cause"),
    [
        ({"wavelengths": [450, 550]}, "one for each band"),
        ({"band_names": "red"}, "one for each band"),
        ({"dates": ["2024-06-30", "2024-07-30"]}, "one for each band"),
        ({"dates": {"a.tif": "2024-06-30"}}, "no files"),
        ({"dates": "summer"}, "no date"),
        ({"transform": (20, 0, 0, 0, -20, 0)}, "Affine"),
        ({"crs": 32616}, "transform too"),
        ({"crs": "nowhere", "transform": Affine.scale(20, -20)}, "not a known coordinate system"),
        ({"left_out_bands": "12"}, "counted from 0"),
        ({"left_out_bands": [-1]}, "counted from 0"),
        ({"fill_gaps": "no"}, "True or False"),
        ({"nodata": "0"}, "a number"),
        ({"indexes": "NDVI"}, "Use one of: indices"),
        ({"band_axis": 3}, "no axis"),
    ],
)
def test_a_keyword_that_could_be_misread_is_refused(cube, keywords, cause):
    with pytest.raises(QuadratError, match=cause):
        quadrat.open_scene(cube, **keywords)


def test_what_is_no_image_is_refused(cube, image):
    for given in (
        [],
        [[]],
        [cube, cube],
        [[cube, image]],
        [cube > 0],
        [cube[None]],
        [cube[0, 0]],
        [5],
        [None],
    ):
        with pytest.raises(QuadratError):
            quadrat.open_scene(*given)
    with pytest.raises(QuadratError, match="describe an array"):
        quadrat.open_scene(image, band_axis=0)


def test_an_array_can_be_placed_and_named_and_given_indices(cube, scene):
    opened = quadrat.open_scene(
        cube[:3],
        wavelengths=[550, 660, 840],
        band_names="G, R, N",
        indices="NDVI,NDWI",
        transform=scene.grid.transform,
        crs=32616,
    )
    assert opened.grid == scene.grid
    assert [opened.bands[at].name for at in opened.used_bands] == ["G", "R", "N", "NDVI", "NDWI"]


def test_dates_are_a_list_or_a_mapping(cube, tmp_path):
    paths = [write_image(tmp_path / f"{name}.tif", cube[at : at + 3]) for at, name in ((0, "a"), (3, "b"))]
    days = [date(2024, 7, 30), date(2024, 6, 1)]
    for dates in (
        days,
        ["2024-07-30", np.datetime64("2024-06-01T10:00")],
        dict(zip(paths, days, strict=True)),
    ):
        scene = quadrat.open_scene(paths, dates=dates)
        assert scene.dates == days[::-1] and (values_of(scene) == np.roll(cube, 3, axis=0)).all()
    with pytest.raises(QuadratError, match="2 files and 1 dates"):
        quadrat.open_scene(paths, dates=days[0])
    assert quadrat.open_scene(cube, band_names="a,b,c,a,b,c", dates=np.repeat(days, 3)).dates == days[::-1]


def test_no_call_hides_its_keywords():
    calls = [getattr(quadrat, name) for name in quadrat.__all__ if name != "QuadratError"]
    calls += [quadrat.TrainedModel.predict, quadrat.TrainedModel.write_map]
    for call in calls:
        assert all(each.kind is not each.VAR_KEYWORD for each in inspect.signature(call).parameters.values())
    assert inspect.signature(quadrat.train).parameters["gamma"].annotation == float | None


@pytest.fixture
def data_array(cube, scene):
    xarray = pytest.importorskip("xarray")
    x, _ = scene.grid.to_map(0.5, np.arange(cube.shape[2]) + 0.5)
    _, y = scene.grid.to_map(np.arange(cube.shape[1]) + 0.5, 0.5)
    reference = xarray.DataArray(0, attrs={"crs_wkt": scene.grid.crs.to_wkt()})
    coordinates = {"band": list("abcdef"), "y": y, "x": x, "spatial_ref": reference}
    return xarray.DataArray(cube, coordinates, ("band", "y", "x"))


def test_xarray_brings_its_grid_and_names_in_any_order_of_dimensions(data_array, cube, scene):
    for given in (data_array, data_array.transpose("x", "y", "band"), data_array.to_dataset("band")):
        opened = quadrat.open_scene(given)
        assert opened.grid == scene.grid and [band.name for band in opened.bands] == list("abcdef")
        assert (values_of(opened) == cube).all()
    cut = quadrat.open_scene(data_array[:, 10::2, 20::2]).grid.transform
    assert cut == Affine(40, 0, 500_390, 0, -40, 4_479_810)


def test_xarray_brings_its_dates_fill_and_units(data_array):
    xarray = pytest.importorskip("xarray")
    days = np.array(["2024-05-01", "2024-06-01", "2024-07-01"], "M8[ns]")
    series = xarray.concat([data_array + step for step in range(3)], xarray.DataArray(days, dims="time"))
    series[:, :, :5] = 7
    scene = quadrat.open_scene(
        series.transpose("band", "time", ...).assign_attrs(_FillValue=7, scale_factor=1e-4)
    )
    assert scene.dates == days.astype("M8[D]").tolist() and len(scene.bands) == 18
    assert quadrat.open_scene(series.isel(time=1)).dates == scene.dates[1:2]
    assert scene.area_counts().nodata == 5 * 120 and scene.bands[0].units.scale == 1e-4


def test_xarray_that_is_no_plain_grid_is_refused(data_array):
    with pytest.raises(QuadratError, match="Rename those two"):
        quadrat.open_scene(data_array.rename(x="i", y="j"))
    with pytest.raises(QuadratError, match="evenly spaced"):
        quadrat.open_scene(data_array.isel(x=[0, 1, 2, 50, 51]))
    with pytest.raises(QuadratError, match="Select along"):
        quadrat.open_scene(data_array.expand_dims(depth=2))


def test_labels_in_xarray_are_placed_by_their_coordinates(data_array, sparse, model, scene):
    labels = data_array[0].copy(data=sparse).sortby("y")
    assert (
        quadrat.train(data_array, labels, context="off").predict(data_array) == model.predict(scene)
    ).all()
