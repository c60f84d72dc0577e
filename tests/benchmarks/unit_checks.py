"""How often the comparison of units refuses sound parts, and how often it misses a part in other units.

Run it with QUADRAT_TEST_DATA set. Each scene is cut into 4 x 4 tiles, which meet as a mosaic, as a mosaic of
every second tile (so that none share an edge), and one by one with a model of the whole scene.
"""

import os
import tempfile
import warnings
from collections import Counter
from pathlib import Path

import numpy as np
import rasterio
from affine import Affine

from quadrat.messages import QuadratError
from quadrat.project.model_bands import ModelBands
from quadrat.scene.opening import open_scene
from quadrat.scene.spec import SceneSpec

SHARED = Path(os.environ["QUADRAT_TEST_DATA"])
SCENES = (
    "data/indian_pines/image.tif", "data/houston2018_hsi/image.tif", "data/flood_spain_s2/image.tif",
    "data/denmark_fields/image.tif", "data/s2_france_crops/image_2018-08-06.tif",
    "data/chiapas_landsat7/LE70220491999322EDC01_stack.gtif", "data/flood_spain_s1/image.tif",
    "data/polsar_flevoland/image.tif", "data/enmap_potsdam/image.tif", "products/neon/ex.h5",
    "products/planetscope/20170831_172754_101c_3B_AnalyticMS.tif", "products/netcdf/openEO.nc",
)  # fmt: skip
SERIES = ("s2_france_crops", "modis_mato_grosso", "chiapas_landsat7")
SLIPS = {
    "sound": lambda values: values,
    "+1,000": lambda values: values + 1000,
    "/10,000": lambda values: values / 10_000,
    "x2": lambda values: values * 2,
    "reversed": lambda values: values[::-1],
}


def values_of(path):
    scene = open_scene(SceneSpec((path,)))
    values, valid = scene.read(scene.grid.window)
    return np.where(valid, values, np.nan)[:: len(values) // 12 + 1, :400, :400].astype("f4")


def written(path, values, row=0, column=0):
    place = Affine(10, 0, 5e5 + 10 * column, 0, -10, 4e6 - 10 * row)
    count, height, width = values.shape
    with rasterio.open(path, "w", "GTiff", width, height, count, "EPSG:32633", place, "float32") as file:
        file.write(values)
    return path


def is_refused(opening, paths):
    try:
        opening(SceneSpec(tuple(paths), find_fill=False)).close()
    except QuadratError as error:
        return any(cause in str(error) for cause in ("same units", "far better", "decibels"))
    return False


def trials(folder):
    """The kind of meeting, the slip, the source, and whether it was refused."""
    for name in SCENES:
        values = values_of(SHARED / name)
        height, width = (side // 4 for side in values.shape[1:])
        tiles = {
            (row, column): values[:, row * height :, column * width :][:, :height, :width]
            for row, column in np.ndindex(4, 4)
        }
        tiles = {at: own for at, own in tiles.items() if np.isfinite(own).all(axis=0).mean() > 0.2}
        files = {
            at: written(folder / f"{at}.tif", own, at[0] * height, at[1] * width) for at, own in tiles.items()
        }
        model = ModelBands.of(open_scene(SceneSpec((written(folder / "whole.tif", values),))))
        for slip, change in SLIPS.items():
            for at, own in list(tiles.items())[:: 1 if slip == "sound" else 3]:
                odd = written(folder / "odd.tif", change(own), at[0] * height, at[1] * width)
                others = {place: path for place, path in files.items() if place != at}
                apart = [path for place, path in others.items() if (sum(place) - sum(at)) % 2 == 0]
                neighbour = min(others, key=lambda place: np.hypot(*np.subtract(place, at)))
                yield "two tiles", slip, name, is_refused(open_scene, [others[neighbour], odd])
                yield "tiles apart", slip, name, is_refused(open_scene, [*apart[:3], odd])
                yield "a model", slip, name, is_refused(model.open_matching, [odd])
    for name in SERIES:
        paths = sorted(path for path in (SHARED / "data" / name).glob("*tif") if path.name[0] in "iL")
        dates = [values_of(path)[:6] for path in paths]
        for slip, change in SLIPS.items():
            for first, second in zip(dates, [*dates[1:], dates[0]], strict=True):
                pair = (
                    written(folder / "2020-01-01.tif", first),
                    written(folder / "2020-06-01.tif", change(second)),
                )
                yield "two dates", slip, name, is_refused(open_scene, pair)


def main():
    warnings.simplefilter("ignore")
    with tempfile.TemporaryDirectory() as folder:
        results = list(trials(Path(folder)))
    tried, refused = Counter(each[:2] for each in results), Counter(each[:2] for each in results if each[3])
    for kind in dict.fromkeys(each[0] for each in results):
        print(
            kind,
            *(f"{slip}: {refused[kind, slip]} of {tried[kind, slip]} refused" for slip in SLIPS),
            sep=" | ",
        )
    wrong = Counter(
        each[:3] for each in results if each[3] == (each[1] == "sound") and each[1] not in ("x2", "reversed")
    )
    for case, count in wrong.items():
        print("wrong:", count, *case)


if __name__ == "__main__":
    main()
