"""Models and labelled spectra meet an image in the units that it declares, or are refused."""

from itertools import product
from pathlib import Path

import numpy as np
import pytest
import rasterio

from command_line import quadrat, quadrat_json
from image_files import cube, opened, whole
from quadrat.messages import QuadratError
from quadrat.project.model_bands import ModelBands
from quadrat.scene.opening import open_scene
from quadrat.scene.spec import SceneSpec
from trained_models import write_image

QUADRANTS = pytest.approx([400] * 4, abs=25)


def pixels_of(*arguments):
    return list(quadrat_json(*arguments, "--out", "map.tif", "--overwrite")["pixels"].values())


def train(cases, scene):
    return pixels_of("classify", scene, "--labels", cases / "labels.geojson", "--save-model", "m.qmodel")


@pytest.mark.parametrize("trained_on", ["*/*N0301.SAFE", "*/*N0510.SAFE", "*/tagged.tif", "scene.tif"])
def test_a_model_maps_the_same_ground_whatever_offset_is_declared(cases, trained_on):
    train(cases, next(cases.glob(trained_on)))
    for other in [*(cases / "sentinel2-offset").iterdir(), cases / "scene.tif"]:
        assert pixels_of("apply", "m.qmodel", other) == QUADRANTS


@pytest.mark.parametrize(
    ("scale", "offset", "cause", "cure"),
    [(1, 1000, "1,000 higher", ("--offset", -1000)), (2, 0, "2 times", ("--scale", 0.5))],
)
def test_undeclared_other_units_are_refused_until_they_are_stated(cases, scale, offset, cause, cure):
    expected = train(cases, cases / "scene.tif")
    other = write_image(Path("other.tif"), whole(opened(cases / "scene.tif")).values * scale + offset)
    with rasterio.open(other, "r+") as dataset:
        dataset.transform = opened(cases / "scene.tif").grid.transform
    outcome = quadrat("apply", "m.qmodel", other, "--out", "b.tif")
    assert outcome.status == 2 and cause in outcome.err and "--scale" in outcome.err
    assert pixels_of("apply", "m.qmodel", other, *cure) == expected


@pytest.mark.parametrize("pattern", ["s2_france_crops/image_*", "chiapas_landsat7/LE*", "change_*/image_*"])
def test_another_season_is_not_taken_for_other_units(shared, pattern):
    specs = [
        SceneSpec((path,), left_out_bands=(7,) * ("chiapas" in pattern))
        for path in (shared / "data").glob(pattern)
    ]
    for spec in specs:
        bands = ModelBands.of(open_scene(spec))
        assert not any(bands.open_matching(other).spec.conversions for other in specs)


def test_a_level_2_model_refuses_level_1_bands(shared):
    landsat = shared / "products/landsat"
    level_2, level_1 = (
        sorted(next(landsat.glob(name)).glob("*_B[2-7].TIF")) for name in ("LC08_L2SP_098*", "LC08_L1TP*")
    )
    with pytest.raises(QuadratError, match="top-of-atmosphere"):
        ModelBands.of(opened(*level_2)).open_matching(SceneSpec(tuple(level_1)))


def test_nominal_and_measured_wavelengths_are_one_band(tmp_path):
    values = cube(4)
    bands = ModelBands.of(opened(write_image(tmp_path / "a.tif", values, [490, 665, 842, 865])))
    other = SceneSpec((write_image(tmp_path / "b.tif", values, [492.7, 664.6, 832.8, 864.7]),))
    assert bands.open_matching(other).used_bands == [0, 1, 2, 3]


def test_spectra_are_matched_to_bands_by_name_and_brought_into_the_images_units(cases):
    header, *rows = (cases / "band-columns/spectra.csv").read_text().split()
    table = np.array([row.split(",") for row in rows], float)

    def saved(name, scale=1, offset=0, heading=header):
        np.savetxt(
            name, np.c_[table[:, :6] * scale + offset, table[:, 6]], "%g", ",", header=heading, comments=""
        )
        return name

    images = cases / "scene.tif", next(cases.glob("*/*N0510.SAFE"))
    for scene, labels in product(images, (saved("a.csv"), saved("b.csv", 1e-4))):
        assert pixels_of("classify", scene, "--labels", labels) == QUADRANTS
    for labels, cause in (
        (saved("c.csv", offset=1000), "1,000 higher"),
        (saved("d.csv", heading=header.replace("B4", "B5")), "B4"),
    ):
        outcome = quadrat("classify", cases / "scene.tif", "--labels", labels, "--out", "b.tif")
        assert outcome.status == 2 and cause in outcome.err
