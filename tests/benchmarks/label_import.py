"""How long a million labels take to import from each kind of file, and the memory that a huge truth takes.

    python tests/benchmarks/label_import.py

Times are CPU seconds, and also multiples of NumPy's `loadtxt` on a million rows of three numbers.
"""

import sys
import tempfile
import time
import tracemalloc
from pathlib import Path

import numpy as np
import pyogrio.raw
import rasterio
import scipy.sparse.csgraph  # noqa: F401  (so that no case pays for the import)
import shapely
from affine import Affine
from rasterio.crs import CRS

from quadrat.io.exports.label_writer import write_labels
from quadrat.io.grid import Grid
from quadrat.legend import MapClass
from quadrat.scene.label_reading import read_labels

sys.path.append(str(Path(__file__).parents[1]))

from array_scene import ArrayScene

UTM = CRS.from_epsg(32633)
TRANSFORM = Affine(10, 0, 400_000, 0, -10, 5_800_000)


def timed(job):
    start = time.process_time()
    result = job()
    return time.process_time() - start, result


def fields(side):
    """Square fields of 50 pixels, in twelve classes."""
    cells = np.random.default_rng(0).integers(1, 13, (side // 50 + 1,) * 2, dtype=np.uint8)
    return cells.repeat(50, 0).repeat(50, 1)[:side, :side]


def write_raster(path, values, transform=TRANSFORM):
    profile = Grid(len(values), len(values), transform, UTM).profile
    with rasterio.open(path, "w", count=1, dtype="uint8", compress="deflate", tiled=True, **profile) as file:
        file.write(values, 1)


def main(folder):
    grid, truth = Grid(1000, 1000, TRANSFORM, UTM), fields(1000)
    scene = ArrayScene(np.random.default_rng(0).random((4, 1000, 1000), np.float32), grid)
    classes = [MapClass(code, f"crop {code}", "#808080") for code in range(1, 13)]
    write_raster(folder / "raster.tif", truth)
    write_raster(folder / "finer_raster.tif", fields(2000), TRANSFORM @ Affine.scale(0.5))
    write_labels(folder / "rois.txt", Grid(1000, 1000), classes, np.arange(10**6), truth.ravel())
    rows, columns = np.divmod(np.arange(10**6), 1000)
    table = np.column_stack([*grid.to_map(rows + 0.5, columns + 0.5), truth.ravel()])
    np.savetxt(folder / "points.csv", table, "%d", ",", header="x,y,class", comments="")
    x, y = grid.to_map(*np.mgrid[:1000:20, :1000:20].reshape(2, -1))
    polygons = shapely.to_wkb(shapely.box(x, y - 200, x + 200, y))
    codes = [truth[::20, ::20].ravel().astype(int)]
    pyogrio.raw.write(
        folder / "polygons.gpkg", polygons, codes, ["class"], geometry_type="Polygon", crs=str(UTM)
    )

    unit, _ = timed(lambda: np.loadtxt(folder / "points.csv", delimiter=",", skiprows=1))
    for name in ("raster.tif", "finer_raster.tif", "polygons.gpkg", "rois.txt", "points.csv"):
        seconds, labels = timed(lambda name=name: read_labels(folder / name, scene))
        print(f"{name:18} {len(labels.pixels):>10,} labels {seconds:5.2f} s {seconds / unit:5.1f} x loadtxt")

    write_raster(folder / "tile.tif", fields(10980))
    tracemalloc.start()
    seconds, labels = timed(lambda: read_labels(folder / "tile.tif", Grid(10980, 10980, TRANSFORM, UTM)))
    peak = tracemalloc.get_traced_memory()[1] / 2**20
    print(f"{'10980 x 10980':18} {len(labels.pixels):>10,} labels {seconds:5.2f} s, peak {peak:.0f} MB")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
