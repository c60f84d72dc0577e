import numpy as np
import pytest

from quadrat.labels import Labels
from quadrat.learning.selection import choose
from quadrat.learning.settings import LoopSettings
from quadrat.learning.sites import sites_of_regions
from quadrat.progress import no_progress

MIXES = [{"own": 1 - share, "around": share} for share in (0, 0.3, 0.7, 0.9)]


def chosen(parts, codes, groups=None, mixes=MIXES, **settings):
    """With `groups`, the map lies far from the labels. Without, it lies among them."""
    rows = np.arange(len(codes))
    sites = sites_of_regions(rows)._replace(near_share=1, near_rows=rows)
    return choose(
        lambda name, some: parts[name][some],
        Labels.of(rows, codes),
        sites if groups is None else sites_of_regions(groups),
        mixes,
        LoopSettings(**settings),
        no_progress,
    )


def polygons(seed=0):
    """Spectra that tell the class roughly, and surroundings that only tell one polygon from another."""
    random, groups = np.random.default_rng(seed), np.tile(np.arange(24), 8)
    codes = groups % 2 + 1
    own = (codes[:, None] + 0.7 * random.normal(size=(len(codes), 2))) / 1.2
    return {"own": own, "around": random.normal(size=(24, 20))[groups] / 20**0.5}, codes, groups


@pytest.mark.parametrize("seed", range(2))
def test_surroundings_that_only_tell_polygons_apart_count_only_among_the_labels(seed):
    parts, codes, groups = polygons(seed)
    assert chosen(parts, codes).weights["around"] > 0.5
    assert chosen(parts, codes, groups).weights.get("around", 0) < 0.3


def test_one_more_label_moves_the_choice_little():
    parts, codes, _ = polygons()
    choices = [chosen(parts, codes[:count]) for count in range(40, 60)]
    assert np.abs(np.diff([each.weights["around"] for each in choices])).max() < 0.15
    assert np.abs(np.diff(np.log([(each.gamma, each.c) for each in choices]), axis=0)).max() < 0.5


def test_one_polygon_a_class_leaves_the_choice_as_it_was_with_no_label():
    parts, codes, _ = polygons()
    assert chosen(parts, codes, codes) == chosen(parts, codes[:0], codes[:0])


def test_overlapping_classes_get_a_softer_margin_and_a_fine_pattern_a_narrower_kernel():
    places = np.random.default_rng(0).normal(size=(200, 2)) / 2**0.5
    blurred = places[:, 0] + np.random.default_rng(1).normal(size=200)
    clean, noisy, striped = (
        chosen({"own": places}, 1 + is_second, mixes=[{"own": 1}])
        for is_second in (places[:, 0] > 0, blurred > 0, np.sin(8 * places[:, 0]) > 0)
    )
    assert noisy.c < clean.c / 3 and striped.gamma > 4 * noisy.gamma


def test_of_two_alternative_families_one_is_taken_whole_and_fixed_parameters_stay():
    parts, codes, _ = polygons()
    choice = chosen(parts, codes, mixes=[{"own": 1}, {"around": 1}], c=7, gamma=0.3)
    assert choice == ({"around": 1}, 0.3, 7)
