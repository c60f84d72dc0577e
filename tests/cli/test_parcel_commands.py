"""`--parcels` in the commands."""

import csv

import pytest

import parcel_data as made
from command_line import quadrat, quadrat_json


@pytest.fixture(scope="module")
def farm(tmp_path_factory):
    return made.farm(tmp_path_factory.mktemp("farm"))


def test_declarations_are_checked_and_the_model_serves_again(farm, tmp_path):
    image, parcels, true = farm
    out, raster, listed, model = (tmp_path / name for name in ("a.gpkg", "a.tif", "list.csv", "m.qmodel"))
    outputs = "--out", out, "--raster", raster, "--differing", listed, "--save-model", model
    said = quadrat_json("classify", image, "--parcels", parcels, "--field", "crop", *outputs)["parcels"]
    assert said["status"]["clouded"] == 1 and said["cross_validation"]["by_area"]["accuracy"] > 0.9
    with listed.open(encoding="utf-8-sig") as file:
        assert next(csv.DictReader(file))["block"] == f"F-{made.FALSELY_DECLARED}"
    again = quadrat(
        "apply", model, image, "--parcels", parcels, "--declared", "crop", "--out", tmp_path / "b.shp"
    )
    assert again.status == 0 and f"F-{made.FALSELY_DECLARED}" in again.out
    assert made.read_layer(tmp_path / "b.shp")[0]["class"][0] == true[0]
    assessed = quadrat("assess", raster, "--parcels", parcels, "--reference", parcels, "--field", "truth")
    assert "by count" in assessed.out and "by area" in assessed.out
    assert quadrat_json("sample", raster, "--parcels", parcels, "--out", tmp_path / "s.csv")["size"] == 63


def test_a_simulation_asks_about_parcels(farm):
    plan = "--budget", 20, "--seeds", 1
    curve = quadrat_json("simulate", farm[0], "--parcels", farm[1], "--field", "truth", *plan)["strategies"][
        "ba-al"
    ]
    assert curve[-1]["training_size"] == 20 and curve[-1]["overall_accuracy"] > 0.9


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ((), "No labels"),
        (("--declared", "crop"), "--parcels"),
        (("--parcels", "PARCELS"), "--field"),
        (("--parcels", "PARCELS", "--declared", "crop", "--majority", 3), "nothing to clean up"),
    ],
)
def test_options_that_do_not_go_together_are_refused(farm, tmp_path, options, words):
    options = [farm[1] if each == "PARCELS" else each for each in options]
    outcome = quadrat("classify", farm[0], "--out", tmp_path / "a.gpkg", *options)
    assert outcome.status and words in " ".join(outcome.err.split()) and not list(tmp_path.iterdir())
