"""Every file has a role or a reason, and the analyst can correct any of it."""

import shutil
from contextlib import closing
from datetime import date
from pathlib import Path

import numpy as np
import pytest
import rasterio
from affine import Affine

import quadrat as api
from command_line import quadrat, quadrat_json
from image_files import UTM, cube, opened, whole, write_raster
from quadrat.io.sensors.band_names import colour_wavelength
from quadrat.io.sensors.dates import DateOrder
from quadrat.messages import QuadratError
from quadrat.project.model_bands import ModelBands
from quadrat.scene.finding import find_scenes
from quadrat.scene.spec import Combine, Doubt, Extra
from quadrat.workflow.batch.records import stamps_of
from quadrat.workflow.session.starting import open_project, start_project

ROWS = np.indices((37, 53))[0]


def named(path, values, names):
    with rasterio.open(write_raster(path, values), "r+") as dataset:
        dataset.descriptions = names
    return path


def roles(*arguments):
    return {Path(file["path"]).name: file["role"] for file in quadrat_json("info", *arguments)["files"]}


def test_info_accounts_for_every_file_of_a_folder(tmp_path):
    for name in ("B02", "B03", "B04", "NDVI", "TCI"):
        write_raster(tmp_path / f"{name}.tif", cube(1, seed=len(name) + ord(name[-1])))
    write_raster(tmp_path / "SCL.tif", np.where(ROWS < 3, 9, 4).astype("u1"))
    write_raster(tmp_path / "truth.tif", (ROWS % 3).astype("u1"))
    write_raster(tmp_path / "preview.png", cube(3, dtype="u1"), "PNG")
    shutil.copy(tmp_path / "B04.tif", tmp_path / "B04 (1).tif")
    found = roles(tmp_path)
    assert set(found) == {path.name for path in tmp_path.iterdir()}
    assert sorted(found.values()).count("imagery") == 4 and found["SCL.tif"] == "mask"
    assert {found[name] for name in ("TCI.tif", "truth.tif", "preview.png")} == {"unused"}
    assert "Holds classes" in quadrat("info", tmp_path).out
    corrected = roles(
        tmp_path, "--role", "truth.tif=layer", "--role", "ND*=unused", "--role", "SCL.tif=unused"
    )
    assert [corrected[name] for name in ("truth.tif", "NDVI.tif", "SCL.tif")] == ["layer", "unused", "unused"]
    assert "none of the image's files" in quadrat("info", tmp_path, "--role", "turth.tif=layer").err


def test_labels_in_a_folder_never_become_bands_and_a_flat_tile_stays(tmp_path):
    write_raster(tmp_path / "photo/image.tif", cube(3, dtype="u1"))
    write_raster(tmp_path / "photo/painted.tif", np.array([ROWS % 3 * 99] * 3, "u1"))
    assert roles(tmp_path / "photo") == {"image.tif": "imagery", "painted.tif": "unused"}
    for at, values in enumerate((cube(1), np.full((37, 53), 7, "u2"))):
        write_raster(
            tmp_path / f"pan/{at}.tif", values, transform=UTM["transform"] @ Affine.translation(53 * at, 0)
        )
    assert opened(tmp_path / "pan").grid.width == 106


def test_an_unknown_product_needs_options_and_its_model_remembers_them(tmp_path):
    for site, rows in (("first", 3), ("second", 5)):
        write_raster(tmp_path / site / f"{site}_sr.tif", cube(4) * 10)
        write_raster(tmp_path / site / f"{site}_flags.tif", np.where(rows > ROWS, 6, 1).astype("u1"))
    options = (
        "--mask-codes",
        "*_flags.tif=bits 2",
        "--band-names",
        "blue,green,red,x",
        "--wavelengths",
        ",,,0.84",
    )
    result = quadrat_json("info", tmp_path / "first", *options, "--index", "NDVI")
    assert (result["masked_pixels"], result["wavelengths_nm"][:4]) == (3 * 53, [480, 560, 660, 840])
    scene = api.open_scene(
        tmp_path / "first",
        mask_codes={"*_flags.tif": "not 1"},
        wavelengths=[480, 560, 660, 840],
        indices="NDVI",
    )
    matched = ModelBands.of(scene).matching(opened(tmp_path / "second"))
    assert matched.area_counts().masked == 5 * 53
    np.testing.assert_array_equal(whole(matched).values, whole(scene).values)
    for option, text in (
        ("--mask-codes", "cloud"),
        ("--wavelengths", "1,2"),
        ("--units", "x=a"),
        ("--role", "mask"),
    ):
        assert quadrat("info", tmp_path / "first", option, text).status == 2


def test_a_cloud_mask_of_unknown_codes_is_asked_about(tmp_path):
    files = (
        write_raster(tmp_path / "image.tif", cube()),
        write_raster(tmp_path / "cloud.tif", (ROWS % 3 * 20).astype("u1")),
    )
    assert "--mask-codes cloud.tif=" in quadrat("info", *files).err
    assert quadrat_json("info", *files, "--mask-codes", "cloud.tif=40")["masked_pixels"] == 12 * 53
    assert len(opened(write_raster(tmp_path / "St_Cloud_B4.tif", cube(1)), files[0]).used_bands) == 6


