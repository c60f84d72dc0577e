"""How fast each layout of a large scene is read, beside plain rasterio on the same windows.

python tests/benchmarks/reading.py FOLDER [--scene cube|tile] [--layouts bsq,strips,...] [--size WIDTHxHEIGHT]

Each file is written to FOLDER, measured by a new process while the system still caches it, and removed.
"""

import argparse
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import rasterio
from rasterio.windows import Window

from quadrat.examples import INDIAN_PINES
from quadrat.process import take_over_process
from quadrat.scene.opening import open_scene
from quadrat.scene.spec import SceneSpec

SCENES = {"cube": (200, 2000), "tile": (10, 10_980)}
LAYOUTS = {
    "bsq": {"driver": "ENVI", "interleave": "bsq"},
    "bil": {"driver": "ENVI", "interleave": "bil"},
    "bip": {"driver": "ENVI", "interleave": "bip"},
    "strips": {"driver": "GTiff"},
    "tiles": {"driver": "GTiff", "tiled": True, "interleave": "band"},
    "deflate-strips": {"driver": "GTiff", "compress": "deflate", "zlevel": 1},
    "deflate-tiles": {"driver": "GTiff", "tiled": True, "compress": "deflate", "zlevel": 1},
}


def write_scene(path, bands, width, height, options):
    with rasterio.open(*INDIAN_PINES.images) as dataset:
        swath = np.tile(dataset.read()[:: 200 // bands], (1, 2, width // 145 + 1))[:, :256, :width]
    swath = swath + np.random.default_rng(0).integers(0, 8, swath.shape, np.uint16)
    with rasterio.open(
        path, "w", width=width, height=height, count=bands, dtype="uint16", nodata=0, **options
    ) as out:
        for row in range(0, height, 256):
            rows = min(256, height - row)
            out.write(swath[:, :rows], window=Window(0, row, width, rows))


def timed(job):
    start = time.perf_counter()
    result = job()
    return time.perf_counter() - start, result


def peak_megabytes():
    status = Path("/proc/self/status")
    return int(status.read_text().split("VmHWM:")[1].split()[0]) // 1024 if status.exists() else "?"


def measure(path):
    opening, scene = timed(lambda: open_scene(SceneSpec((path,))))
    whole, side = scene.grid.window, 256 if len(scene.bands) > 32 else 512
    step = -(-whole.width // 700)
    picture, _ = timed(lambda: scene.read(whole, step, [1, 5, 8]))
    scene.close()
    reopening, scene = timed(lambda: open_scene(SceneSpec((path,))))
    again = reopening + timed(lambda: scene.read(whole, step, [1, 5, 8]))[0]
    sample, _ = timed(lambda: scene.sample(20_000))
    tiles = list(whole.tiles(side, side))
    # Closing empties the caches.
    scene.close()
    every_tile, _ = timed(lambda: all(scene.read(tile).valid.all() for tile in tiles))
    swaths = whole.tiles(side**2 // whole.width, whole.width) if scene.stored_by_rows else ()
    scene.close()
    by_rows, _ = timed(lambda: all(scene.read(swath).valid.all() for swath in swaths))
    peak = peak_megabytes()
    scene.close()
    first_row = [Window(tile.column, 0, tile.width, tile.height) for tile in tiles if tile.row == 0]
    timed_tiles = first_row[:4]
    with rasterio.open(path) as dataset:
        plain, _ = timed(lambda: all(dataset.read(window=tile).size for tile in timed_tiles))
    ratio = plain * len(first_row) / len(timed_tiles) * whole.height / side / every_tile
    times = f"{opening:.2f} | {picture:.2f} | {again:.2f} | {sample:.2f} | {every_tile:.1f}"
    print(f"| {path.stem} | {times} | {ratio:.1f} | {f'{by_rows:.1f}' if swaths else ''} | {peak} |")


def main():
    take_over_process()
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--scene", choices=SCENES, default="cube")
    parser.add_argument("--layouts", default=",".join(LAYOUTS))
    parser.add_argument("--size", help="in place of the scene's own")
    parser.add_argument("--measure", help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.measure:
        measure(arguments.folder / arguments.measure)
        return
    times = "Open | Picture | Open and picture again | Sample | By tiles"
    print(f"| Layout | {times} | Times rasterio | By rows | Peak, MB |", flush=True)
    bands, side = SCENES[arguments.scene]
    size = [int(part) for part in arguments.size.split("x")] if arguments.size else (side, side)
    for layout in arguments.layouts.split(","):
        path = arguments.folder / f"{arguments.scene}-{layout}.img"
        write_scene(path, bands, *size, LAYOUTS[layout])
        subprocess.run([sys.executable, __file__, arguments.folder, "--measure", path.name], check=True)
        for file in (path, path.with_suffix(".hdr"), path.with_suffix(".img.aux.xml")):
            file.unlink(missing_ok=True)


if __name__ == "__main__":
    main()
