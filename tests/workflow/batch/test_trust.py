"""Tiles whose maps equal the mosaic's, the ranking of scenes, and the spot check."""

import csv
from pathlib import Path

import msgspec
import numpy as np
import pytest
from scipy.stats import binom

import quadrat as api
from adjoining_tiles import CUTS, assert_equal_to_mosaic, read, write_tile, write_tiles
from command_line import quadrat_json
from quadrat.features.cleanup import Cleanup
from quadrat.project.model_file import load_model
from quadrat.scene.spec import SceneSpec
from quadrat.workflow.batch.adjoining import placements
from quadrat.workflow.batch.batch import SceneResult, ranked
from quadrat.workflow.batch.spot_check import SpotCheck, Verdict, next_questions, record_answer
from trained_models import CLASSES


@pytest.mark.parametrize(
    ("overlap", "options"),
    [(0, ()), (9, ("--majority", 5, "--minimum-pixels", 40)), (0, ("--pixel-size", 50, "--majority", 3))],
)
def test_the_maps_of_adjoining_tiles_equal_the_mosaics(model, cube, tmp_path, overlap, options):
    tiles = write_tiles(tmp_path / "tiles", cube, overlap)
    whole = "--out", tmp_path / "whole.tif", "--confidence", tmp_path / "whole.confidence.tif"
    quadrat_json("apply", model, *tiles, *whole, *options)
    quadrat_json("batch", model, tmp_path / "tiles", "--out", tmp_path / "maps", "--confidence", *options)
    assert_equal_to_mosaic(tmp_path / "maps", tmp_path / "whole.tif")
    assert_equal_to_mosaic(tmp_path / "maps", tmp_path / "whole.confidence.tif", ".confidence")


def test_a_changed_or_broken_neighbour_makes_a_map_stale_but_never_stops_it(model, cube, tmp_path):
    tiles, maps = write_tiles(tmp_path / "tiles", cube), tmp_path / "maps"
    write_tile(tmp_path / "tiles" / "far.tif", cube, 5000, 5000)
    assert len(api.batch(model, tmp_path / "tiles", maps).done) == len(CUTS) + 1
    joined = read(maps / tiles[0].name)
    assert api.batch(model, tiles[0], maps).skipped == [tiles[0].stem]
    api.batch(model, tmp_path / "tiles", tmp_path / "alone", separate=True)
    assert not np.array_equal(read(tmp_path / "alone" / tiles[0].name), joined)
    tiles[1].write_bytes(tiles[1].read_bytes()[:20_000])
    with pytest.warns(UserWarning, match=tiles[1].stem):
        again = api.batch(model, tmp_path / "tiles", maps)
    assert again.skipped == ["far"] and list(again.failed) == [tiles[1].stem]


def test_the_same_ground_at_two_times_makes_two_mosaics(model, cube, tmp_path):
    paths = [*write_tiles(tmp_path / "before", cube), *write_tiles(tmp_path / "after", cube)]
    found = placements([SceneSpec((path,)) for path in paths], load_model(model), Cleanup())
    assert all(
        {each.parent for each in own.paths} == {path.parent} for path, own in zip(paths, found, strict=True)
    )


def test_either_measure_brings_a_scene_to_the_top():
    figures = {"calm": (0.1, 0.0), "unsure": (0.5, 0.1), "strange": (0.05, 0.7), "fair": (0.2, 0.2)}
    results = [SceneResult(name, Path(), doubt=own[0], unfamiliar=own[1]) for name, own in figures.items()]
    order = [each.name for each in ranked([*results, SceneResult("broken", Path(), "no data")])]
    assert order == ["broken", "unsure", "strange", "fair", "calm"]


@pytest.mark.parametrize("asked", [5, 20, 60])
def test_the_interval_holds_the_truth_at_least_95_times_in_100(asked):
    low, high = np.transpose([SpotCheck(right, asked - right, 0, 0.8).bounds for right in range(asked + 1)])
    for share in np.linspace(0.01, 0.99, 50):
        assert binom.pmf(np.arange(asked + 1), asked, share)[(low <= share) & (share <= high)].sum() >= 0.95
    assert SpotCheck(asked, 0, 9, 0.8).bounds == (SpotCheck(asked, 9, 0, 0.8).bounds[0], 1)


def test_answers_judge_a_map_until_it_is_made_anew(model, scenes):
    first = api.batch(model, scenes, "maps")
    assert all(0 < scene.doubt < 1 for scene in first.scenes)
    maps, last = Path("maps").absolute(), first.ranked[-1]
    questions, codes = next_questions(maps, last, CLASSES, 20), read(maps / f"{last}.tif").ravel()
    assert [each.mapped for each in questions] == [CLASSES[codes[each.pixel] - 1].name for each in questions]
    for number, each in enumerate(questions[:15]):
        record_answer(maps, last, msgspec.structs.replace(each, given=each.mapped * (number < 5)), 0.8)
    assert next_questions(maps, last, CLASSES, 5) == questions[15:]
    api.batch(model, scenes, "maps")
    with (maps / "scenes.csv").open(encoding="utf-8-sig") as file:
        top = next(csv.DictReader(file))
    assert (top["scene"], top["agreed"], top["high"], top["verdict"]) == (last, "5", "0.616", Verdict.FAILS)
    assert not any(scene.check for scene in api.batch(model, scenes, "maps", majority=3).scenes)