def test_theia_and_force_as_they_are_downloaded(tmp_path):
    product = "SENTINEL2A_20180418-104512-083_L2A_T31TEJ_D_V1-7"
    for seed, name in enumerate(("FRE_B2", "FRE_B3", "SRE_B2", "SRE_B3", "ATB_R1", "MASKS/MG2_R1")):
        folder, _, part = name.rpartition("/")
        write_raster(tmp_path / "theia" / folder / f"{product}_{part}.tif", cube(1, dtype="i2", seed=seed))
    for part, flags in (("CLM_R1", (ROWS < 2) * 35), ("CLM_R2", ROWS < 9), ("EDG_R1", ROWS == 36)):
        write_raster(tmp_path / f"theia/MASKS/{product}_{part}.tif", flags.astype("u1"))
    write_raster(tmp_path / "force/20180418_LEVEL2_SEN2A_BOA.tif", cube(2, dtype="i2"))
    write_raster(tmp_path / "force/20180418_LEVEL2_SEN2A_DST.tif", cube(1, dtype="i2"))
    write_raster(
        tmp_path / "force/20180418_LEVEL2_SEN2A_QAI.tif",
        np.select([ROWS < 2, ROWS == 36], [4, 1], 32).astype("i2"),
    )
    for paths in (
        [tmp_path / "theia"],
        [tmp_path / "force"],
        *(scene.paths for scene in find_scenes([tmp_path])),
    ):
        scene = opened(*paths)
        assert len(scene.used_bands) == 2 and scene.area_counts() == (34 * 53, 2 * 53, 0, 53)


def test_a_mask_is_no_band_to_a_model_without_wavelengths(tmp_path):
    image = write_raster(tmp_path / "image.tif", cube(10))
    mask = write_raster(tmp_path / "SCL.tif", np.where(ROWS < 3, 9, 4).astype("u1"))
    assert (
        ModelBands.of(opened(image, left_out_bands=(2,))).matching(opened(mask, image)).area_counts().masked
        == 3 * 53
    )
    assert len(ModelBands.of(opened(image, mask)).matching(opened(image)).used_bands) == 10


def test_day_and_month_are_told_by_the_other_names_or_asked_about(tmp_path):
    files = [
        write_raster(tmp_path / f"a_{day}.tif", cube(seed=at))
        for at, day in enumerate(["05-04-2018", "06-03-2018", "18-01-2018"])
    ]
    assert opened(*files).dates == [date(2018, 1, 18), date(2018, 3, 6), date(2018, 4, 5)]
    with pytest.raises(Doubt, match=r"2018-04-05 or 2018-05-04|2018-03-06 or 2018-06-03"):
        opened(*files[:2])
    assert quadrat_json("info", *files[:2], "--date-order", "mdy")["dates"] == ["2018-05-04", "2018-06-03"]


@pytest.mark.parametrize(
    ("order", "days"),
    [
        ("ymd", ["180418", "180806", "181002"]),
        ("dmy", ["180418", "060818", "021018"]),
        ("mdy", ["04-18-18", "08-06-18", "10-02-18"]),
        ("ymd", ["2018_4_18", "2018_8_6", "2018_10_2"]),
    ],
)
def test_short_dates_are_asked_about_and_then_keep_their_masks(tmp_path, order, days):
    files = [write_raster(tmp_path / f"a_{day}.tif", cube(seed=at)) for at, day in enumerate(days)]
    with pytest.raises(Doubt, match=f"--date-order {order}") as doubt:
        opened(tmp_path)
    assert "--" not in doubt.value.question
    assert len(opened(*files, combine=Combine.BANDS).images) == 1
    write_raster(tmp_path / f"SCL_{days[1]}.tif", np.where(ROWS < 3, 9, 4).astype("u1"))
    scene = opened(tmp_path, date_order=DateOrder(order))
    assert scene.dates == [date(2018, 4, 18), date(2018, 8, 6), date(2018, 10, 2)]
    values = whole(scene).values
    np.testing.assert_array_equal(values[5:10, 3:], cube(seed=1)[:, 3:])
    assert scene.area_counts().masked == 0 and (values[5:10, :3] != cube(seed=1)[:, :3]).any()


def test_tiles_that_are_numbered_like_dates_are_a_mosaic(tmp_path):
    for at, name in enumerate(["ortho_2018_1_1", "ortho_2018_1_2"]):
        write_raster(
            tmp_path / f"{name}.tif",
            cube(seed=at),
            transform=UTM["transform"] @ Affine.translation(53 * at, 0),
        )
    scene = opened(tmp_path)
    assert (scene.grid.width, len(scene.images)) == (106, 1)


def test_a_date_that_comes_twice_is_one_date_and_keeps_its_mask(tmp_path):
    for seed, name in enumerate(["S2A_20180418", "S2B_20180418", "S2A_20180627"]):
        write_raster(tmp_path / f"{name}.tif", cube(seed=seed))
    write_raster(tmp_path / "SCL_20180418.tif", np.where(ROWS < 3, 9, 4).astype("u1"))
    scene = opened(tmp_path, fill_gaps=False)
    assert len(scene.dates) == 2 and scene.area_counts().masked == 3 * 53
    np.testing.assert_array_equal(whole(scene).values[:5], cube(seed=0))


