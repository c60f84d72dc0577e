"""How often the 95% intervals hold the true value, over simulated samples of a North Carolina map.

The map is classified from the example's polygons, and `strata.tif` stands for the truth.
"""

import argparse
import subprocess
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

import numpy as np

from quadrat.accuracy.confusion import ConfusionMatrix
from quadrat.accuracy.design import Allocation, Design, proposed_size
from quadrat.examples import NORTH_CAROLINA
from quadrat.io.areas import PixelAreas
from quadrat.io.class_map import ClassMap
from quadrat.io.exports.map_writer import MapTile, write_class_map
from quadrat.workflow.reporting.validation import draw_sample, estimate


def classified(labels, path, strata):
    """The scene's map in the truth's codes, wherever there is a truth."""
    arguments = ["classify", *NORTH_CAROLINA.images, "--labels", NORTH_CAROLINA.folder / labels]
    arguments += ["--field", "id", "--context", "off", "--out", path]
    command = [sys.executable, "-c", "from quadrat.cli.main import main; main()", *arguments]
    subprocess.run(command, check=True, capture_output=True)
    return ClassMap(path).overview(1000) * (strata.overview(1000) > 0)


def holds(interval, true):
    return interval is not None and abs(interval.estimate - true) <= interval.margin


def coverage(frozen, later, truth, design, samples):
    actual = ConfusionMatrix.of(frozen.overview(1000), truth)
    later_accuracy = ConfusionMatrix.of(later, truth).overall_accuracy
    areas = actual.counts.sum(axis=0) * PixelAreas(frozen.grid).uniform
    overall, by_class = defaultdict(list), defaultdict(lambda: defaultdict(list))
    for seed in range(samples):
        sample = draw_sample(frozen, Design(design.size, design.allocation, seed=seed))
        answers = {pixel: int(truth.flat[pixel]) for pixel in sample.pixels}
        found = estimate(sample, answers).estimates
        changed = estimate(sample, answers, later.ravel()[list(sample.pixels)]).estimates
        overall["overall accuracy"].append(holds(found.overall, actual.overall_accuracy))
        overall["of a later map"].append(holds(changed.overall, later_accuracy))
        for row, code in enumerate(actual.codes.tolist()):
            hits = by_class[NORTH_CAROLINA.class_names[code - 1], areas[row] / areas.sum()]
            # A class that is neither mapped nor met in the sample has no interval: a miss.
            low, high = found.area_ranges.get(code, (0, 0))
            hits["area"].append(holds(found.areas.get(code), areas[row]))
            hits["cautious range"].append(low <= areas[row] <= high)
            hits["producer's"].append(holds(found.producers.get(code), actual.producers[row]))
            if frozen.counts[code]:
                hits["user's"].append(holds(found.users[code], actual.users[row]))
    print(f"\n{design.allocation}, {design.size} pixels, true accuracy {actual.overall_accuracy:.1%}")
    print(rates(overall))
    for (name, share), hits in by_class.items():
        print(f"  {name:12} {share:5.1%} of the ground   {rates(hits)}")


def rates(hits):
    return "   ".join(f"{name} {np.mean(values):6.1%}" for name, values in hits.items())


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--samples", type=int, default=1000)
    parser.add_argument("--allocation", type=Allocation, choices=Allocation, default=Allocation.MINIMUM)
    options = parser.parse_args()
    strata = ClassMap(NORTH_CAROLINA.truth)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        codes = classified("landsat96_polygons.shp", folder / "first.tif", strata)
        later = classified("landsat96_points.shp", folder / "later.tif", strata)
        write_class_map(
            folder / "frozen.tif", strata.grid, strata.classes, [MapTile(strata.grid.window, codes)]
        )
        frozen = ClassMap(folder / "frozen.tif")
        design = Design(proposed_size(frozen.counts, allocation=options.allocation), options.allocation)
        coverage(frozen, later, strata.overview(1000), design, options.samples)


if __name__ == "__main__":
    main()
