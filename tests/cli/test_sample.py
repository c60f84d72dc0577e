import csv
import shutil
from dataclasses import replace
from itertools import product
from pathlib import Path

import numpy as np
import pytest

from class_maps import all_codes, displaced, saved_map
from command_line import quadrat, quadrat_json
from projects import read
from quadrat.accuracy.design import Design
from quadrat.examples import NORTH_CAROLINA
from quadrat.features.cleanup import Cleanup
from quadrat.io.class_map import ClassMap
from quadrat.io.exports.label_writer import write_points
from quadrat.tiles import Window
from quadrat.workflow.reporting.validation import draw_sample
from quadrat.workflow.reporting.validation_file import SampleOrigin, write_sample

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


def assessed(*more, class_map="map.tif", sample="sample.csv"):
    return quadrat_json("assess", class_map, "--reference", sample, *more)


def figures(found):
    return [found["overall_accuracy"], *found["overall_accuracy_interval"], found["mean_iou"]]


def rewrite(path, change, **dialect):
    rows = change(list(csv.DictReader(path.read_text("utf-8-sig").splitlines())))
    with path.open("w", newline="") as file:
        writer = csv.DictWriter(file, rows[0], **dialect)
        writer.writeheader()
        writer.writerows(rows)


@pytest.fixture
def sample(truth, tmp_path):
    """Answered, and drawn from strata by confidence."""
    quadrat_json("sample", "map.tif", "--out", "sample.csv", "--size", 400, "--strata", "strata.tif")
    answer(tmp_path / "sample.csv", truth)
    return tmp_path / "sample.csv"


def test_a_sample_is_weighed_by_its_own_design_whatever_became_of_its_strata(sample, truth):
    found, true = assessed(), np.mean((read("map.tif") == truth)[truth > 0])
    assert found["kind"] == "design-based" and found == assessed("--strata", "strata.tif")
    assert found["overall_accuracy_interval"][0] < true < found["overall_accuracy_interval"][1]
    assert (found["design"]["drawn_from"], found["design"]["same_map"]) == ("map.tif", True)
    assert sum(each["pixels"] for each in found["design"]["strata"]) == np.count_nonzero(truth)
    saved_map(Path("strata.tif"), truth, NAMES, ClassMap(Path("map.tif")).grid)
    assert assessed() == found
    overruled = assessed("--strata", "strata.tif")
    assert figures(overruled) == figures(found) and "own record" in overruled["notes"][-1]
    plain = assessed("--no-stratified")
    assert plain["overall_accuracy"] < true - 0.1 and "not weighted" in plain["notes"][-1]


def test_every_estimate_in_the_json_has_its_interval(sample):
    found = assessed()
    for key in ("overall_accuracy", "average_accuracy", "mean_iou", "kappa", "quantity_disagreement"):
        assert found[f"{key}_interval"][0] <= found[key] < found[f"{key}_interval"][1]
    for key, name in product(("users_accuracy", "producers_accuracy", "iou", "f1"), NAMES):
        assert found[f"{key}_interval"][name][0] <= found[key][name] <= found[f"{key}_interval"][name][1]


def test_a_cleaned_map_is_estimated_through_the_strata_that_were_sampled(truth, tmp_path):
    grid = ClassMap(Path("map.tif")).grid
    noise = np.random.default_rng(0).integers(1, 8, truth.shape, np.uint8)
    speckled = np.where((np.random.default_rng(1).random(truth.shape) < 0.2) & (truth > 0), noise, truth)
    cleaned = Cleanup(5).apply(speckled)
    saved_map(tmp_path / "map.tif", speckled, NAMES, grid)
    saved_map(tmp_path / "cleaned.tif", cleaned, NAMES, grid)
    true, held = np.mean((cleaned == truth)[truth > 0]), []
    for seed in range(6):
        quadrat_json("sample", "map.tif", "--out", "sample.csv", "--seed", seed, "--overwrite")
        answer(tmp_path / "sample.csv", truth)
        found = assessed(class_map="cleaned.tif")
        held.append(found["overall_accuracy_interval"][0] < true < found["overall_accuracy_interval"][1])
        assert not found["design"]["same_map"] and "differs from the one" in found["notes"][0]
    assert sum(held) >= 5 and found["title"] == "Estimate from a probability sample"


