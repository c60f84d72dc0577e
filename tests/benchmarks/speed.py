"""Quadrat's mapping beside its peers, in one run, on the same data and the same SVM.

    python tests/benchmarks/speed.py FOLDER

FOLDER keeps the scenes between runs (about 6 GB). Prints the figures of docs/benchmarks.md. Linux and macOS.
"""

import compileall
import subprocess
import sys
import tempfile
import time
from functools import cache
from pathlib import Path
from typing import NamedTuple

import models
import numpy as np
import peers
import rasterio
from scenes import CUBE, LAYOUTS, SENTINEL
from threadpoolctl import threadpool_info, threadpool_limits

import quadrat
from quadrat.kernels import compiler
from quadrat.project.model_bands import ModelBands
from quadrat.project.model_file import SavedModel
from quadrat.scene.opening import open_scene
from quadrat.scene.spec import SceneSpec
from quadrat.threads import core_count, in_parallel
from quadrat.tiles import Window
from quadrat.workflow.maps.libsvm_export import export_libsvm

# The slow peers classify this square from the scene's corner.
CROP = Window(0, 0, 320, 320)
# A child of this large process would inherit its peak memory, so a small process starts the child.
_MEASURE = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)
peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
print(time.perf_counter() - start, peak * (1 if sys.platform == "darwin" else 1024))
"""


class Run(NamedTuple):
    seconds: float
    peak_bytes: float


@cache
def compile_quadrat():
    """Where Python may not write bytecode, each command would compile Quadrat anew."""
    compileall.compile_dir(Path(quadrat.__file__).parent, quiet=1)


def run(command):
    compile_quadrat()
    printed = subprocess.check_output([sys.executable, "-c", _MEASURE, *map(str, command)])
    return Run(*map(float, printed.split()))


def shortest(work, repeats):
    """The least time that `work` takes, and its result."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        result = work()
        times.append(time.perf_counter() - start)
    return min(times), result


def sgemm_rate():
    square = np.random.default_rng(0).random((3072, 3072), np.float32)
    with threadpool_limits(core_count(), "blas"):
        return 2 * len(square) ** 3 / shortest(lambda: square @ square, 5)[0]


def read_once(path):
    """Into the system's file cache, so that every tool is timed without the disk."""
    with path.open("rb") as file:
        while file.read(2**24):
            pass
    return path


def table(title, headings, rows):
    print(f"\n### {title}\n")
    for row in (headings, ["---"] * len(headings), *rows):
        print("| " + " | ".join(map(str, row)) + " |", flush=True)