def test_a_date_with_other_bands_or_none_is_named(tmp_path):
    files = [write_raster(tmp_path / f"a_2018-0{month}-01.tif", cube(seed=month)) for month in (4, 5)]
    for name, bands in (("radar_2018-06-01.tif", 2), ("latest.tif", 5)):
        with pytest.raises(Doubt, match=name):
            opened(*files, write_raster(tmp_path / name, cube(bands)))


def test_polarisations_and_layers_are_matched_whatever_their_order(tmp_path):
    radar = cube(2, dtype="f4") * np.array([1, 0.3], "f4")[:, None, None]
    first, second = (
        named(tmp_path / "s1_20200101.tif", radar, ["VV", "VH"]),
        named(tmp_path / "s1_20200113.tif", radar[::-1], ["VH", "VV"]),
    )
    np.testing.assert_array_equal(whole(opened(first, second)).values, np.r_[radar, radar])
    with pytest.raises(QuadratError, match="“HH”, where the model expects “VV”"):
        ModelBands.of(opened(first)).matching(opened(named(tmp_path / "other.tif", radar, ["HH", "HV"])))
    image, layers = (
        write_raster(tmp_path / "image.tif", cube()),
        {"canopy": radar[0] / 10, "rain": radar[1] + 900},
    )
    trained = opened(
        image,
        extras=(
            Extra(first),
            *(Extra(write_raster(tmp_path / f"{name}.tif", own)) for name, own in layers.items()),
        ),
    )
    # Under other names, the values tell which is which.
    others = [
        write_raster(tmp_path / f"{name}.tif", own) for name, own in zip("xy", layers.values(), strict=True)
    ]
    matched = ModelBands.of(trained).matching(
        opened(image, extras=tuple(map(Extra, (*others[::-1], second))))
    )
    np.testing.assert_array_equal(whole(matched).values, whole(trained).values)
    feet = write_raster(tmp_path / "feet/canopy.tif", layers["canopy"] / 0.3048)
    with pytest.raises(QuadratError, match=r"canopy is about 3\.3 times"):
        ModelBands.of(trained).matching(opened(image, extras=tuple(map(Extra, (first, feet, others[1])))))


def test_an_index_has_one_scale_in_a_scene_and_in_its_dark_water(tmp_path):
    values = cube(4) * 12
    values[:, :9] //= 14
    names = ["blue", "green", "red", "nir"]
    scene, water = (
        opened(named(tmp_path / f"{rows}.tif", values[:, :rows], names), indices=("SAVI",))
        for rows in (37, 9)
    )
    np.testing.assert_array_equal(whole(water).values[4], whole(scene).values[4, :9])
    floats = named(tmp_path / "floats.tif", values[:, :9].astype("f4"), names)
    np.testing.assert_allclose(
        whole(ModelBands.of(scene).matching(opened(floats))).values, whole(water).values
    )
    assert opened(floats, indices=("NDVI",)).bands[-1].name == "NDVI"
    for path in (floats, named(tmp_path / "landsat.tif", values + 7500, names)):
        with pytest.raises(Doubt, match="State their units"):
            opened(path, indices=("SAVI",))


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("Near Infra Red", 840),
        ("near-infrared", 840),
        ("plot_red edge", 720),
        ("red_10m_clip", 660),
        ("Red River", None),
    ],
)
def test_colours_in_names(name, expected):
    assert colour_wavelength(name) == expected


def test_a_project_replays_its_recipe_and_follows_a_corrected_sidecar(tmp_path):
    folder = tmp_path / "study"
    for day in ("2021-03-01", "2021-04-01"):
        write_raster(folder / f"dates/image_{day}.tif", cube(seed=int(day[6])))
    with closing(start_project(opened(folder / "dates"))) as session:
        session.save_as(folder / "a.quadrat")
    write_raster(folder / "dates/image_2021-05-01.tif", cube(seed=5))
    folder = folder.rename(tmp_path / "moved")
    with closing(open_project(folder / "a.quadrat")) as session:
        assert len(session.scene.dates) == 2
    (folder / "dates/image_2021-05-01.tif").unlink()
    image = folder / "dates/image_2021-03-01.tif"
    stamps, sidecar = stamps_of([image], [image]), Path(f"{image}.aux.xml")
    band = '<PAMDataset><PAMRasterBand band="1">{}</PAMRasterBand></PAMDataset>'
    sidecar.write_text(band.format('<Metadata> <MDI key="STATISTICS_MEAN">3</MDI> </Metadata>'))
    assert stamps_of([image], [image]) == stamps
    sidecar.write_text(band.format("<Description>blue</Description>"))
    assert stamps_of([image], [image]) != stamps
    with closing(open_project(folder / "a.quadrat")) as session:
        assert session.scene.bands[0].wavelength == 480
