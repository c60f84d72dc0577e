"""The quickest jobs beside their peers, on a scene of `every_feature.py`: the large one by default.

    python tests/benchmarks/quick_jobs.py FOLDER [SIDE]

These take about a second, so one run of each is too noisy: each figure is the least of five, taken in turn
with the peer's. The scene and its two maps are kept in FOLDER for the next run.
"""

import os
import subprocess
import sys
import time
from contextlib import chdir
from pathlib import Path

import numpy as np
from every_feature import SIDES, jobs, write_scene
from speed import compile_quadrat, table

_JOBS = "Describe", "Assess by points", "Assess by a raster", "Change"
_JOBS_OF_SMALL_SCENES = "Train and map", "Map"
_SMALL_SIDE = 1000
_QUADRAT = [sys.executable, "-m", "quadrat"]
_MAPS = {"other.tif": "", "map.tif": "--classifier logistic --majority 3"}
_REPEATS = 5


def timed(*commands):
    """Seconds from the first start to the last exit, and seconds of processor time."""
    # gdalinfo would find the statistics of its last run there.
    Path("image.tif.aux.xml").unlink(missing_ok=True)
    start, before = time.perf_counter(), sum(os.times()[2:4])
    for command in commands:
        subprocess.run(command, check=True, capture_output=True)
    return time.perf_counter() - start, sum(os.times()[2:4]) - before


def rows(side):
    for title, command, _, peer in jobs(None):
        if title in _JOBS or (title in _JOBS_OF_SMALL_SCENES and side <= _SMALL_SIDE):
            commands = [[*_QUADRAT, *command.split()]], [each.split() for each in peer]
            own, other = np.min([[timed(*each) for each in commands] for _ in range(_REPEATS)], axis=0)
            yield title, *(f"{figure:.2f}" for figure in np.c_[own, other, other / own].ravel())


if __name__ == "__main__":
    side = int(sys.argv[2]) if sys.argv[2:] else max(SIDES)
    (folder := Path(sys.argv[1], str(side))).mkdir(parents=True, exist_ok=True)
    compile_quadrat()
    with chdir(folder):
        if not Path("map.tif").exists():
            write_scene(side)
            for name, more in _MAPS.items():
                words = (
                    f"classify image.tif --labels labels.gpkg --context off --overwrite --out {name} {more}"
                )
                timed([*_QUADRAT, *words.split()])
        headings = "Job", "Seconds", "Peer", "Times the peer", "Processor, s", "Peer", "Times the peer"
        table("Quick jobs", headings, rows(side))
