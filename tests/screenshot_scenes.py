"""The files that the manual's pictures show, made from the examples or drawn from nothing."""

import numpy as np
import pyogrio.raw
import rasterio
import shapely
from rasterio.features import rasterize, shapes
from rasterio.transform import from_origin
from rasterio.windows import Window
from scipy.ndimage import gaussian_filter
from shapely import affinity

from quadrat.examples import INDIAN_PINES, NORTH_CAROLINA

_ROOFS = (170, 84, 62), (128, 132, 140), (205, 205, 200), (84, 96, 116)
_VILLAGE_SIDE, _PLOT_SIDE = 480, 80


def write_image(path, values, **georeferencing):
    count, height, width = values.shape
    with rasterio.open(
        path, "w", "GTiff", width, height, count, dtype=values.dtype, **georeferencing
    ) as file:
        file.write(values)
    return path


def draw_village(path):
    """Writes a made-up orthophoto, since no real one with buildings may be shipped. Returns its roofs."""
    random, size = np.random.default_rng(0), (_VILLAGE_SIDE, _VILLAGE_SIDE)
    image = np.array([92.0, 122, 68]) + 60 * gaussian_filter(random.normal(size=size), 4)[..., None]
    image[154:166] = image[:, 314:326] = 150
    roofs = np.zeros(size, bool)
    for row, column in np.ndindex(_VILLAGE_SIDE // _PLOT_SIDE, _VILLAGE_SIDE // _PLOT_SIDE):
        length, width = random.uniform(16, 24), random.uniform(9, 13)
        house = shapely.box(-length, -width, length, width)
        if random.random() < 0.5:
            house |= shapely.box(0, 0, length, 2 * width)
        house = affinity.rotate(house, random.uniform(0, 360), origin=(0, 0))
        house = affinity.translate(house, _PLOT_SIDE * (column + 0.5), _PLOT_SIDE * (row + 0.5))
        image[rasterize([affinity.translate(house, 3, 4)], size) > 0] *= 0.5
        roof = rasterize([house], size) > 0
        image[roof] = _ROOFS[random.integers(len(_ROOFS))]
        roofs |= roof
    image = gaussian_filter(image + random.normal(0, 5, (*size, 1)), (0.6, 0.6, 0))
    place = {"crs": "EPSG:32633", "transform": from_origin(500_000, 5_000_000, 0.3, 0.3)}
    write_image(path, image.clip(1, 254).astype(np.uint8).transpose(2, 0, 1), **place)
    return roofs


def write_fields(path):
    """The patches of Indian Pines' truth as parcels. Every eighth is falsely declared as Woods."""
    with rasterio.open(INDIAN_PINES.truth) as file:
        truth = file.read(1)
    patches = list(shapes(truth, truth > 0))
    outlines = shapely.to_wkb([shapely.geometry.shape(outline) for outline, _ in patches])
    names = [INDIAN_PINES.class_names[int(value) - 1] for _, value in patches]
    crops = np.array([name.partition("-")[0] for name in names], object)
    crops[::8] = "Woods"
    pyogrio.raw.write(path, outlines, [crops], ["crop"], geometry_type="Polygon")
    return path


def write_tiles(folder):
    """Six tiles of North Carolina, without its band that has gaps. Returns each one's truth, by name."""
    folder.mkdir()
    truths = {}
    for number, (row, column) in enumerate(np.ndindex(2, 3), 1):
        window, bands = Window(50 + 130 * column, 50 + 170 * row, 130, 170), []
        for path in (*NORTH_CAROLINA.images[:5], NORTH_CAROLINA.truth):
            with rasterio.open(path) as file:
                bands.append(file.read(1, window=window).astype(np.uint8))
                place = {"crs": file.crs, "transform": file.window_transform(window)}
        truths[f"tile{number}"] = bands.pop()
        with rasterio.open(write_image(folder / f"tile{number}.tif", np.stack(bands), **place), "r+") as file:
            file.descriptions = "blue", "green", "red", "nir", "swir1"
    return truths
