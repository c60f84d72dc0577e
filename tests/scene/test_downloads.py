"""Archives, wrapper folders and the layouts of portals."""

import json
import os
import shutil
import zipfile
from datetime import date

import numpy as np
import pytest
from affine import Affine
from scipy.io import netcdf_file

from image_files import assert_valid, cube, opened, whole, write_envi, write_raster
from quadrat.io import archives
from quadrat.io.labels.formats import FileKind, file_kind
from quadrat.messages import QuadratError


def product(folder, day="20200416", seed=0):
    values = cube(3, seed=seed)
    for number, band in enumerate(values, 2):
        write_raster(folder / f"LC08_L2SP_022049_{day}_20200822_02_T1_SR_B{number}.TIF", band)
    return values


@pytest.mark.parametrize("kind", ["zip", "tar", "gztar"])
def test_an_archive_gives_what_its_folder_gives(tmp_path, private_home, kind):
    values = product(tmp_path / "order/wrapper/scene")
    archive = tmp_path / shutil.make_archive(tmp_path / "下载", kind, tmp_path / "order")
    for path in (tmp_path / "order", archive):
        np.testing.assert_array_equal(whole(opened(path)).values, values)
    assert file_kind(archive) is FileKind.IMAGE and archive in opened(archive).files
    assert opened(archive, dates=((archive, date(2021, 1, 1)),)).dates == [date(2021, 1, 1)]
    next(private_home.rglob("*B3.TIF")).unlink()
    np.testing.assert_array_equal(whole(opened(archive)).values, values)
    archive.write_bytes(archive.read_bytes()[:3000])
    with pytest.raises(QuadratError, match="cannot be unpacked"):
        opened(archive)


def test_a_folder_of_downloads_is_a_series(tmp_path):
    for seed, day in enumerate(["20200416", "20200502"]):
        product(tmp_path / day, day, seed)
        shutil.make_archive(tmp_path / f"downloads/{seed}", "tar", tmp_path / day)
    assert opened(tmp_path / "downloads").dates == [date(2020, 4, 16), date(2020, 5, 2)]


def test_members_stay_in_the_cache_and_old_archives_leave_it(tmp_path, private_home, monkeypatch):
    image = write_raster(tmp_path / "image.tif", cube())
    for name in ("old", "new"):
        with zipfile.ZipFile(tmp_path / f"{name}.zip", "w") as archive:
            archive.writestr(f"../../{name}.tif", image.read_bytes())
    old = archives.unpacked(tmp_path / "old.zip")
    assert list(private_home.rglob("*.tif")) == [old / "old.tif"]
    os.utime(old.parent, (0, 0))
    monkeypatch.setattr(archives, "MOST_BYTES", 1)
    assert opened(tmp_path / "new.zip").files[0].exists() and not old.exists()


def test_a_folder_of_tiles_without_the_map_that_was_made_of_them(tmp_path):
    for number in range(3):
        place = Affine(10, 0, 5e5 + 530 * number, 0, -10, 4e6)
        write_raster(tmp_path / f"tile_{number}.tif", cube(seed=number), transform=place)
    write_raster(tmp_path / "map.tif", cube(1))
    assert whole(opened(tmp_path)).values.shape == (5, 37, 159)