class Bench:
    def __init__(self, ground, folder, scratch):
        self.ground, self.folder, self.scratch = ground, folder, scratch / ground.name
        self.scratch.mkdir()
        self.scene = open_scene(SceneSpec((ground.file(folder),)))
        self.trained = models.train(ground, self.scene)
        self.svm, self.scaling = self.trained.model.classifier, self.trained.model.space.extractors[0].scaling
        for kind in models.KINDS:
            model = models.train(ground, self.scene, kind).model
            SavedModel(model, tuple(models.classes()), ModelBands.of(self.scene)).save(self.scratch / kind)
        self.libsvm_file = self.scratch / "libsvm"
        export_libsvm(self.libsvm_file, self.trained.model, models.classes(), self.scene.used_bands)
        self.crop = self.scene.read(CROP).values
        self.title = f"{len(ground.bands)} bands, {len(self.svm.vectors)} support vectors"

    def apply(self, scene, model="bands"):
        quadrat, out = Path(sys.executable).with_name("quadrat"), self.scratch / f"{model}.tif"
        return run([quadrat, "apply", self.scratch / model, read_once(scene), "--out", out, "--overwrite"])

    def predictors(self, peak_rate):
        features = np.ascontiguousarray(self.scaling.apply(self.crop.reshape(len(self.crop), -1).T))
        blocks = np.array_split(features, 8) * 10

        def rate_on(threads):
            # As the commands and the API run it.
            with threadpool_limits(1, "blas"):
                seconds, _ = shortest(lambda: list(in_parallel(self.svm.predict, blocks, threads)), 5)
            return 10 * len(features) / seconds

        own, codes = rate_on(core_count()), self.svm.predict(features)
        seconds, self.reference = shortest(lambda: peers.libsvm(self.libsvm_file)(features), 1)
        results = [
            (f"Quadrat, {core_count()} threads", own, codes),
            ("Quadrat, 1 thread", rate_on(1), codes),
            ("libsvm-official", len(features) / seconds, self.reference),
        ]
        for name, predict, repeats in (
            ("scikit-learn `SVC.predict`", peers.scikit_learn(self.trained), 1),
            ("scikit-learn-intelex", peers.intelex(self.trained), 2),
        ):
            if predict is not None:
                seconds, found = shortest(lambda predict=predict: predict(features), repeats)
                results.append((name, len(features) / seconds, found))
        self.scikit_learn_rate = results[3][1]
        rows = [
            (name, f"{rate / 1000:,.1f}", f"{own / rate:.1f}", f"{np.mean(found == self.reference):.3%}")
            for name, rate, found in results
        ]
        headings = ("Predictor", "1,000 pixels a second", "Quadrat is ... times as fast", "Same as LIBSVM")
        table(f"The predictor alone: {self.title}", headings, rows)
        rate = own * 2 * self.svm.vectors.size
        print(f"\nThe kernel's products alone: {rate / 1e9:.0f} GFLOPS, {rate / peak_rate:.0%} of SGEMM.")

    def orfeo(self):
        """Its pixels a second, with its start-up taken out, and its map of the crop."""
        seconds = []
        for side in (8, CROP.width):
            crop, out = self.scratch / f"crop-{side}.tif", self.scratch / f"orfeo-{side}.tif"
            size = {"width": side, "height": side, "count": len(self.crop), "dtype": self.crop.dtype}
            with rasterio.open(crop, "w", "GTiff", **size, **self.place()) as dataset:
                dataset.write(self.crop[:, :side, :side])
            if (command := peers.orfeo_command(self.libsvm_file, self.scaling, crop, out)) is None:
                return None
            seconds.append(run(command).seconds)
        return CROP.size / (seconds[1] - seconds[0]), self.agreement(out)

    def place(self):
        return {"crs": self.scene.grid.crs, "transform": self.scene.grid.transform}

    def agreement(self, class_map):
        with rasterio.open(class_map) as dataset:
            codes = dataset.read(1, window=((0, CROP.height), (0, CROP.width)))
        return f"{np.mean(codes.ravel() == self.reference):.3%}"

    def whole_process(self):
        ground, pixels = self.ground, self.ground.side**2
        runs = {model: self.apply(ground.file(self.folder), model) for model in models.KINDS}
        own = pixels / runs["bands"].seconds
        results = [("`quadrat apply`", own, self.agreement(self.scratch / "bands.tif"))]
        if orfeo := self.orfeo():
            results.append(("Orfeo ToolBox, less its start-up", *orfeo))
        results.append(("`SVC.predict` alone, with no files", self.scikit_learn_rate, ""))
        table(
            f"The whole process: {ground.side:,} x {ground.side:,} pixels, {self.title}",
            ("Tool", "1,000 pixels a second", "Quadrat is ... times as fast", "Same as LIBSVM"),
            [(name, f"{rate / 1000:,.1f}", f"{own / rate:.1f}", same) for name, rate, same in results],
        )
        rows = []
        for model, whole in runs.items():
            tenth = self.apply(ground.tenth.file(self.folder), model)
            ratio = runs["context"].seconds / whole.seconds
            peaks = (f"{each.peak_bytes / 1e6:.0f}" for each in (whole, tenth))
            growth = f"{whole.peak_bytes / tenth.peak_bytes - 1:+.0%}"
            rows.append((model, f"{whole.seconds:.1f}", f"{ratio:.2f}", *peaks, growth))
        headings = (
            "The SVM sees",
            "Seconds",
            "Context takes ... times as long",
            "Peak MB",
            "Peak MB, a tenth the size",
            "Growth",
        )
        table(f"Context and memory: {len(ground.bands)} bands", headings, rows)

    def layout(self, ground, layout):
        with tempfile.TemporaryDirectory(dir=self.scratch) as folder:
            result = self.apply(ground.file(folder, layout))
        return f"{result.seconds:.1f} s, {result.peak_bytes / 1e6:.0f} MB"


def main(folder):
    peak_rate = sgemm_rate()
    blas = next(entry for entry in threadpool_info() if entry["user_api"] == "blas")
    print(
        f"{core_count()} cores ({compiler.processor()[0]}). SGEMM reaches {peak_rate / 1e9:.0f} GFLOPS "
        f"({blas['internal_api']}, {blas.get('architecture')} kernels)."
    )
    with tempfile.TemporaryDirectory(dir=folder) as scratch:
        cube, sentinel = (Bench(ground, folder, Path(scratch)) for ground in (CUBE, SENTINEL))
        for bench in (cube, sentinel):
            bench.predictors(peak_rate)
            bench.whole_process()
        table(
            "Input layouts: `quadrat apply`, the SVM on bands",
            ("Layout", "The cube", "A tenth of the Sentinel-2 tile"),
            [(name, cube.layout(CUBE, name), sentinel.layout(SENTINEL.tenth, name)) for name in LAYOUTS],
        )


if __name__ == "__main__":
    Path(sys.argv[1]).mkdir(parents=True, exist_ok=True)
    main(Path(sys.argv[1]))
