"""How well `quadrat objects` finds footprints on a map, with its defaults and without them.

    python tests/benchmarks/footprints.py MAP TRUTH FOOTPRINTS

Buildings have the value 2 in both rasters, as in `whu_buildings` and `drone_buildings`.
"""

import sys
import tempfile
from pathlib import Path

import numpy as np
import rasterio
import shapely
from rasterio.features import rasterize

import quadrat

TRIALS = {
    "every patch": {"min_area": 0, "outline": "pixels"},
    "--no-split": {"split": False},
    "defaults": {},
    "--outline square": {"outline": "square"},
    "--split": {"split": True},
    "--min-area 20": {"min_area": 20},
}


def main(map_path, truth_path, footprints):
    with rasterio.open(truth_path) as dataset:
        truth = dataset.read(1) == 2
    with tempfile.TemporaryDirectory() as folder:
        for title, options in TRIALS.items():
            found = quadrat.objects(map_path, 2, layer := Path(folder) / "objects.gpkg", **options)
            scores = quadrat.assess_objects(layer, footprints).objects
            drawn = rasterize(found.shapes, truth.shape, dtype="uint8") > 0
            iou = np.count_nonzero(drawn & truth) / np.count_nonzero(drawn | truth)
            corners = np.median(shapely.get_num_coordinates(found.shapes) - 1)
            print(
                f"{title:18} {found.count:6,} of {scores.reference:,} ({scores.count_error:+.1%})  "
                f"F1 {100 * scores.f1:.1f}  IoU {100 * iou:.1f}  median corners {corners:.0f}"
            )


if __name__ == "__main__":
    main(*sys.argv[1:])
