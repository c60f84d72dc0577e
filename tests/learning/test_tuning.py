import numpy as np
import pytest

from quadrat.learning.tuning import Options, choose
from quadrat.progress import no_progress

OPTIONS = Options.of("auto", False, False, None, None)


def polygons(seed=0):
    """Spectra that tell the class roughly, and context that only tells one polygon from another."""
    random, groups = np.random.default_rng(seed), np.repeat(np.arange(24), 10)
    codes = (groups % 2 + 1).astype(np.uint8)
    spectra = (codes[:, None] + 0.7 * random.normal(size=(240, 2))) / 1.2
    return [spectra, spectra, random.normal(size=(24, 20))[groups] / 20**0.5], codes, groups


@pytest.mark.parametrize("seed", range(3))
def test_pixels_of_one_polygon_do_not_vouch_for_its_context(seed):
    parts, codes, groups = polygons(seed)
    assert choose(parts, codes, np.arange(240), OPTIONS, None, no_progress).blend.context > 0.5
    assert choose(parts, codes, groups, OPTIONS, None, no_progress).blend.context < 0.5


def test_a_choice_stays_when_another_is_no_better():
    parts, codes, groups = polygons()
    options = Options.of("off", False, False, None, None)
    best = choose(parts, codes, groups, options, None, no_progress)
    for blend in options.blends:
        previous = best._replace(blend=blend)
        assert choose(parts, codes, groups, options, previous, no_progress) == previous


def test_one_polygon_a_class_leaves_the_usual_choice():
    parts, codes, _ = polygons()
    assert choose(parts, codes, codes, OPTIONS, None, no_progress) == OPTIONS.usual


def test_labels_along_a_noisy_boundary_do_not_lead_to_a_kernel_that_predicts_nothing():
    random = np.random.default_rng(0)
    spectra = np.repeat(random.normal(size=(50, 8)), 2, axis=0) + 0.7 * random.normal(size=(100, 8))
    codes, options = np.tile(np.uint8([1, 2]), 50), Options.of("off", True, False, None, None)
    for previous in (None, options.usual._replace(gamma=32.0)):
        assert choose([spectra / 3.5], codes, np.arange(100), options, previous, no_progress).gamma <= 2
