"""Pictures are read as a viewer shows them: in their colours, the right way up, and without their fill."""

import h5py
import numpy as np
import pytest
import rasterio
import tifffile
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageOps
from scipy.io import netcdf_file

from command_line import quadrat_json
from image_files import opened, whole, write_raster
from quadrat.io.rasters.datasets import grid_of, open_raster
from quadrat.io.sensors.registry import open_band_file
from quadrat.scene import screening
from quadrat.tiles import Window


@pytest.fixture(scope="module")
def photograph(shared):
    """(3, 300, 340) of a real orthophoto."""
    with rasterio.open(shared / "data/isprs_potsdam/image.tif") as dataset:
        return dataset.read([1, 2, 3], window=((0, 300), (0, 340)))


def everything(file):
    return file.source.read(file.grid.window, 1, range(len(file.bands)))


@pytest.mark.parametrize(("suffix", "count"), [(".png", 256), (".gif", 64), (".tif", 256)])
def test_a_colour_table_gives_its_colours(tmp_path, photograph, suffix, count):
    path = tmp_path / f"ortho{suffix}"
    Image.fromarray(np.dstack(photograph)).quantize(count).save(path)
    assert np.array_equal(np.dstack(whole(opened(path)).values), Image.open(path).convert("RGB"))
    assert np.array_equal(everything(open_band_file(path, as_stored=True))[0], Image.open(path))


def test_a_transparent_entry_is_nodata(tmp_path, photograph):
    picture = Image.fromarray(np.dstack(photograph)).quantize(200)
    picture.save(tmp_path / "ortho.png", transparency=7)
    assert np.array_equal(whole(opened(tmp_path / "ortho.png")).valid, np.array(picture) != 7)


