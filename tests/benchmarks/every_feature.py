"""Each job through the command line and the API, beside the quickest other program that does it.

    python tests/benchmarks/every_feature.py FOLDER [SIDE...]

The scenes are North Carolina's six Landsat bands, mirrored out to each SIDE and compressed, as a download is.
The peers are Debian's `otb-bin` and `gdal-bin`. Commands are timed from start to exit.
"""

import subprocess
import sys
import tempfile
from contextlib import chdir, closing
from functools import partial
from pathlib import Path

import numpy as np
import pyogrio.raw
import rasterio
import shapely
from speed import run, shortest, table

import quadrat
from quadrat.examples import NORTH_CAROLINA

SIDES = 500, 7800
_LABELS, _ROUNDS = 300, 5
_CRS, _TRANSFORM = "EPSG:32617", rasterio.Affine(30, 0, 600_000, 0, -30, 4_000_000)
_ORFEO_TRAINING = (
    "otbcli_TrainImagesClassifier -io.il image.tif -io.vd labels.gpkg -sample.vfn class -sample.vtr 0 "
    "-sample.bm 0 -classifier rf -io.out forest.txt"
)
_ORFEO_MAP = "otbcli_ImageClassifier -in image.tif -model forest.txt -out orfeo.tif uint8"
_GDAL_CHANGE = "gdal_calc.py -A map.tif -B other.tif --calc A*8+B --co COMPRESS=DEFLATE --outfile c.tif"
_TO_MAP = "image.tif --out map.tif --overwrite"


def write_scene(side):
    """The image, its truth, and labels scattered all over it. Returns the truth."""
    with (
        closing(quadrat.open_scene(*NORTH_CAROLINA.images)) as scene,
        rasterio.open(NORTH_CAROLINA.truth) as own,
    ):
        # The part in which every band has data.
        known = np.s_[:, 60:380, 70:420]
        bands, truth = scene.read(scene.grid.window).values[known], own.read()[known]
    random, growth = np.random.default_rng(0), [(0, 0), *((0, side - size) for size in truth.shape[1:])]
    truth, bands = (np.pad(each.astype(np.uint16), growth, "symmetric") for each in (truth, bands))
    for band in bands:
        band[:] = band * 40 + random.integers(1, 41, band.shape, np.uint16)
    for name, values in (("image.tif", bands), ("truth.tif", truth.astype(np.uint8))):
        with rasterio.open(
            name, "w", "GTiff", side, side, len(values), _CRS, _TRANSFORM, values.dtype, 0,
            tiled=True, compress="deflate", predictor=2,
        ) as dataset:  # fmt: skip
            dataset.write(values)
    rows, columns = random.integers(side, size=(2, _LABELS))
    points = shapely.to_wkb(shapely.points(*_TRANSFORM * (columns + 0.5, rows + 0.5)))
    codes = truth[0, rows, columns].astype(np.int32)
    pyogrio.raw.write("labels.gpkg", points, [codes], ["class"], geometry_type="Point", crs=_CRS)
    return truth[0]


