"""The model that Quadrat chooses by itself, from file to map, beside what an analyst would otherwise use.

    python tests/benchmarks/default_model.py FOLDER [aerial] [cube]

FOLDER keeps the scenes. `aerial` needs QUADRAT_TEST_DATA and the weights, and `cube` Orfeo ToolBox.
"""

import os
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing
from dataclasses import replace
from itertools import repeat
from pathlib import Path

import numpy as np
import pyogrio.raw
import rasterio
import shapely
from imagery import filter_bank
from scenes import AERIAL, CUBE
from speed import read_once, run, shortest, table

import quadrat
from quadrat.io.weights import WEIGHTS
from quadrat.threads import core_count

QUADRAT = sys.executable, "-m", "quadrat"
_FOREST_TILE, _FOREST_TILES = 1024, 4


def points(ground, image, count, path):
    """Of the scene's first 1,024 x 1,024 pixels."""
    corner = replace(ground, side=1024)
    pixels = np.random.default_rng(0).permutation(corner.side**2)
    pixels = pixels[corner.truth(pixels) > 0][:count]
    rows, columns = np.divmod(pixels, corner.side)
    with rasterio.open(image) as dataset:
        places, crs = dataset.transform * (columns + 0.5, rows + 0.5), dataset.crs.to_wkt()
    codes = corner.truth(pixels).astype(np.int32)
    shapes = shapely.to_wkb(shapely.points(*places))
    pyogrio.raw.write(path, shapes, [codes], ["class"], geometry_type="Point", crs=crs)
    return pixels, codes


def trained(image, labels, model):
    with closing(quadrat.open_scene(image)) as scene:
        (own := quadrat.train(scene, labels)).save(model)
    return ", ".join(own.features)


def applied(model, image, home):
    os.environ["QUADRAT_HOME"] = str(home)
    return run([*QUADRAT, "apply", model, read_once(image), "--out", home.with_suffix(".tif"), "--overwrite"])


def forest_features(image, number):
    with rasterio.open(image) as dataset:
        left = number * _FOREST_TILE
        return filter_bank(dataset.read(window=((0, _FOREST_TILE), (left, left + _FOREST_TILE))))


def forest_tile(trees, image, number):
    return trees.predict(forest_features(image, number)).size


def forest_rate(image, pixels, codes):
    """Pixels a second, with a process a core, no halo, no start-up and no output."""
    from sklearn.ensemble import RandomForestClassifier

    trees = RandomForestClassifier(100, random_state=0).fit(forest_features(image, 0)[pixels], codes)
    with ProcessPoolExecutor(core_count()) as pool:
        work = forest_tile, repeat(trees), repeat(image), range(_FOREST_TILES)
        seconds, count = shortest(lambda: sum(pool.map(*work)), 1)
    return count / seconds


def aerial(folder, scratch):
    image, rows = AERIAL.file(folder), []
    forest = forest_rate(image, *points(AERIAL, image, 160, scratch / "160.gpkg"))
    points(AERIAL, image, 200, scratch / "200.gpkg")
    for title, count in (("`apply`, nothing cached", 160), ("Again, after 40 more labels", 200)):
        families = trained(image, scratch / f"{count}.gpkg", scratch / f"{count}.qmodel")
        seconds, peak = applied(scratch / f"{count}.qmodel", image, scratch / "aerial")
        rate = AERIAL.side**2 / seconds
        rows.append((title, families, f"{seconds:.1f}", f"{rate / forest:.1f}", f"{peak / 1e6:.0f}"))
    title = f"RGB, {AERIAL.side:,} pixels a side. The forest maps {forest / 1e6:.2f} million a second"
    table(title, ("Case", "Features", "Seconds", "Times the forest", "Peak MB"), rows)


def cube(folder, scratch):
    ground = replace(CUBE, name="cube-1450", side=1450)
    image, labels, statistics = ground.file(folder), scratch / "cube.gpkg", scratch / "statistics.xml"
    points(ground, image, 500, labels)
    families = trained(image, labels, scratch / "cube.qmodel")
    own = min(applied(scratch / "cube.qmodel", image, scratch / "cube").seconds for _ in range(3))
    rows = [(f"Quadrat: {families}", f"{own:.1f}", "")]
    run(["otbcli_ComputeImagesStatistics", "-il", image, "-out.xml", statistics])
    for name, choice in (
        ("random forest", ["rf"]),
        ("RBF SVM", ["libsvm", "-classifier.libsvm.k", "rbf", "-classifier.libsvm.c", 100]),
    ):
        model = scratch / f"{choice[0]}.txt"
        inputs = "-io.il", image, "-io.vd", labels, "-io.imstat", statistics
        every_label = "-sample.vfn", "class", "-sample.vtr", 0, "-sample.bm", 0
        run(["otbcli_TrainImagesClassifier", *inputs, *every_label, "-io.out", model, "-classifier", *choice])
        files = "-in", image, "-imstat", statistics, "-model", model, "-out", scratch / "orfeo.tif", "uint8"
        seconds = run(["otbcli_ImageClassifier", *files]).seconds
        rows.append((f"Orfeo ToolBox: {name}", f"{seconds:.1f}", f"{seconds / own:.1f}"))
    table("A cube of 1,450 x 1,450 x 200", ("Tool", "Seconds", "Quadrat is ... times as fast"), rows)


if __name__ == "__main__":
    os.environ["QUADRAT_WEIGHTS"] = str(WEIGHTS.folder)
    Path(sys.argv[1]).mkdir(parents=True, exist_ok=True)
    for section in (aerial, cube):
        if section.__name__ in sys.argv[2:] or not sys.argv[2:]:
            with tempfile.TemporaryDirectory(dir=sys.argv[1]) as own_folder:
                os.environ["QUADRAT_HOME"] = str(Path(own_folder, "training"))
                section(Path(sys.argv[1]), Path(own_folder))