def test_sentinel_2_as_aws_keeps_it(tmp_path):
    for metres, names in {10: "B04 B08 TCI", 20: "B04 B11 SCL"}.items():
        for name in names.split():
            values = cube(1, 200 // metres, 200 // metres, seed=metres)
            values = np.full_like(values, 4) if name == "SCL" else values
            values[0, 3, 3] = 9
            options = {
                "transform": Affine(metres, 0, 5e5, 0, -metres, 4e6),
                "reversible": "yes",
                "quality": 100,
            }
            write_raster(tmp_path / f"0/R{metres}m/{name}.jp2", values, "JP2OpenJPEG", **options)
    name = "S2B_MSIL2A_20230603T101601_N0509_R065_T33UUU_20230603T150000"
    (tmp_path / "0/tileInfo.json").write_text(json.dumps({"productName": name}))
    for path in (tmp_path, tmp_path / "0/tileInfo.json"):
        scene = opened(path)
        used = [scene.bands[band] for band in scene.used_bands]
        assert [band.wavelength for band in used] == [665, 842, 1610] and used[0].units == (1e-4, -0.1)
        assert (scene.dates, scene.area_counts().masked) == ([date(2023, 6, 3)], 4)


def test_hls_dates_of_both_sensors_share_their_bands(tmp_path):
    granules = {"L30.T13RCN.2024120T173909": "02 03 04 05 10", "S30.T13RCN.2024128T173909": "02 03 04 05 8A"}
    for granule, bands in granules.items():
        for seed, band in enumerate(bands.split()):
            write_raster(tmp_path / f"HLS.{granule}.v2.0.B{band}.tif", cube(1, dtype="i2", seed=seed))
        write_raster(tmp_path / f"HLS.{granule}.v2.0.Fmask.tif", np.eye(37, 53, dtype="u1") * 2)
    scene = opened(tmp_path)
    assert [scene.bands[band].wavelength for band in scene.used_bands] == [
        480,
        560,
        655,
        865,
        490,
        560,
        665,
        865,
    ]
    assert scene.dates == [date(2024, 4, 29), date(2024, 5, 7)] and scene.bands[0].units == (1e-4, 0)
    assert_valid(scene, ~np.eye(37, 53, dtype=bool))


def test_a_planet_order_with_udm2(tmp_path):
    stem = tmp_path / "files/PSScene/20230603_101601_12_24a4_3B"
    image = write_raster(stem.with_name(f"{stem.name}_AnalyticMS_SR_8b_clip.tif"), cube(8))
    flags = np.zeros((8, 37, 53), "u1")
    flags[range(6), range(6)] = 1
    mask = write_raster(stem.with_name(f"{stem.name}_udm2_clip.tif"), flags)
    clear = np.broadcast_to(~np.isin(np.arange(37), (2, 4, 5))[:, None], (37, 53))
    for paths in ([tmp_path], [image], [image, mask]):
        assert_valid(scene := opened(*paths), clear)
        assert len(scene.bands) == 8 and not any("not used" in str(note) for note in scene.notes)
    assert_valid(opened(write_raster(tmp_path / "other.tif", cube()), masks=(mask,)), clear)


def write_series(path, variables, days):
    with netcdf_file(path, "w") as file:
        axes = {"t": (days, "days since 2020-01-01"), "lat": (-np.arange(37), "degrees_north")}
        for axis, (values, units) in (axes | {"lon": (np.arange(53), "degrees_east")}).items():
            file.createDimension(axis, len(values))
            variable = file.createVariable(axis, "d", (axis,))
            variable[:], variable.units = values, units
        for name, values in variables.items():
            variable = file.createVariable(name, "h", ("t", "lat", "lon")[-values.ndim :])
            variable[:], variable._FillValue = values, np.int16(-1)
    return path


def test_netcdf_with_a_variable_a_band_and_a_time_axis(tmp_path):
    red, infrared, classes = cube(3), cube(3, seed=1), np.full((3, 37, 53), 4)
    classes[1, 0] = 9
    variables = {"B08": infrared, "SCL": classes, "B04": red, "height": cube(1)[0]}
    scene = opened(write_series(tmp_path / "cube.nc", variables, [0, 10, 20]))
    assert scene.dates == [date(2020, 1, day) for day in (1, 11, 21)]
    assert [scene.bands[band].name for band in scene.used_bands][-3:-1] == [
        "2020-01-21 B04",
        "2020-01-21 B08",
    ]
    values, valid = whole(scene)
    assert valid.all() and len(values) == 7
    np.testing.assert_array_equal(values[2, 1:], red[1, 1:])
    np.testing.assert_allclose(values[2, 0], red[::2, 0].mean(axis=0), atol=0.5)
    np.testing.assert_array_equal(whole(opened(tmp_path / "cube.nc", variable="B08")).values, infrared)
    assert len(opened(tmp_path / "cube.nc", variable="B08,B04").used_bands) == 6


def test_two_steps_on_one_day_are_its_tiles(tmp_path):
    values = cube(3, dtype="i2")
    halves = values.copy()
    halves[0, :20], halves[1, 20:] = -1, -1
    scene = opened(write_series(tmp_path / "cube.nc", {"red": halves, "nir": halves * 1}, [0.4, 0.41, 9]))
    np.testing.assert_array_equal(whole(scene).values[0], np.r_[values[1, :20], values[0, 20:]])
    assert len(scene.dates) == 2


def test_a_snap_product(tmp_path):
    (tmp_path / "subset.data").mkdir()
    bands = {"B4": 665, "B8": 842, "sun_zenith": 0, "quality_scene_classification": 0}
    values, files, entries = cube(4), "", ""
    values[0, 5, 5], values[3], values[3, 0] = 0, 4, 9
    for at, (name, nm) in enumerate(bands.items()):
        write_envi(tmp_path / f"subset.data/{name}.img", values[at : at + 1], byte_order=1)
        index = f"<BAND_INDEX>{at}</BAND_INDEX>"
        files += f'<Data_File><DATA_FILE_PATH href="subset.data/{name}.hdr"/>{index}</Data_File>'
        entries += (
            f"<Spectral_Band_Info>{index}<BAND_WAVELEN>{nm}</BAND_WAVELEN>"
            "<SCALING_FACTOR>1.0E-4</SCALING_FACTOR><NO_DATA_VALUE_USED>true</NO_DATA_VALUE_USED>"
            "<NO_DATA_VALUE>0.0</NO_DATA_VALUE></Spectral_Band_Info>"
        )
    (tmp_path / "subset.dim").write_text(
        '<?xml version="1.0" encoding="ISO-8859-1"?><Dimap_Document><Production>'
        "<PRODUCT_SCENE_RASTER_START_TIME>12-MAR-2020 10:00:00.0</PRODUCT_SCENE_RASTER_START_TIME>"
        f"</Production><Data_Access>{files}</Data_Access>"
        f"<Image_Interpretation>{entries}</Image_Interpretation></Dimap_Document>"
    )
    for path in (tmp_path / "subset.dim", tmp_path / "subset.data", tmp_path):
        scene = opened(path)
        assert [(band.wavelength, band.units.scale) for band in scene.bands[:2]] == [(665, 1e-4), (842, 1e-4)]
        assert (scene.used_bands, scene.dates) == ([0, 1], [date(2020, 3, 12)])
        assert scene.area_counts() == (36 * 53 - 1, 53, 0, 1)
