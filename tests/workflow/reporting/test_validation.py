from collections import Counter
from types import SimpleNamespace

import msgspec
import numpy as np
import pytest
from affine import Affine
from rasterio.crs import CRS

from class_maps import all_codes, classes_named, displaced, saved_map
from quadrat.accuracy.allocation import allocate
from quadrat.accuracy.design import Design, draw
from quadrat.accuracy.sample import ValidationSample
from quadrat.examples import NORTH_CAROLINA
from quadrat.io.class_map import ClassMap
from quadrat.io.exports.label_writer import read_points, write_points
from quadrat.io.grid import Grid
from quadrat.messages import QuadratError
from quadrat.workflow.reporting.validation import draw_sample, enlarge_sample, estimate
from quadrat.workflow.reporting.validation_file import SampleOrigin, read_answers, write_sample

NAMES = NORTH_CAROLINA.class_names


@pytest.fixture(scope="module")
def ground(tmp_path_factory):
    strata = ClassMap(NORTH_CAROLINA.truth)
    truth = all_codes(strata)
    codes = displaced(truth, 2, 1)
    frozen = saved_map(tmp_path_factory.mktemp("frozen") / "map.tif", codes, NAMES, strata.grid)
    return SimpleNamespace(truth=truth, codes=codes, map=frozen, sample=draw_sample(frozen, Design(400)))


def true_answers(truth, pixels):
    return {pixel: int(truth.flat[pixel]) for pixel in pixels}


def remarks(accuracy):
    return " ".join(map(str, accuracy.remarks))


def test_the_sample_follows_its_design_and_survives_storage(ground):
    sample = ground.sample
    assert len(set(sample.pixels)) == 400
    assert Counter(sample.strata) == allocate(sample.frame, Design(400))
    assert ground.codes.ravel()[list(sample.pixels)].tolist() == list(sample.strata)
    assert msgspec.json.decode(msgspec.json.encode(sample), type=ValidationSample) == sample


def test_an_enlarged_sample_is_one_that_could_have_been_drawn_at_once(ground):
    larger = enlarge_sample(ground.sample, ground.map, 700)
    assert larger.pixels[:400] == ground.sample.pixels
    assert sorted(larger.pixels) == sorted(draw_sample(ground.map, Design(700)).pixels)
    assert enlarge_sample(larger, ground.map, 100) == larger


def test_only_the_frozen_map_can_enlarge_it(ground, tmp_path):
    for codes in (ground.truth, ground.codes[::-1]):
        with pytest.raises(QuadratError, match="not the map that the sample was drawn from"):
            enlarge_sample(ground.sample, saved_map(tmp_path / "map.tif", codes, NAMES, ground.map.grid), 500)


def test_a_partly_answered_sample(ground):
    pixels = ground.sample.pixels
    assert estimate(ground.sample, {}) is None
    assert estimate(ground.sample, {pixels[0]: 0}) is None
    partly = estimate(ground.sample, true_answers(ground.truth, pixels[:100]) | dict.fromkeys(pixels[:4], 0))
    fully = estimate(ground.sample, true_answers(ground.truth, pixels))
    assert (partly.matrix.total, partly.sampling.cant_tell) == (96, 4)
    assert "no answer yet: 300 of 400" in remarks(partly)
    assert "“can't tell”: 4 of 400" in remarks(partly)
    assert partly.estimates.overall.margin > 1.5 * fully.estimates.overall.margin
    assert not fully.remarks
    assert estimate(ground.sample, true_answers(ground.truth, pixels[:1])).estimates.overall.margin > 0.9


def test_pixels_that_a_later_map_leaves_out_are_not_its_errors(ground):
    answers = true_answers(ground.truth, ground.sample.pixels)
    later = np.array(list(answers.values()))
    later[:50] = 0
    accuracy = estimate(ground.sample, answers, later)
    assert (accuracy.estimates.overall.estimate, accuracy.matrix.unclassified) == (1, 50)
    assert "The map changed after the sample was seen" in remarks(accuracy)


