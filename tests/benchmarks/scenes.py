"""Big scenes for benchmarks, made by tiling Indian Pines, or two aerial photographs, with noise.

    python tests/benchmarks/scenes.py FOLDER

makes the hyperspectral cube, the Sentinel-2 tile and a tenth-size version of each. Files that exist are kept.
The aerial scene needs QUADRAT_TEST_DATA.
"""

import os
import sys
import warnings
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

import numpy as np
import rasterio
from affine import Affine
from rasterio.errors import NotGeoreferencedWarning
from scipy import ndimage

from quadrat.examples import INDIAN_PINES

# Each layout's suffix and creation options.
LAYOUTS = {
    "tiled": (".tif", {"driver": "GTiff", "tiled": True, "interleave": "pixel", "bigtiff": "if_safer"}),
    "striped": (".tif", {"driver": "GTiff", "interleave": "pixel", "bigtiff": "if_safer"}),
    "bsq": (".img", {"driver": "ENVI", "interleave": "bsq"}),
    "bil": (".img", {"driver": "ENVI", "interleave": "bil"}),
    "bip": (".img", {"driver": "ENVI", "interleave": "bip"}),
    "deflated": (
        ".tif",
        {"driver": "GTiff", "tiled": True, "compress": "deflate", "zlevel": 1, "bigtiff": "if_safer"},
    ),
}
_ROWS_AT_ONCE = 256
_NOISE = 0.03
"""Of each band's standard deviation."""


@cache
def _pines():
    with (
        warnings.catch_warnings(action="ignore", category=NotGeoreferencedWarning),
        rasterio.open(INDIAN_PINES.images[0]) as scene,
        rasterio.open(INDIAN_PINES.truth) as truth,
    ):
        return scene.read(), truth.read(1)


@dataclass(frozen=True)
class Scene:
    name: str
    side: int
    bands: tuple[int, ...]
    """Of Indian Pines."""
    class_names = INDIAN_PINES.class_names

    @property
    def tenth(self):
        return replace(self, name=f"{self.name}-tenth", side=round(self.side / 10**0.5))

    def truth(self, pixels):
        """The class, 1 to 16, at each flat index; 0 where Indian Pines has none."""
        truth = _pines()[1]
        rows, columns = np.divmod(pixels, self.side)
        return truth[rows % len(truth), columns % len(truth)]

    def labels(self, count, seed=0):
        """Pixels drawn at random among those with a class, every class at least twice, and their classes."""
        drawn = np.random.default_rng(seed).choice(self.side**2, min(200_000, self.side**2), replace=False)
        codes = self.truth(drawn)
        firsts = np.concatenate([drawn[codes == code][:2] for code in range(1, 17)])
        pixels = np.concatenate([firsts, drawn[(codes > 0) & ~np.isin(drawn, firsts)]])[:count]
        return pixels, self.truth(pixels)

    def file(self, folder, layout="tiled"):
        suffix, options = LAYOUTS[layout]
        path = Path(folder) / f"{self.name}-{layout}{suffix}"
        finished = path.with_suffix(".finished")
        if not (finished.exists() and path.exists()):
            path.parent.mkdir(parents=True, exist_ok=True)
            self._write(path, options)
            finished.touch()
        return path

    def _write(self, path, options):
        source = _pines()[0][list(self.bands)].astype(np.int16)
        random = np.random.default_rng(0)
        spread = _NOISE * source.std(axis=(1, 2))[:, None]
        noise = np.rint(spread * random.standard_normal((len(source), 64 * self.side))).astype(np.int16)
        swath = source[:, :, np.arange(self.side) % source.shape[2]]
        with (
            rasterio.Env(GDAL_CACHEMAX=256, GDAL_ONE_BIG_READ=True),
            rasterio.open(
                path, "w", width=self.side, height=self.side, count=len(source), dtype="int16",
                crs="EPSG:32616", transform=Affine(10, 0, 499_980, 0, -10, 4_500_000), **options,
            ) as dataset,
        ):  # fmt: skip
            for top in range(0, self.side, _ROWS_AT_ONCE):
                rows = np.arange(top, min(top + _ROWS_AT_ONCE, self.side))
                values = swath.take(rows % swath.shape[1], axis=1)
                for row, start in enumerate(random.integers(63 * self.side, size=len(rows))):
                    values[:, row] += noise[:, start : start + self.side]
                dataset.write(values, window=((top, top + len(rows)), (0, self.side)))


