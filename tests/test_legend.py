import numpy as np
import pytest

from quadrat.legend import CLEARLY_DIFFERENT, MAX_CLASSES, RESERVED_COLOURS, colour_distances, free_colour


def colours_for(names, taken=()):
    colours = list(taken)
    for name in names:
        colours.append(free_colour(colours, name))
    return colours


@pytest.mark.parametrize(
    "names",
    [[""] * 25, ["Water", "Forest", "Urban", "Crops", "Grass", "Road", "Cloud", "Other", *"abcdefgh"]],
)
def test_default_colours_differ_clearly_from_each_other_and_from_the_overlays(names):
    colours = colours_for(names)
    assert colour_distances(colours, colours)[np.triu_indices(len(names), 1)].min() >= CLEARLY_DIFFERENT
    assert colour_distances(colours, RESERVED_COLOURS).min() >= CLEARLY_DIFFERENT


def test_a_new_class_keeps_away_from_a_colour_that_the_user_chose():
    almost_the_usual_blue = "#0570b0"
    assert colour_distances(*zip(colours_for(["Water"], [almost_the_usual_blue]))).item() >= CLEARLY_DIFFERENT


def test_the_largest_legend_repeats_no_colour():
    assert len(set(colours_for([""] * MAX_CLASSES))) == MAX_CLASSES