def test_classes_and_colour_ramps_keep_their_values(tmp_path, photograph):
    tables = {value: (value, 255 - value, 0) for value in range(256)}, {1: (255, 0, 0), 2: (0, 0, 255)}
    for values, table in zip((photograph[0].clip(0, 127) * 2 + 1, photograph[0] // 64), tables, strict=True):
        with rasterio.open(write_raster(tmp_path / "band.tif", values), "r+") as dataset:
            dataset.write_colormap(1, table)
        assert np.array_equal(everything(open_band_file(tmp_path / "band.tif"))[0], values)


@given(st.integers(1, 8), st.integers(0, 20), st.integers(0, 20), st.integers(1, 7), st.booleans())
def test_an_exif_turn_in_any_window(tmp_path_factory, photograph, number, row, column, step, is_tiff):
    stored = Image.fromarray(np.dstack(photograph)[:50, :70])
    stored.getexif()[274] = number
    path = tmp_path_factory.mktemp("turned") / ("photo.tif" if is_tiff else "photo.jpg")
    if is_tiff:
        tifffile.imwrite(path, np.array(stored), extratags=[(274, "H", 1, number)])
    else:
        stored.save(path, exif=stored.getexif())
    decoded = Image.fromarray(np.dstack(everything(open_band_file(path, as_stored=True))))
    decoded.getexif()[274] = number
    shown, source = np.array(ImageOps.exif_transpose(decoded)).transpose(2, 0, 1), open_band_file(path).source
    window = Window(row, column, 29, 23)
    assert np.array_equal(source.read(window, step, [0, 1, 2]), shown[:, *window.slices][:, ::step, ::step])
    assert np.array_equal(
        source.read_pixels(np.array([row]), np.array([column]), [1]), [[shown[1, row, column]]]
    )


def test_a_world_file_describes_the_stored_pixels(tmp_path, photograph):
    stored = Image.fromarray(np.dstack(photograph))
    stored.getexif()[274] = 6
    stored.save(tmp_path / "photo.jpg", exif=stored.getexif())
    (tmp_path / "photo.jgw").write_text("1\n0\n0\n-1\n500\n900\n")
    assert opened(tmp_path / "photo.jpg").grid.width == 340


@pytest.mark.parametrize(("quality", "nodata", "is_huge"), [(90, 0, False), (70, None, False), (75, 0, True)])
def test_a_compressed_collar_is_fill_up_to_its_edge(
    tmp_path, photograph, monkeypatch, quality, nodata, is_huge
):
    if is_huge:
        monkeypatch.setattr(screening, "_EXACT_REGION_PIXELS", 0)
        monkeypatch.setattr(screening, "_COARSE_SIDE", 70)
    down, across = np.indices(photograph.shape[1:])
    inside = abs(down - 150) + abs(across - 170) < 190
    options = {"compress": "JPEG", "photometric": "YCbCr", "jpeg_quality": quality, "nodata": nodata}
    valid = whole(opened(write_raster(tmp_path / "ortho.tif", photograph * inside, **options))).valid
    assert valid[~inside].mean() < 0.01 and valid[inside].mean() > 0.995


def test_a_sharp_collar_takes_no_dark_ground_with_it(tmp_path, photograph):
    values = photograph // 4 + 1
    values[:, :40] = 0
    assert whole(opened(write_raster(tmp_path / "ortho.tif", values))).valid[40:].all()


def test_a_void_is_fill_but_shadows_that_a_stretch_made_black_are_not(tmp_path, shared, photograph):
    scene = opened(shared / "data/houston2018_rgb/image.tif")
    assert scene.area_counts().nodata == 5065
    darkened = (photograph.astype(int) - np.percentile(photograph.max(axis=0), 15)).clip(0).astype("u1")
    framed = np.pad(darkened, ((0, 0), (1, 1), (1, 1)), constant_values=90)
    assert whole(opened(write_raster(tmp_path / "dark.tif", framed))).valid.all()


@given(st.booleans(), st.booleans(), st.booleans(), st.booleans(), st.booleans())
def test_netcdf_axes_in_any_order(tmp_path_factory, photograph, swapped, northward, westward, cf, classic):
    image = photograph[:, :30, :40].astype("f4")
    rows, columns = slice(None, None, -1 if northward else 1), slice(None, None, -1 if westward else 1)
    axes = {
        "time": np.array([0.0, 10, 20]),
        "lat": (43.5 - 0.01 * (np.arange(30) + 0.5))[rows],
        "lon": (3 + 0.01 * (np.arange(40) + 0.5))[columns],
    }
    units = {"time": "days since 2020-01-01", "lat": "degrees_north", "lon": "degrees_east"}
    order = ("time", "lon", "lat") if swapped else ("time", "lat", "lon")
    stored = image[:, rows, columns].swapaxes(1, 2 if swapped else 1)
    path = tmp_path_factory.mktemp("axes") / "cube.nc"
    with netcdf_file(path, "w") if classic else h5py.File(path, "w") as file:
        for name, values in axes.items():
            if classic:
                file.createDimension(name, len(values))
                file.createVariable(name, "f8", (name,))[:] = values
                file.variables[name].units = units[name] if cf or name == "time" else "1"
            else:
                file.create_dataset(name, data=values).make_scale(name)
                file[name].attrs["units"] = np.bytes_(units[name] if cf or name == "time" else "1")
        if classic:
            file.createVariable("red", "f4", order)[:] = stored
        else:
            for axis, name in zip(file.create_dataset("red", data=stored).dims, order, strict=True):
                axis.attach_scale(file[name])
    file = open_band_file(path)
    corners = file.grid.to_pixel([3.005, 3.395], [43.495, 43.205])
    read = file.source.read_pixels(*np.array(corners, int), [0, 1, 2])
    assert np.array_equal(read, image[:, [0, -1], [0, -1]]) and file.grid.crs.to_epsg() == 4326
    assert (file.grid.width, file.grid.height) == (40, 30)


def test_rpcs_reach_every_raster_and_follow_a_crop(cases):
    image = next((cases / "rpc-only").glob("*.tiff"))
    quadrat_json(
        *("classify", image, "--labels", cases / "rpc-only/labels.tif", "--context", "off"),
        *("--out", "map.tif", "--confidence", "sure.tif", "--save-model", "m.qmodel"),
    )
    quadrat_json("apply", "m.qmodel", image, "--out", "map.img")
    quadrat_json("change", "map.img", "map.tif", "--out", "change.tif")
    with open_raster(image) as dataset:
        grid = grid_of(dataset)
    for name in ("map.tif", "sure.tif", "map.img", "change.tif"):
        with rasterio.open(name) as written:
            for key in ("line_off", "long_off", "height_scale", "samp_num_coeff", "line_den_coeff"):
                assert getattr(written.rpcs, key) == pytest.approx(getattr(grid.rpcs, key))
    cropped = grid.cropped(Window(5, 9, 10, 10)).rpcs
    assert (cropped.line_off, cropped.samp_off) == (grid.rpcs.line_off - 5, grid.rpcs.samp_off - 9)
