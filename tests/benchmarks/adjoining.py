"""Whether a batch's maps of adjoining tiles equal the mosaic's, and what reading the neighbours costs.

    python tests/benchmarks/adjoining.py IMAGE LABELS [--side 700] [--detail fine]

It trains on the image, cuts it into tiles, and maps them alone and with their neighbours.
"""

import argparse
import os
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import rasterio
from rasterio.windows import Window, subdivide

import quadrat
from quadrat.io.weights import WEIGHTS


def cut(image, folder, side):
    folder.mkdir()
    with rasterio.open(image) as whole:
        for window in subdivide(Window(0, 0, whole.width, whole.height), side, side):
            place = {
                "width": window.width,
                "height": window.height,
                "transform": whole.window_transform(window),
            }
            with rasterio.open(
                folder / f"{window.row_off}_{window.col_off}.tif", "w", **whole.meta | place
            ) as tile:
                tile.write(whole.read(window=window))


def differing_share(maps, mosaic):
    with rasterio.open(mosaic) as whole:
        count = 0
        for path in maps.glob("*.tif"):
            with rasterio.open(path) as tile:
                window = whole.window(*tile.bounds).round_offsets().round_lengths()
                count += np.count_nonzero(tile.read(1) != whole.read(1, window=window))
        return count / (whole.width * whole.height)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("image", type=Path)
    parser.add_argument("labels", type=Path)
    parser.add_argument("--side", type=int, default=700)
    parser.add_argument("--detail")
    given = parser.parse_args()
    os.environ["QUADRAT_WEIGHTS"] = str(WEIGHTS.folder)
    with TemporaryDirectory() as name:
        folder = Path(name)
        cut(given.image, folder / "tiles", given.side)
        mosaic = quadrat.open_scene(sorted((folder / "tiles").iterdir()))
        model = quadrat.train(mosaic, given.labels, **({"detail": given.detail} if given.detail else {}))
        model.write_map(mosaic, folder / "mosaic.tif")
        print("Features:", ", ".join(model.training.space.weights))
        for title, separate in (("alone", True), ("with neighbours", False)):
            # Neither run may find the networks' output in the cache.
            os.environ["QUADRAT_HOME"] = str(folder / f"home {title}")
            start = time.process_time()
            quadrat.batch(model, folder / "tiles", folder / title, separate=separate)
            seconds, share = (
                time.process_time() - start,
                differing_share(folder / title, folder / "mosaic.tif"),
            )
            print(f"Tiles {title}: {share:.3%} of the pixels differ; {seconds:.1f} s of processor time")


if __name__ == "__main__":
    main()
