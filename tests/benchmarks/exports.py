"""Time and memory of writing a map, apart from classifying it, beside the GDAL that rasterio ships.

    python tests/benchmarks/exports.py [SIDE...]

The map is North Carolina's land cover, tiled, with 2% of its pixels given a random class.
"""

import resource
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from itertools import islice
from pathlib import Path

import numpy as np
import rasterio
import rasterio.features

from quadrat.examples import NORTH_CAROLINA
from quadrat.features.cleanup import Cleanup
from quadrat.io.exports.map_writer import MapTile, write_class_map
from quadrat.io.grid import Grid
from quadrat.legend import MapClass

TILE = 512
PEER, TRACING_PEER = "GDAL alone", "GDAL's polygons"
CASES = {
    PEER: ("map.tif", None, Cleanup()),
    "GeoTIFF": ("map.tif", None, Cleanup()),
    "with confidence": ("map.tif", "confidence.tif", Cleanup()),
    "with clean-up": ("cleaned.tif", None, Cleanup(3, 25)),
    "ENVI": ("map.img", None, Cleanup()),
    "cleaned polygons": ("map.gpkg", None, Cleanup(3, 25)),
    TRACING_PEER: ("gdal.gpkg", None, Cleanup()),
}


def tiles(grid):
    with rasterio.open(NORTH_CAROLINA.folder / "strata.tif") as dataset:
        codes = np.tile(dataset.read(1, masked=True).filled(1).astype(np.uint8), (2, 2))[:TILE, :TILE]
    random = np.random.default_rng(0)
    codes = np.where(random.random(codes.shape) < 0.02, random.integers(1, 8, codes.shape, np.uint8), codes)
    confidence = random.integers(50, 101, codes.shape, np.uint8)
    for window in grid.window.tiles(TILE, TILE):
        cut = np.s_[: window.height, : window.width]
        yield MapTile(window, codes[cut], confidence[cut])


def write_with_gdal(path, grid):
    options = {"compress": "DEFLATE", "level": 3, "resampling": "MODE", "num_threads": "ALL_CPUS"}
    with rasterio.open(
        path, "w", "COG", count=1, dtype="uint8", nodata=0, **grid.profile, **options
    ) as dataset:
        for window, codes, _ in tiles(grid):
            dataset.write(codes, 1, window=tuple((part.start, part.stop) for part in window.slices))


def trace_with_gdal(path, cleaned):
    """From the map that is already cleaned. The polygons are written in batches, as Quadrat's are."""
    import pyogrio.raw
    import shapely

    with rasterio.open(cleaned) as dataset:
        shapes = rasterio.features.shapes(rasterio.band(dataset, 1))
        while batch := list(islice(shapes, 10_000)):
            wkb = shapely.to_wkb([shapely.geometry.shape(shape) for shape, _ in batch])
            codes, crs = np.array([code for _, code in batch], int), dataset.crs.to_wkt()
            pyogrio.raw.write(
                path, wkb, [codes], ["code"], geometry_type="Polygon", crs=crs, append=path.exists()
            )


def measure(case, side, folder):
    """Returns clock seconds, processor seconds and megabytes."""
    name, confidence, cleanup = CASES[case]
    grid = Grid(side, side, rasterio.Affine(10, 0, 5e5, 0, -10, 4e6), rasterio.CRS.from_epsg(32617))
    classes = [MapClass(code, f"Class {code}", "#336699") for code in range(1, 8)]
    path, confidence_path = Path(folder, name), confidence and Path(folder, confidence)
    clock, processor = time.perf_counter(), time.process_time()
    if case == PEER:
        write_with_gdal(path, grid)
    elif case == TRACING_PEER:
        trace_with_gdal(path, Path(folder, "cleaned.tif"))
    else:
        write_class_map(path, grid, classes, tiles(grid), confidence_path=confidence_path, cleanup=cleanup)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
    return time.perf_counter() - clock, time.process_time() - processor, peak


if __name__ == "__main__":
    for side in map(int, sys.argv[1:] or (2000, 10980)):
        with tempfile.TemporaryDirectory() as shared_folder:
            results = {}
            for case in CASES:
                # A process each, so that each has its own peak.
                with ProcessPoolExecutor(1) as pool:
                    result = results[case] = pool.submit(measure, case, side, shared_folder).result()
                clock, processor, peak = result
                ratio = processor / results[PEER][1]
                print(
                    f"{side:6} {case:20}{clock:7.2f} s{processor:7.2f} s CPU{ratio:7.2f} x GDAL{peak:6.0f} MB"
                )