def test_intervals_cover_the_truth_for_the_frozen_map_and_for_a_later_one(ground):
    frame, truth = ground.sample.frame, ground.truth.ravel()
    maps = [ground.codes.ravel(), displaced(ground.truth, -1, 3).ravel()]
    accuracies = [np.mean((codes == truth)[truth > 0]) for codes in maps]
    forest = np.count_nonzero(truth == 5) * 28.5**2 / 1e4
    wanted, pieces = Counter(ground.sample.strata), [(np.arange(truth.size), maps[0])]
    covered = []
    for seed in range(150):
        pixels, strata = draw(pieces, frame.sizes, wanted, seed)
        sample = ValidationSample(Design(400), frame, tuple(pixels), tuple(strata), (1,) * 400)
        found = [estimate(sample, true_answers(truth, pixels), codes[pixels]).estimates for codes in maps]
        intervals = [found[0].overall, found[1].overall, found[0].areas[5]]
        values = zip(intervals, [*accuracies, forest], strict=True)
        covered.append([interval.low <= true <= interval.high for interval, true in values])
    assert np.mean(covered, axis=0) == pytest.approx([0.95] * 3, abs=0.04)


def test_areas_in_degrees_follow_the_latitude(tmp_path):
    grid = Grid(10, 60, Affine(1, 0, 0, 0, -1, 60), CRS.from_epsg(4326))
    truth = np.repeat([1, 2], 300).reshape(60, 10)
    sample = draw_sample(
        saved_map(tmp_path / "map.tif", np.ones_like(truth), ["north", "south"], grid), Design(600)
    )
    found = estimate(sample, true_answers(truth, sample.pixels)).estimates
    assert found.overall.estimate == pytest.approx(1 - np.sin(np.pi / 6) / np.sin(np.pi / 3), abs=0.003)


@pytest.mark.parametrize("suffix", [".gpkg", ".csv"])
def test_the_field_file_is_blind_and_reads_back(ground, tmp_path, suffix):
    path, sample, grid = tmp_path / f"sample{suffix}", ground.sample, ground.map.grid
    classes = classes_named(["=1+1", "水体", "3", "NA", "1", "f", "g"])
    write_sample(path, sample, grid, classes, SampleOrigin("map.tif"))
    pixels, fields = read_points(path, grid)
    assert tuple(pixels) == sample.pixels
    assert set(fields) <= {"number", "class", "unsure", "drawn_from", "design", "row", "column"}
    assert len(set(fields["design"])) == len(sample) and len(set(map(len, fields["design"]))) == 1
    assert not any(fields["class"])
    with pytest.raises(QuadratError, match="holds no answers"):
        read_answers(path, sample, grid, classes)
    answers = dict(zip(sample.pixels[10:], [0, 1, 2, 3, 4, 5], strict=False))
    write_sample(path, sample, grid, classes, SampleOrigin("map.tif"), answers)
    assert read_answers(path, sample, grid, classes) == answers


def answers_from(ground, path, pixels, cells):
    write_points(path, ground.map.grid, np.array(pixels), {"Class": np.array(cells, object)})
    return read_answers(path, ground.sample, ground.map.grid, ground.map.classes)


def test_answers_as_people_type_them(ground, tmp_path):
    pixels = ground.sample.pixels[5::-1]
    found = answers_from(ground, tmp_path / "a.gpkg", pixels, [" Forest ", "6", "?", "Can’t tell", None, " "])
    assert found == dict(zip(pixels, [5, 6, 0, 0], strict=False))


def test_doubtful_answers_are_refused(ground, tmp_path):
    first = ground.sample.pixels[0]
    for pixels, cells, cause in (
        ([first], ["forrest"], "“forrest”, which the project lacks"),
        ([first + 1], ["forest"], "does not lie on a pixel of this validation sample"),
        ([first, first], ["forest", "water"], "repeats an earlier point"),
    ):
        with pytest.raises(QuadratError, match=cause):
            answers_from(ground, tmp_path / "a.gpkg", pixels, cells)