@cache
def _photographs():
    """LoveDA's two, each in its eight orientations, as one square of RGB and class."""
    pieces = []
    for name in ("loveda_0", "loveda_1"):
        folder = Path(os.environ["QUADRAT_TEST_DATA"]) / "data" / name
        with (
            warnings.catch_warnings(action="ignore", category=NotGeoreferencedWarning),
            rasterio.open(folder / "image.tif") as scene,
            rasterio.open(folder / "truth.tif") as truth,
        ):
            both = np.concatenate([scene.read(), truth.read().astype(np.uint8)])
        pieces += [np.rot90(side, turns, (1, 2)) for side in (both, both[:, ::-1]) for turns in range(4)]
    order = np.random.default_rng(0).permutation(16).reshape(4, 4)
    return np.block([[pieces[number] for number in line] for line in order])


class AerialScene(Scene):
    class_names = ("Background", "Building", "Road", "Water", "Barren", "Forest", "Agriculture")

    def truth(self, pixels):
        truth = _photographs()[3]
        rows, columns = np.divmod(pixels, self.side)
        return truth[rows % len(truth), columns % len(truth)]

    def _write(self, path, options):
        source, random = _photographs()[:3], np.random.default_rng(0)
        with rasterio.open(
            path, "w", width=self.side, height=self.side, count=3, dtype="uint8", photometric="rgb",
            crs="EPSG:32650", transform=Affine(0.3, 0, 660_000, 0, -0.3, 3_550_000), **options,
        ) as dataset:  # fmt: skip
            for top in range(0, self.side, _ROWS_AT_ONCE):
                rows = np.arange(top, min(top + _ROWS_AT_ONCE, self.side))
                values = source.take(rows, 1, mode="wrap").take(np.arange(self.side), 2, mode="wrap")
                values = (values + random.integers(-1, 2, values.shape, np.int16)).clip(1, 255)
                dataset.write(values.astype(np.uint8), window=((top, top + len(rows)), (0, self.side)))


class SeriesScene(Scene):
    """A folder of twelve dates, each a twelfth of the bands, with an SCL file that clouds a fifth of it."""

    def file(self, folder, layout="tiled"):
        suffix, options = LAYOUTS[layout]
        own = Path(folder) / f"{self.name}-{layout}"
        if not own.with_suffix(".finished").exists():
            own.mkdir(parents=True, exist_ok=True)
            for month in range(1, 13):
                path = own / f"image_2024-{month:02}-15{suffix}"
                Scene(self.name, self.side, self.bands[month - 1 :: 12])._write(path, options)
                write_clouds(path, own / f"scl_2024-{month:02}-15.tif", 0.2, month)
            own.with_suffix(".finished").touch()
        return own


def cloud_cover(shape, share, seed):
    """Blobs some tens of pixels across, over this share of the ground."""
    coarse = np.random.default_rng(seed).standard_normal([side // 32 + 4 for side in shape], np.float32)
    field = ndimage.zoom(ndimage.zoom(coarse, 4), 8, order=1)[: shape[0], : shape[1]]
    return field > np.quantile(field[::3, ::3], 1 - share)


def write_clouds(image, path, share, seed):
    with rasterio.open(image) as like:
        place = {"width": like.width, "height": like.height, "crs": like.crs, "transform": like.transform}
    with rasterio.open(path, "w", count=1, dtype="uint8", **place, **LAYOUTS["deflated"][1]) as dataset:
        dataset.write(np.where(cloud_cover(dataset.shape, share, seed), np.uint8(9), np.uint8(4)), 1)


AERIAL = AerialScene("aerial", 10_000, ())
CUBE = Scene("cube", 2000, tuple(range(200)))
# AVIRIS bands near Sentinel-2's ten bands of 10 and 20 m.
SENTINEL = Scene("sentinel", 10_980, (9, 16, 27, 33, 37, 41, 47, 49, 123, 171))

SERIES = SeriesScene("series", 5000, tuple(band * 5 // 3 for band in range(120)))
ONE_DATE = Scene("one-date", SERIES.side, SERIES.bands)

if __name__ == "__main__":
    for ground in (CUBE.tenth, SENTINEL.tenth, CUBE, SENTINEL):
        print(ground.file(sys.argv[1]))
