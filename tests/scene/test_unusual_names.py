"""Real pixels under names, formats and layouts that mislead. No imagery is set aside, and no map is read."""

from datetime import date

import numpy as np
import pytest
import rasterio
from affine import Affine

import quadrat
from command_line import quadrat_json
from image_files import UTM, opened, whole, write_raster
from quadrat.examples import NORTH_CAROLINA
from quadrat.project.model_bands import ModelBands
from quadrat.scene.finding import find_scenes
from quadrat.scene.spec import Doubt

SIDE = 48
LABELS = (np.indices((SIDE, SIDE))[0] // 16 + 1).astype("u1")
NAMES = ("B2", "B3", "B4", "B8A")


@pytest.fixture(scope="module")
def ground():
    bands = []
    for path in NORTH_CAROLINA.images[:4]:
        with rasterio.open(path) as dataset:
            bands.append(dataset.read(1)[150 : 150 + SIDE, 150 : 150 + SIDE])
    return np.array(bands).astype("u1")


def write(path, values, column=0, names=None):
    driver = "PNG" if path.suffix == ".png" else "GTiff"
    write_raster(path, values, driver, transform=UTM["transform"] @ Affine.translation(column, 0))
    if names:
        with rasterio.open(path, "r+") as dataset:
            dataset.descriptions = names
    return path


def halves(folder, values, west, east):
    return write(folder / west, values[..., :24]), write(folder / east, values[..., 24:], 24)


@pytest.mark.parametrize("name", ["site_QA.tif", "Browse_Island.tif", "LC08_B8.tif", "east.png"])
def test_a_tile_is_kept_whatever_it_is_called(ground, name, tmp_path):
    halves(tmp_path, ground[:3], "west.tif", name)
    write(tmp_path / "west_preview.tif", ground[:3, :, :24] // 2)
    np.testing.assert_array_equal(whole(opened(tmp_path))[0], ground[:3])
    for bands in (1, 3):
        assert {scene.paths[0].name for scene in find_scenes([tmp_path], bands=bands)} == {"west.tif", name}


@pytest.mark.parametrize(("name", "bands"), [("truth.tif", 3), ("dem.tif", 4)])
def test_a_picture_does_not_give_way_to_its_labels_or_its_elevation(ground, name, bands, tmp_path):
    write(tmp_path / "ortho.png", ground[:3])
    write(tmp_path / name, LABELS)
    assert len(opened(tmp_path).used_bands) == bands


def test_a_band_or_a_tile_of_few_values_is_no_map(ground, tmp_path):
    dark = ground[0].clip(0, 120) // 3
    assert 9 <= len(np.unique(dark)) <= 32
    fields = np.kron(np.random.default_rng(0).integers(1, 20, (6, 6)), np.ones((8, 8))).astype("u1")
    for name, values in (("bleu", dark), ("pir", ground[3]), ("classes", fields)):
        write(tmp_path / f"bands/{name}.tif", values)
    assert [band.name for band in opened(tmp_path / "bands").bands] == ["bleu", "pir"]
    write(tmp_path / "pan/land.tif", ground[3])
    write(tmp_path / "pan/sea.tif", LABELS, SIDE)
    assert opened(tmp_path / "pan").grid.width == 2 * SIDE


def test_what_quadrat_wrote_into_a_folder_never_becomes_a_band(ground, tmp_path):
    image = write(tmp_path / "image.tif", ground)
    outputs = {"confidence": tmp_path / "sure.tif", "probabilities": tmp_path / "votes.tif"}
    quadrat.train(image, LABELS, context="off").write_map(image, tmp_path / "out.tif", **outputs)
    assert len(opened(tmp_path).bands) == 4


def test_tiles_named_by_their_squares_are_a_mosaic_when_said_to_be(ground, tmp_path):
    tiles = halves(tmp_path, ground[:1], "B1.tif", "B2.tif")
    assert quadrat.open_scene(*tiles, combine="mosaic").grid.width == SIDE


@pytest.mark.parametrize(
    "template",
    ["s_{d.day}_{d.month}_{d.year}", "{d.year}.{d.month}.{d.day}", "{d:%Y %m %d}", "x{d:%Y%m%d}1030",
     "{d.day}th {d:%B %Y}", "{d:%d-%b-%y}", "{d:%Y/%m/%d}/image"],
)  # fmt: skip
def test_dates_as_people_write_them(ground, template, tmp_path):
    days = [date(2018, 4, 18), date(2018, 8, 6), date(2018, 8, 26)]
    for number, day in enumerate(days):
        write(tmp_path / f"{template.format(d=day)}.tif", ground + number)
    assert opened(tmp_path).dates == days


def test_years_name_folders_of_like_files_but_not_wavelengths(ground, tmp_path):
    names = {
        "years": ("2019/ndvi", "2023/ndvi"),
        "surveys": ("2019/ndvi", "2023/height"),
        "bands": ("refl_1650", "refl_1990", "refl_2000"),
    }
    for folder, own in names.items():
        for number, name in enumerate(own):
            write(tmp_path / folder / f"{name}.tif", ground[number + 1])
    assert [len(opened(tmp_path / folder).images) for folder in names] == [2, 1, 1]


@pytest.mark.parametrize(("name", "clear", "cloud"), [("SCL", 4, 9), ("QA60", 0, 1024)])
def test_a_quality_band_that_was_divided_with_the_rest_still_masks(ground, name, clear, cloud, tmp_path):
    values = (np.vstack([ground, [np.where(LABELS == 1, cloud, clear)]]) / 1e4).astype("f4")
    scene = opened(write(tmp_path / "export.tif", values, names=(*NAMES, name)))
    np.testing.assert_array_equal(whole(scene)[1], LABELS != 1)


def test_a_model_of_numbered_bands_takes_them_under_their_colours(ground, tmp_path):
    image = write(tmp_path / "numbers.tif", ground, names=NAMES)
    model = quadrat.train(image, LABELS, context="off")
    colours = write(tmp_path / "colours.tif", ground[::-1], names=("nir08", "red", "green", "blue"))
    np.testing.assert_array_equal(model.predict(colours), model.predict(image))


def test_a_doubled_tile_shows_at_its_seam(ground, tmp_path):
    # The ground is brighter in the west, so that the doubled tile holds nothing that the other lacks.
    values = (ground * np.r_[np.linspace(30, 10, 24), np.full(24, 10)]).astype("u2")
    assert opened(*halves(tmp_path, values, "a.tif", "b.tif")).grid.width == SIDE
    values[..., 24:] *= 2
    with pytest.raises(Doubt, match="times as high"):
        opened(*halves(tmp_path, values, "c.tif", "d.tif"))


def test_two_photographs_are_stacked_only_when_the_analyst_or_a_model_says_so(ground, tmp_path):
    files = [tmp_path / "before.png", tmp_path / "after.png"]
    for path, values in zip(files, (ground[:3], ground[1:]), strict=True):
        write_raster(path, values, "PNG", crs=None, transform=None)
    with pytest.raises(Doubt, match="--combine collection"):
        opened(tmp_path)
    model = quadrat.train(quadrat.open_scene(tmp_path, combine="bands"), LABELS, context="off")
    assert model.predict(tmp_path).shape == LABELS.shape
    model.save(tmp_path / "m.qmodel")
    assert quadrat_json("apply", tmp_path / "m.qmodel", *sorted(files), "--out", tmp_path / "map.tif")[
        "pixels"
    ]


def test_the_doubt_about_a_much_higher_layer_has_an_answer(ground, tmp_path):
    image = write(tmp_path / "image.tif", ground[:3])
    low, high = (
        quadrat.open_scene(image, add=write(tmp_path / f"{factor}/trees.tif", ground[3] * np.float32(factor)))
        for factor in (1, 3)
    )
    bands = ModelBands.of(low)
    with pytest.raises(Doubt, match="times as high") as caught:
        bands.open_matching(high.spec)
    answered = bands.open_matching(caught.value.answers[0].applied_to(high.spec))
    np.testing.assert_array_equal(whole(answered)[0], whole(high)[0])


@pytest.mark.parametrize("pattern", ["SCL_{}", "S2_{}_SCL_masked", "{}_QA_PIXEL_applied"])
def test_a_band_that_is_named_after_a_mask_is_still_a_band(ground, pattern, tmp_path):
    names = [pattern.format(name) for name in NAMES]
    measured = ground.astype("u2") * 12 + np.arange(SIDE, dtype="u2")
    files = {write(tmp_path / f"files/{name}.tif", band) for name, band in zip(names, measured, strict=True)}
    assert [set(scene.paths) for scene in find_scenes([tmp_path / "files"], bands=4)] == [files]
    write(tmp_path / "files/dem.tif", ground[0] / 7)
    np.testing.assert_array_equal(whole(opened(tmp_path / "files"))[0][:4], measured)
    stacked = write(tmp_path / "stack.tif", np.array([*measured, ground[0]]), names=(*names, "B11"))
    np.testing.assert_array_equal(whole(opened(stacked))[0][:4], measured)


def test_a_mask_of_a_site_that_is_named_like_a_band_is_still_a_mask(ground, tmp_path):
    files = write(tmp_path / "plot_B1.tif", ground), write(tmp_path / "plot_B1_SCL.tif", LABELS + 6)
    assert quadrat_json("info", tmp_path)["masked_pixels"] == (LABELS > 1).sum()
    assert [scene.paths for scene in find_scenes([tmp_path], bands=4)] == [files]