def jobs(truth):
    """In an order in which each finds its inputs: the job, its command, its call, and the peer's commands."""

    def on_scene(work):
        def call():
            with closing(quadrat.open_scene("image.tif")) as scene:
                work(scene)

        return call

    def written(model, name="api.tif", **options):
        return on_scene(lambda scene: quadrat.load_model(model).write_map(scene, name, **options))

    def rounds(scene):
        learner = quadrat.ActiveLearner(scene)
        for _ in range(_ROUNDS):
            places = learner.query()
            learner.teach(places, truth[*places.T].tolist())
        return learner.model

    yield "Describe", "info image.tif", on_scene(repr), ["gdalinfo -approx_stats image.tif"]
    for title, context in (("Train and map", "auto"), ("Train and map, context off", "off")):
        yield (
            title,
            f"classify {_TO_MAP} --labels labels.gpkg --context {context} --save-model {context}.qmodel",
            on_scene(lambda s, c=context: quadrat.train(s, "labels.gpkg", context=c).write_map(s, "api.tif")),
            [_ORFEO_TRAINING, _ORFEO_MAP],
        )
    yield "Map", f"apply auto.qmodel {_TO_MAP}", written("auto.qmodel"), [_ORFEO_MAP]
    yield (
        "Map, context off",
        "apply off.qmodel image.tif --out other.tif --overwrite",
        written("off.qmodel"),
        [_ORFEO_MAP],
    )
    yield (
        "Map, confidence and probabilities",
        f"apply auto.qmodel {_TO_MAP} --confidence sure.tif --probabilities each.tif",
        written("auto.qmodel", confidence="sure.tif", probabilities="each.tif"),
        [],
    )
    cleaning = [
        _ORFEO_MAP,
        "otbcli_ClassificationMapRegularization -io.in orfeo.tif -io.out majority.tif uint8 -ip.radius 1",
        "gdal_sieve.py -st 25 majority.tif sieved.tif",
    ]
    for title, suffix, more in (
        ("Map and clean up", "tif", []),
        ("Map, clean up and trace", "gpkg", ["gdal_polygonize.py -overwrite sieved.tif gdal.gpkg"]),
    ):
        yield (
            title,
            f"apply auto.qmodel image.tif --out clean.{suffix} --overwrite --majority 3 --minimum-pixels 25",
            written("auto.qmodel", f"api.{suffix}", majority=3, minimum_pixels=25),
            cleaning + more,
        )
    for title, name, orfeo in (
        ("Assess by points", "labels.gpkg", "vector -ref.vector.field class -ref.vector.in"),
        ("Assess by a raster", "truth.tif", "raster -ref.raster.in"),
    ):
        yield (
            title,
            f"assess map.tif --reference {name}",
            lambda name=name: quadrat.assess("map.tif", name),
            [f"otbcli_ComputeConfusionMatrix -in map.tif -out matrix.csv -ref {orfeo} {name}"],
        )
    yield (
        "Assess, with a report",
        "assess map.tif --reference labels.gpkg --report r.pdf --overwrite",
        None,
        [],
    )
    yield "Draw a sample", "sample map.tif --out sample.gpkg --overwrite", None, []
    yield "Draw a sample by strata", "sample map.tif --out s.gpkg --confidence sure.tif --overwrite", None, []
    yield (
        "Change",
        "change map.tif other.tif --out change.tif --overwrite",
        None,
        [f"{_GDAL_CHANGE} --overwrite"],
    )
    yield (
        f"{_ROUNDS} rounds of questions",
        f"simulate image.tif --truth truth.tif --budget {10 * _ROUNDS} --seeds 1",
        on_scene(rounds),
        [],
    )


def run_peer(command):
    subprocess.run(command.split(), check=True, capture_output=True)


def main(sides):
    for side in sides:
        with tempfile.TemporaryDirectory(dir=sys.argv[1]) as folder, chdir(folder):
            table(
                f"{side:,} pixels a side", ("Job", "Command", "Peak MB", "API", "Peer", "Times the peer"), []
            )
            repeats, peer_seconds = 3 if side < 2000 else 1, {}
            for title, command, call, peer in jobs(write_scene(side)):
                own = min(run([sys.executable, "-m", "quadrat", *command.split()]) for _ in range(repeats))
                for each in peer:
                    if each not in peer_seconds:
                        peer_seconds[each] = shortest(partial(run_peer, each), repeats)[0]
                other = sum(peer_seconds[each] for each in peer)
                figures = [f"{own.seconds:.2f}", f"{own.peak_bytes / 1e6:.0f}"]
                figures.append(f"{shortest(call, repeats)[0]:.2f}" if call else "")
                figures += [f"{other:.2f}", f"{other / own.seconds:.1f}"] if peer else ["", ""]
                print("| " + " | ".join([title, *figures]) + " |", flush=True)


if __name__ == "__main__":
    Path(sys.argv[1]).mkdir(parents=True, exist_ok=True)
    main([int(side) for side in sys.argv[2:]] or SIDES)
