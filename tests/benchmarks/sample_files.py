"""How often the 95% intervals of `assess` hold, for samples that are drawn to a file and read back.

    python tests/benchmarks/sample_files.py [--samples N]

Each scene is mapped from its pixels' own values, and cleaned up with a majority filter of 5 and a unit of 25
pixels. Samples of the default size are drawn from the first map and answered from the truth. Each is then
assessed against both maps, with the raster of its strata deleted. QUADRAT_TEST_DATA must be set.
"""

import argparse
import csv
import os
import tempfile
import warnings
from contextlib import chdir, closing
from pathlib import Path

import numpy as np

import quadrat
from quadrat.features.cleanup import Cleanup
from quadrat.io.class_map import ClassMap

# Each scene, and whether its classes are split into strata by how sure the map is.
SCENES = ("nc_landsat7", False), ("flood_spain_s1", True), ("isprs_potsdam", True)
OVERALL = "overall_accuracy", "kappa", "mean_iou", "average_accuracy"
OVERALL += "quantity_disagreement", "allocation_disagreement"
BY_CLASS = "users_accuracy", "producers_accuracy", "iou"
_LABELS, _RAREST = 300, 0.003


def maps_of(folder):
    """The truth, and the map before and after clean-up, all 0 wherever one of them is."""
    truth = ClassMap(next(folder.glob("strata.tif"), folder / "truth.tif")).overview(10_000)
    chosen = np.random.default_rng(0).random(truth.shape) < _LABELS / np.count_nonzero(truth)
    with closing(quadrat.open_scene(*sorted(folder.glob("lsat*.tif")) or [folder / "image.tif"])) as scene:
        codes = quadrat.train(scene, truth * chosen, context="off").predict(scene) * (truth > 0)
    return truth * (codes > 0), codes, Cleanup(5, 25).apply(codes)


def answer(path, truth):
    rows = list(csv.DictReader(path.read_text("utf-8-sig").splitlines()))
    with path.open("w", newline="") as file:
        writer = csv.DictWriter(file, rows[0])
        writer.writeheader()
        writer.writerows(row | {"class": truth[int(row["row"]), int(row["column"])]} for row in rows)


def coverage(bounds, true):
    """A figure that a sample leaves undefined is not shown, so it is not counted."""
    return np.mean([each[0] <= true <= each[1] for each in bounds if each] or [np.nan])


def study(name, by_confidence, samples):
    truth, *maps = maps_of(Path(os.environ["QUADRAT_TEST_DATA"], "data", name))
    maps = [np.ma.masked_equal(codes, 0) for codes in maps]
    found = [[], []]
    for seed in range(samples):
        strata = Path("strata.tif") if by_confidence else None
        drawn = quadrat.sample(maps[0], "sample.csv", strata=strata, seed=seed, zero_is_class=False)
        Path("strata.tif").unlink(missing_ok=True)
        answer(drawn.path, truth)
        for records, codes in zip(found, maps, strict=True):
            records.append(quadrat.assess(codes, drawn.path, zero_is_class=False).record())
    shares = np.bincount(truth.ravel())[1:] / np.count_nonzero(truth)
    names = [str(code) for code in np.flatnonzero(shares >= _RAREST) + 1]
    for title, records, codes in zip(("sampled", "cleaned"), found, maps, strict=True):
        true = quadrat.assess(codes, truth, zero_is_class=False).record()
        held = [coverage([each[f"{key}_interval"] for each in records], true[key]) for key in OVERALL]
        held += [
            min(
                coverage([each[f"{key}_interval"].get(name) for each in records], true[key][name])
                for name in names
                if true[key][name] is not None
            )
            for key in BY_CLASS
        ]
        mean = np.mean([each["overall_accuracy"] for each in records])
        figures = [f"{share:.1%}" for share in (true["overall_accuracy"], mean)]
        print(
            "| " + " | ".join([name, title, *figures, *(f"{share:.0%}" for share in held)]) + " |", flush=True
        )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--samples", type=int, default=200)
    samples = parser.parse_args().samples
    warnings.simplefilter("ignore")
    print("| " + " | ".join(["Scene", "Map", "True", "Mean estimate", *OVERALL, *BY_CLASS]) + " |")
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        for name, by_confidence in SCENES:
            study(name, by_confidence, samples)


if __name__ == "__main__":
    main()
