"""Small scenes with a truth, and files to feed them, so that a long walk meets every kind of project."""

from dataclasses import replace
from functools import partial

import numpy as np
import shapely
from affine import Affine

from image_files import write_raster
from made_scenes import fields
from quadrat.examples import INDIAN_PINES
from quadrat.io.class_map import ClassMap
from quadrat.io.exports.geopackage import append_rows, on_map
from quadrat.messages import Message

_NAMES = ("Water", "Forest", "Town", "Crops")
_FINE = {"transform": Affine(0.5, 0, 500_000, 0, -0.5, 4_000_000)}
"""Fine detail is offered only for small pixels."""
_DATES = ("2024-04-02", "2024-06-11", "2024-08-20")


def walk_scenes(folder):
    """Each example, with the files that may be chosen while it is open."""
    random, truth = np.random.default_rng(0), fields(60, 12)[:44]

    def image(bands, dtype, scale):
        spectra = random.uniform(0.25, 0.75, (bands, truth.max() + 1))
        return (scale * (spectra[:, truth] + random.normal(0, 0.06, (bands, *truth.shape)))).astype(dtype)

    photograph = image(3, "uint8", 250)
    photograph[:, :9, :14] = 0
    write_raster(folder / "photograph" / "image.tif", photograph, nodata=0, photometric="rgb", **_FINE)
    for position, date in enumerate(_DATES):
        values = image(4, "uint16", 4000)
        values[:, 10 * position : 10 * position + 6, 20:40] = 0
        path = write_raster(folder / "dates" / f"image_{date}.tif", values, nodata=0)
        path.with_suffix(".hdr").write_text(
            "ENVI\nwavelength units = nm\nwavelength = {490, 560, 665, 842}\n"
        )
    pines = [INDIAN_PINES.folder / name for name in ("train_rois.txt", "truth.tif", "classes.csv")]
    found = {INDIAN_PINES: pines}
    for name, bands, dtype, scale in (("photograph", 3, "uint8", 250), ("dates", 4, "uint16", 4000)):
        own, write = folder / name, partial(write_raster, **_FINE if name == "photograph" else {})
        example = replace(
            INDIAN_PINES, key=str(own), title=Message(name), image_pattern="image*.tif", class_names=_NAMES
        )
        found[example] = [
            write(own / "truth.tif", truth),
            write(own / "other map.tif", np.roll(truth, 5, axis=1)),
            write(own / "dem.tif", 300 + np.indices(truth.shape, np.float32).sum(axis=0)),
            write(own / "later_2025-06-01.tif", image(bands, dtype, scale)),
            write(own / "wider.tif", np.tile(image(bands, dtype, scale)[:, :30], 2)),
            _zones(own / "zones.gpkg", own / "truth.tif"),
            _parcels(own / "parcels.gpkg", own / "truth.tif"),
            pines[-1],
        ]
    return found


def _parcels(path, truth):
    """A sliver, and squares across the fields, of which some hold two crops. Corners give the classes."""
    class_map = ClassMap(truth)
    rows, columns = np.indices((5, 7)).reshape(2, -1) * 9
    names = np.array([*_NAMES, None], object)[class_map.values_at(rows * class_map.grid.width + columns) % 5]
    shapes = shapely.box(columns + 0.3, rows, columns + np.where(rows + columns, 8.6, 0.6), rows + 8.8)
    append_rows(
        path,
        "parcels",
        {"crop": names},
        class_map.grid,
        "Polygon",
        shapely.to_wkb(on_map(shapes, class_map.grid)),
    )
    return path


def _zones(path, truth):
    """Two that overlap, of which one reaches off the scene."""
    grid, names = ClassMap(truth).grid, np.array(_NAMES[:2], object)
    shapes = on_map(shapely.box([2.5, 20], [3, 10.2], [30, 90], [25, 40]), grid)
    append_rows(path, "zones", {"class": names}, grid, "Polygon", shapely.to_wkb(shapes))
    return path
