"""What 0 means is decided in one place, for labels, references and maps."""

from pathlib import Path

import numpy as np
import pytest
import rasterio
from hypothesis import given
from hypothesis import strategies as st

from command_line import quadrat, quadrat_json
from image_files import write_envi, write_raster
from quadrat.examples import NORTH_CAROLINA
from quadrat.io.backgrounds import AsLabels, AsMap, ValueCounts, ZeroInDoubt, backgrounds
from quadrat.io.class_map import ClassMap

LABELS, ASKS = AsLabels(), "asks"


def zero_is_class(raster, use):
    try:
        return 0 not in backgrounds(raster, use)
    except ZeroInDoubt:
        return ASKS


def as_map(values):
    found, counts = np.unique(values, return_counts=True)
    return zero_is_class(ValueCounts(Path(), dict(zip(found, counts, strict=True))), AsMap(values == 0))


@pytest.fixture(scope="module")
def land_cover():
    """A real map with a class in every pixel, numbered from 1."""
    with rasterio.open(NORTH_CAROLINA.truth) as dataset:
        return dataset.read(1)[100:260, 100:300].clip(1, 7).astype("u1")


@pytest.mark.parametrize(
    ("counts", "fill", "nodata", "name", "use", "expected"),
    [
        ({1: 5, 2: 5}, 90, 0, "Water", LABELS, False),
        ({0: 90, 1: 5, 2: 5}, 0, None, "Water", LABELS, True),
        ({0: 5, 1: 5, 2: 5}, 90, 255, "No_Data", LABELS, False),
        ({0: 5, 1: 5, 2: 5}, 0, None, "BG", AsLabels(0.3), False),
        ({0: 90, 1: 10}, 0, None, "Background", AsLabels(0.9), True),
        ({0: 30, 1: 40, 2: 30}, 0, None, None, AsLabels(0.3), True),
        ({0: 98, 1: 1, 2: 1}, 0, None, None, AsLabels(0.3), ASKS),
        ({0: 30, 1: 40, 2: 30}, 0, None, None, LABELS, False),
        ({0: 90, 1: 10}, 0, None, None, LABELS, ASKS),
        ({0: 10, 255: 90}, 0, None, None, LABELS, ASKS),
        ({0: 6, 1: 2, 2: 2}, 90, 255, None, LABELS, True),
        ({0: 30, 1: 40, 2: 30}, 0, 255, None, LABELS, True),
        ({0: 85, 1: 10, 2: 5}, 0, 255, None, LABELS, ASKS),
        ({0: 48, 1: 1, 2: 1}, 50, 255, None, LABELS, ASKS),
    ],
)
def test_the_table_for_labels_and_references(counts, fill, nodata, name, use, expected):
    raster = ValueCounts(Path(), counts, fill, nodata, {0: name} if name else {})
    assert zero_is_class(raster, use) == expected


@given(st.integers(0, 100), st.integers(0, 140), st.sampled_from([1, 5]))
def test_a_real_class_0_stays_a_class_in_any_crop(land_cover, row, column, value):
    crop = land_cover[row : row + 60, column : column + 60]
    assert as_map(np.where(crop == value, 0, crop)) is True


@given(st.floats(0.1, 1.4), st.floats(0.5, 0.9))
def test_the_collar_of_a_turned_scene_is_no_class(land_cover, angle, reach):
    down, across = np.indices(land_cover.shape) - np.array([80, 100])[:, None, None]
    turned = (across + 1j * down) * np.exp(1j * angle)
    inside = np.maximum(abs(turned.real), abs(turned.imag)) < 100 * reach
    assert as_map(land_cover * inside) is False
    assert as_map((land_cover - 1) * inside) in (True, ASKS)


def test_a_district_is_cut_out_but_a_quadrant_or_the_ground_between_objects_is_a_class(land_cover):
    down, across = np.indices(land_cover.shape)
    around = (across - 100) + 1j * (down - 80)
    assert as_map(land_cover * (abs(around) < 60 + 18 * np.sin(5 * np.angle(around)))) is False
    assert as_map(land_cover * (across > 8)) is False
    assert as_map(land_cover * ((down > 80) | (across > 100))) is True
    assert as_map(land_cover * ((down % 20 > 12) & (across % 20 > 12))) is True


@pytest.mark.parametrize("on", [1, 255])
def test_every_command_keeps_both_classes_of_a_mask(tmp_path, on):
    first, second = np.zeros((2, 40, 50), "u1")
    first[:36], second[:32] = on, on
    paths = write_raster(tmp_path / "first.tif", first), write_raster(tmp_path / "second.tif", second)
    assert quadrat_json("change", *paths, "--out", tmp_path / "c.tif")["changed_share"] == pytest.approx(0.1)
    assert quadrat_json("assess", paths[0], "--reference", paths[1])["overall_accuracy"] == pytest.approx(0.9)
    assert set(quadrat_json("sample", paths[0], "--out", tmp_path / "s.csv")["classes"]) == {"0", str(on)}


def test_a_map_with_both_a_collar_and_patches_of_0_is_asked_about(tmp_path, land_cover):
    framed = np.pad(np.pad(land_cover - 1, 1, constant_values=1), 20)
    path = write_raster(tmp_path / "map.tif", framed)
    command = ("change", path, path, "--out", tmp_path / "change.tif")
    outcome = quadrat(*command)
    assert outcome.status == 2 and "--zero-is-class or --zero-is-background" in outcome.err
    assert "value 0, taken for background" in quadrat(*command, "--zero-is-background").err


def test_background_names_a_class_unless_its_value_is_a_background_s(tmp_path):
    names = "class names = {Background, Oak, Background, Masked Pixels}"
    class_map = ClassMap(write_envi(tmp_path / "map.img", np.array([[[0, 1, 2, 3]]], "u1"), extra=names))
    assert [entry.value for entry in class_map.classes] == [1, 2]
    assert class_map.set_aside == {0: 1, 3: 1}


def test_a_map_s_0_that_is_called_unclassified_makes_no_class_of_the_reference_s(tmp_path, land_cover):
    mapped, truth = land_cover * (land_cover != 5), land_cover.copy()
    truth[::2] = 0
    paths = write_raster(tmp_path / "map.tif", mapped), write_raster(tmp_path / "truth.tif", truth)
    found = quadrat_json("assess", paths[0], "--reference", paths[1], "--unclassified", 0)
    assert found["pixels"] == np.count_nonzero(truth)


def test_the_background_of_a_sparse_reference_takes_no_class_from_the_map(tmp_path, land_cover):
    mapped, truth = land_cover - 1, np.zeros_like(land_cover)
    truth[::8, ::8] = mapped[::8, ::8].clip(1)
    paths = write_raster(tmp_path / "map.tif", mapped), write_raster(tmp_path / "truth.tif", truth)
    command = ("assess", paths[0], "--reference", paths[1])
    assert "truth.tif is 98% zeros" in quadrat(*command).err
    found = quadrat_json(*command, "--zero-is-background")
    assert found["overall_accuracy"] == pytest.approx(np.mean(mapped[::8, ::8] > 0))
