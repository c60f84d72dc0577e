"""How well clicks and boxes take buildings, through the same frames and picture as in the window.

    python tests/benchmarks/object_clicks.py [whu_buildings|drone_buildings] [--zoom 1] [--places 25]

At each of some seeded places, every building nearby is clicked at a random pixel of its inner half. Further
clicks go to the middle of the largest error. A box is the building's own, with each side off by up to 5%.
It needs QUADRAT_TEST_DATA and the weights. Times are those of the processor, from the click to its pixels.
"""

import argparse
import os
import time
import warnings
from collections import defaultdict
from pathlib import Path

import numpy as np
import rasterio
from scipy import ndimage

from quadrat.io.areas import metres_per_pixel
from quadrat.render.composite import Composite, presets
from quadrat.scene.opening import open_scene
from quadrat.scene.spec import SceneSpec
from quadrat.workflow.objects.clicking import ObjectFinder
from quadrat.workflow.objects.frames import frame_at, frame_side
from quadrat.workflow.session.regions import pixels_within

BUILDING = 2
VIEW_POINTS = 590
"""The map's height in a window of 1,366 x 768."""
NEARBY_METRES = 60


def images_of(name):
    """Pairs of an image and its truth."""
    folder = Path(os.environ["QUADRAT_TEST_DATA"], "data", name)
    if (folder / "image.tif").exists():
        return [(folder / "image.tif", folder / "truth.tif")]
    return [(path, folder / "truth" / path.name) for path in sorted((folder / "images").glob("*.tif"))]


class Site:
    def __init__(self, image, truth, zoom):
        self.scene = scene = open_scene(SceneSpec((image,)))
        self.extent = scene.grid.window
        self.finder = ObjectFinder(
            Composite.fit(scene, scene.typical.values, presets(scene)[0][1]).rgba, self.extent
        )
        self.side = frame_side(VIEW_POINTS / zoom, metres_per_pixel(scene.grid), self.extent)
        with rasterio.open(truth) as file:
            self.buildings = ndimage.label(file.read(1) == BUILDING)[0]

    def pixels_of(self, found):
        return pixels_within(self.scene, found.outline)

    def inner_pixel(self, pixels, random=None):
        """The (x, y) of the innermost of these pixels, or of a random one of their inner half."""
        rows, columns = np.divmod(pixels, self.extent.width)
        mask = np.zeros((np.ptp(rows) + 3, np.ptp(columns) + 3), bool)
        mask[rows - rows.min() + 1, columns - columns.min() + 1] = True
        depth = ndimage.distance_transform_edt(mask)
        inner = np.argwhere(depth >= depth.max() / (2 if random else 1))
        row, column = inner[random.integers(len(inner)) if random else 0]
        return column + columns.min() - 0.5, row + rows.min() - 0.5


def iou(first, second):
    both = len(np.intersect1d(first, second))
    return both / (len(first) + len(second) - both)


def try_building(site, true, box, random, figures):
    finder, click = site.finder, site.inner_pixel(true, random)
    finder.encoding(frame_at(click, site.side, site.extent))
    start = time.process_time()
    found = finder.at(click, site.side)
    pixels = site.pixels_of(found)
    figures["Seconds a click"].append(time.process_time() - start)
    figures["One click"].append(iou(pixels, true))
    readings = [found]
    while len(readings) < 3 and (other := finder.next_reading(readings[-1])):
        readings.append(other)
    figures["Its best reading"].append(max(iou(site.pixels_of(each), true) for each in readings))
    for name in ("Two clicks", "Three clicks"):
        missed, extra = np.setdiff1d(true, pixels), np.setdiff1d(pixels, true)
        # Nobody corrects an outline that looks right.
        if iou(pixels, true) < 0.85:
            adds = len(missed) > len(extra)
            found = finder.corrected(found, site.inner_pixel(missed if adds else extra), adds)
            pixels = site.pixels_of(found)
        figures[name].append(iou(pixels, true))
    corners = np.array([[box[1].start, box[0].start], [box[1].stop, box[0].stop]], float)
    corners += random.uniform(-0.05, 0.05, (2, 2)) * (corners[1] - corners[0])
    figures["A box"].append(iou(site.pixels_of(finder.within(*corners, site.side)), true))


def try_site(site, places, random, figures):
    boxes = ndimage.find_objects(site.buildings)
    corners = np.array([(box[0].start, box[1].start) for box in boxes])
    is_left = np.ones(len(boxes), bool)
    for place in random.permutation(len(boxes))[:places]:
        nearby = np.abs(corners - corners[place]).max(axis=1) < NEARBY_METRES / metres_per_pixel(
            site.scene.grid
        )
        for number in np.flatnonzero(nearby & is_left):
            rows, columns = np.nonzero(site.buildings[box := boxes[number]] == number + 1)
            true = (rows + box[0].start) * site.extent.width + columns + box[1].start
            try_building(site, true, box, random, figures)
        is_left &= ~nearby


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("name", nargs="?", default="whu_buildings")
    parser.add_argument("--zoom", type=float, default=1, help="screen points a pixel")
    parser.add_argument("--places", type=int, default=25, help="on each image")
    options = parser.parse_args()
    warnings.simplefilter("ignore")
    random, figures = np.random.default_rng(2), defaultdict(list)
    for image, truth in images_of(options.name):
        try_site(site := Site(image, truth, options.zoom), options.places, random, figures)
    print(f"{options.name}: {len(figures['One click'])} buildings, in frames of {site.side} pixels")
    print("| | Median | Mean | 10th percentile | 90th |\n| --- | --- | --- | --- | --- |")
    for name, values in figures.items():
        row = np.median(values), np.mean(values), *np.percentile(values, [10, 90])
        print(f"| {name} | " + " | ".join(f"{value:.3f}" for value in row) + " |")
