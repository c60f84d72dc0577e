import csv

import numpy as np
import pytest

from class_maps import all_codes, displaced, saved_map
from command_line import quadrat, quadrat_json
from projects import read
from quadrat.examples import NORTH_CAROLINA
from quadrat.io.class_map import ClassMap
from quadrat.io.exports.label_writer import write_points

NAMES = NORTH_CAROLINA.class_names


@pytest.fixture
def truth(tmp_path, monkeypatch):
    """With an imperfect `map.tif` of it in the working folder."""
    monkeypatch.chdir(tmp_path)
    strata = ClassMap(NORTH_CAROLINA.truth)
    saved_map(tmp_path / "map.tif", displaced(all_codes(strata), 2, 1), NAMES, strata.grid)
    return all_codes(strata)


def answer(path, truth):
    rows = list(csv.DictReader(path.read_text("utf-8-sig").splitlines()))
    assert not any(row["class"] for row in rows)
    with path.open("w", newline="") as file:
        writer = csv.DictWriter(file, rows[0])
        writer.writeheader()
        writer.writerows(
            row | {"class": NAMES[truth[int(row["row"]), int(row["column"])] - 1]} for row in rows
        )


def test_a_sample_is_drawn_answered_and_assessed_with_either_strata(truth, tmp_path):
    true, sizes = np.mean((read("map.tif") == truth)[truth > 0]), []
    for name, more in (("plain.csv", ()), ("split.csv", ("--strata", "strata.tif"))):
        drawn = quadrat_json("sample", "map.tif", "--out", name, "--margin", 3, *more)
        assert min(drawn["classes"].values()) == 30
        answer(tmp_path / name, truth)
        found = quadrat_json("assess", "map.tif", "--reference", name, "--stratified")
        assert found["pixels"] == drawn["size"]
        assert found["overall_accuracy_interval"][0] < true < found["overall_accuracy_interval"][1]
        assert found["area_ha"]["forest"]["mapped_pixels"] == np.count_nonzero(read("map.tif") == 5)
        sizes.append(drawn["size"])
    assert sizes[1] < 0.9 * sizes[0]

    (tmp_path / "strata.tif").rename(tmp_path / "moved.tif")
    assert (
        "Give that file with --strata"
        in quadrat("assess", "map.tif", "--reference", name, "--stratified").err
    )
    assert quadrat_json("assess", "map.tif", "--reference", name, "--strata", "moved.tif") == found


def test_stehman_2014_from_files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    mapped, reference = (
        np.array([" ABCD".index(letter) for letter in letters])
        for letters in (
            "AAAAAAABBBABBBBBBBBBBBCCCCCCBBDDDDDDDDDD",
            "AAAAACBABCABBBBBAABBCCCCCDDBBADDDDDDDCCB",
        )
    )
    strata = np.repeat([1, 2, 3, 4], [40_000, 30_000, 20_000, 10_000])
    pixels, codes = np.repeat([0, 40_000, 70_000, 90_000], 10) + 7 * np.arange(40), strata.copy()
    codes[pixels] = mapped
    grid = saved_map(tmp_path / "map.tif", codes.reshape(250, 400), "ABCD").grid
    saved_map(tmp_path / "strata.tif", strata.reshape(250, 400), "wxyz")
    write_points(tmp_path / "sample.csv", grid, pixels, {"class": reference})
    found = quadrat_json("assess", "map.tif", "--reference", "sample.csv", "--strata", "strata.tif")
    assert (found["overall_accuracy"], found["overall_accuracy_ci"] / 1.96) == pytest.approx(
        (0.63, 0.0846), abs=1e-4
    )
    assert found["producers_accuracy"]["B"] == pytest.approx(0.7941, abs=1e-4)


@pytest.mark.parametrize(
    ("more", "cause"),
    [
        (["--out", "a.txt"], ".gpkg or .csv"),
        (["--out", "a.csv", "--size", 0], "from 1 to"),
        (["--out", "a.csv", "--strata", "map.tif"], "would damage the input"),
        (
            ["--out", "a.csv", "--confidence", NORTH_CAROLINA.folder.parent / "indian_pines/truth.tif"],
            "on the map's grid",
        ),
    ],
)
def test_a_refused_sample_writes_nothing(truth, tmp_path, more, cause):
    before = set(tmp_path.iterdir())
    assert cause in quadrat("sample", "map.tif", *more).err
    assert set(tmp_path.iterdir()) == before


def test_a_reference_in_the_training_fields_is_called_so(pines, carolina):
    near = quadrat_json(
        "assess",
        pines / "truth.tif",
        "--pair",
        "Woods=14",
        "--reference",
        pines / "test_rois.txt",
        "--exclude",
        pines / "train_rois.txt",
    )
    assert near["shared_fields"] > 0.5
    assert "lie in a field that holds training labels" in near["notes"][0]
    points, polygons = (carolina / f"landsat96_{kind}.shp" for kind in ("points", "polygons"))
    far = quadrat_json(
        "assess", NORTH_CAROLINA.truth, "--reference", points, "--field", "id", "--exclude", polygons
    )
    assert far["shared_fields"] < 0.1


def test_classify_writes_probabilities_and_obeys_a_threshold_and_a_floor(carolina, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    arguments = [
        "classify",
        *NORTH_CAROLINA.images,
        "--labels",
        carolina / "landsat96_points.shp",
        "--field",
        "label",
    ]
    arguments += ["--context", "off", "--c", 10, "--gamma", 0.5, "--out", "m.tif"]
    assert "as in water=70" in quadrat(*arguments, "--threshold", "water").err
    more = [
        "--probabilities",
        "p.tif",
        "--confidence",
        "c.tif",
        "--threshold",
        "Water=60%",
        "--min-confidence",
        55,
    ]
    codes = quadrat_json(*arguments, *more)["codes"]
    water, confidence = read("p.tif")[sorted(codes.values()).index(codes["water"])], read("c.tif")
    assert np.array_equal(read("m.tif") == codes["water"], (water >= 60) & (confidence >= 55))
    assert np.array_equal(read("m.tif") > 0, confidence >= 55)


def test_labels_of_one_class_are_refused(truth, tmp_path):
    write_points(
        tmp_path / "water.csv",
        ClassMap(NORTH_CAROLINA.truth).grid,
        [100_000, 100_005],
        {"class": ["water"] * 2},
    )
    outcome = quadrat(
        "classify", *NORTH_CAROLINA.images, "--labels", "water.csv", "--context", "off", "--out", "a.tif"
    )
    assert "labels only “water”" in outcome.err
