"""Two Dask workers against one, on many scenes and on one large scene. Linux, with two idle cores.

    python tests/benchmarks/batch.py FOLDER [--side 7000] [--runs 1]

The cluster listens on this computer alone. Each worker is held to one core, as if it were a computer of its
own. Times are by the clock, without the cluster's start. The maps must equal those made with no cluster.
"""

import argparse
import os
import shutil
import statistics
import time
from dataclasses import replace
from pathlib import Path

from quadrat.process import take_over_process

take_over_process()

import numpy as np  # noqa: E402
import psutil  # noqa: E402
from distributed import Client, LocalCluster  # noqa: E402
from scenes import SENTINEL  # noqa: E402

import quadrat  # noqa: E402
from quadrat.workflow.batch.batch import Batch  # noqa: E402
from quadrat.workflow.batch.records import file_digest  # noqa: E402

SCENES = 8


def hold_to(core):
    for thread in psutil.Process().threads():
        os.sched_setaffinity(thread.id, {core})


def prepare(folder, side):
    small, large = (
        replace(SENTINEL, name="small", side=side // 3),
        replace(SENTINEL, name=str(side), side=side),
    )
    first, many = small.file(folder / str(side)), folder / str(side) / "many"
    many.mkdir(exist_ok=True)
    for number in range(SCENES):
        shutil.copy(first, many / f"site{number}.tif")
    labels = np.zeros((small.side, small.side), np.uint8)
    pixels, codes = small.labels(300)
    labels.flat[pixels] = codes
    model = folder / "model.qmodel"
    quadrat.train(quadrat.open_scene(first), labels, features=("bands", "smoothing")).save(model)
    cases = {f"{SCENES} scenes of {small.side:,}": many, f"1 scene of {side:,}": large.file(folder)}
    return model, first, cases


def timed(model, scenes, out, scheduler=None):
    """Seconds, and a digest of each map."""
    shutil.rmtree(out, ignore_errors=True)
    start = time.perf_counter()
    results = Batch.plan(model, [scenes], out).run(scheduler=scheduler)
    seconds = time.perf_counter() - start
    assert not any(result.problem for result in results), results
    return seconds, [file_digest(result.map_path) for result in results]


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--side", type=int, default=7000, help="of the large scene, in pixels")
    parser.add_argument("--runs", type=int, default=1)
    options = parser.parse_args()
    out, cores = options.folder / "maps", sorted(os.sched_getaffinity(0))
    model, first, cases = prepare(options.folder, options.side)
    timed(model, first, out)
    here = {name: timed(model, scenes, out) for name, scenes in cases.items()}
    seconds = {}
    for count in (1, 2):
        with (
            LocalCluster(
                n_workers=count,
                threads_per_worker=1,
                host="127.0.0.1",
                dashboard_address=None,
                scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
                silence_logs="ERROR",
            ) as cluster,
            Client(cluster) as client,
        ):
            for core, worker in zip(cores, client.nthreads(), strict=False):
                client.run(hold_to, core, workers=[worker])
                client.run(exec, "import quadrat.workflow.batch.cluster", {}, workers=[worker])
            for name, scenes in cases.items():
                runs = [timed(model, scenes, out, cluster.scheduler_address) for _ in range(options.runs)]
                assert all(digests == here[name][1] for _, digests in runs), f"{name}: the maps differ"
                seconds[name, count] = statistics.median(each for each, _ in runs)
    print(f"| Pixels a side | No cluster, {len(cores)} cores | One worker | Two workers | Two against one |")
    for name in cases:
        one, two = seconds[name, 1], seconds[name, 2]
        print(f"| {name} | {here[name][0]:.1f} s | {one:.1f} s | {two:.1f} s | {one / two:.2f} |")


if __name__ == "__main__":
    main()