def test_a_map_of_other_ground_than_was_sampled_says_so(sample, tmp_path):
    sampled = ClassMap(Path("map.tif"))
    codes, part = all_codes(sampled), Window(0, 0, 200, sampled.grid.width)
    saved_map(tmp_path / "part.tif", codes[part.slices], NAMES, sampled.grid.cropped(part))
    found = assessed(class_map="part.tif")
    assert "beyond this map" in " ".join(found["notes"]) and "sampled area only" not in found["title"]
    wider = replace(sampled.grid, height=2 * sampled.grid.height)
    saved_map(tmp_path / "wider.tif", np.vstack([codes, codes]), NAMES, wider)
    assert "sampled area only" in assessed(class_map="wider.tif")["title"]


def test_the_design_survives_a_spreadsheet_and_two_field_teams(sample, tmp_path):
    found = assessed()
    for name, first in (("north.csv", 0), ("south.csv", 1)):
        shutil.copy(sample, name)
        rewrite(
            tmp_path / name,
            lambda rows, first=first: [
                row | {"class": row["class"] * (place % 2 == first)} for place, row in enumerate(rows)
            ],
        )
    assert figures(assessed("--reference", "south.csv", sample="north.csv")) == figures(found)
    assert "unfinished" in assessed(sample="north.csv")["title"]

    def as_saved(rows):
        rows[0]["class"] = str(NAMES.index(rows[0]["class"]) + 1)
        rows.append(rows[1] | {"design": "", "class": "water"})
        return [{key.upper(): cell.lower() for key, cell in row.items()} for row in rows[::-1]]

    rewrite(sample, as_saved, delimiter=";")
    assert figures(assessed()) == figures(found)
    assert "added to the sample" in " ".join(assessed()["notes"])


def test_deleting_rows_is_like_leaving_them_unanswered(sample):
    codes = read("map.tif")
    rewrite(sample, lambda rows: [row for row in rows if codes[int(row["row"]), int(row["column"])] != 1])
    found = assessed()
    assert "unfinished" in found["title"] and "Strata with no answer cover" in " ".join(found["notes"])
    assert np.diff(found["overall_accuracy_interval"]) > np.mean(codes[codes > 0] == 1)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda rows: [rows[0] | {"design": rows[0]["design"][:80]}, *rows[1:]], "changed or cut short"),
        (lambda rows: [*rows, rows[0] | {"class": "marsh"}], "twice, with different classes"),
        (lambda rows: [row | {"class": ""} for row in rows], "holds no answers"),
    ],
)
def test_a_damaged_sample_is_refused(sample, change, cause):
    rewrite(sample, change)
    assert cause in quadrat("assess", "map.tif", "--reference", sample).err


def test_a_sample_is_not_weighed_with_other_points(sample, truth, tmp_path):
    quadrat_json("sample", "map.tif", "--out", "other.csv", "--seed", 5)
    answer(tmp_path / "other.csv", truth)
    for other, cause in (("other.csv", "different samples"), (NORTH_CAROLINA.truth, "other labels")):
        assert cause in quadrat("assess", "map.tif", "--reference", sample, "--reference", other).err


def test_ground_that_a_map_leaves_out_counts_against_it_even_if_no_answer_names_it(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    codes = np.repeat([1, 2], 50).reshape(10, 10)
    frozen = saved_map(Path("frozen.tif"), codes, ["water", "land"])
    saved_map(Path("map.tif"), codes == 1, ["water"])
    drawn, (water, land) = draw_sample(frozen, Design(20)), frozen.classes
    classes, answers = [water, replace(land, left_out=True)], dict.fromkeys(drawn.pixels, 1)
    write_sample(Path("sample.csv"), drawn, frozen.grid, classes, SampleOrigin("map.tif"), answers)
    found = assessed()
    assert found["design"]["same_map"] and found["producers_accuracy"]["water"] == pytest.approx(0.5)


def test_a_sample_of_version_0_2_is_assessed_through_the_strata_that_it_names(sample, tmp_path):
    found = assessed()
    new = ("design", "drawn_from")
    rewrite(sample, lambda rows: [{key: row[key] for key in row if key not in new} for row in rows])
    assert figures(assessed("--stratified")) == figures(assessed()) == pytest.approx(figures(found))
    (tmp_path / "strata.tif").rename(tmp_path / "moved.tif")
    assert "with --strata" in quadrat("assess", "map.tif", "--reference", sample, "--stratified").err
    assert "Add --stratified" in assessed()["notes"][-1]
    assert figures(assessed("--strata", "moved.tif")) == pytest.approx(figures(found))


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
