"""Parcels with their true classes, made from the patches of a truth raster where a data set has none."""

import numpy as np
import pyogrio
import rasterio
import shapely
from affine import Affine
from rasterio.features import shapes

from quadrat.io.exports.vector_file import write_features


def write_parcels(path, geometries, crs, **fields):
    fields = {
        name: np.array(values, object if isinstance(values[0], str) else None)
        for name, values in fields.items()
    }
    write_features(path, path.stem, fields, crs, "Unknown", shapely.to_wkb(geometries))
    return path


def parcels_of_truth(truth, path, least_pixels=6):
    """A parcel for each connected patch, with an identifier and its class in the field `crop`."""
    with rasterio.open(truth) as raster:
        codes = raster.read(1)
        found = [
            (shapely.geometry.shape(shape), int(code))
            for shape, code in shapes(codes, codes > 0, 4, raster.transform)
        ]
        least, crs = least_pixels * abs(raster.transform.determinant), raster.crs and raster.crs.to_wkt()
    polygons, crops = zip(*(each for each in found if each[0].area >= least), strict=True)
    return write_parcels(
        path,
        polygons,
        crs,
        parcel=[f"P{n:04}" for n in range(len(crops))],
        crop=[f"crop {c:02}" for c in crops],
    )


CRS, CROPS, SIDE, ACROSS = "EPSG:32632", ("barley", "grass", "maize"), 8, 8
CLOUDED, TWO_CROPS, FALSELY_DECLARED, UNDECLARED = 9, 18, 27, 36
TOO_SMALL, OUTSIDE, TWIN = range(ACROSS**2, ACROSS**2 + 3)


def farm(folder):
    """An image of 64 square fields whose rims are all one bright hedge, their parcels, and their true crops.

    Three more parcels follow: a sliver, one beyond the image, and a second copy of the first.
    """
    random = np.random.default_rng(0)
    crops = random.integers(3, size=ACROSS**2)
    spectra = np.array([[900, 400, 300, 700], [300, 900, 400, 200], [400, 300, 900, 500]])
    means = spectra[crops] + random.normal(0, 30, (len(crops), 4))
    fields = np.broadcast_to(means[:, None, None], (len(crops), SIDE, SIDE, 4)).copy()
    fields[TWO_CROPS, :, : SIDE // 2] = spectra[crops[TWO_CROPS] - 1]
    fields[:, [0, -1]] = fields[:, :, [0, -1]] = (
        fields[:, [0, -1]].mean(axis=(1, 2), keepdims=True) + 800
    ) / 2
    fields += random.normal(0, 25, fields.shape)
    fields[CLOUDED, :-1] = 0
    values = (
        fields.reshape(ACROSS, ACROSS, SIDE, SIDE, 4).transpose(4, 0, 2, 1, 3).reshape(4, ACROSS * SIDE, -1)
    )
    place = {"crs": CRS, "transform": Affine(10, 0, 500_000, 0, -10, 6e6), "nodata": 0}
    with rasterio.open(
        folder / "farm.tif", "w", "GTiff", *values.shape[1:], 4, dtype="uint16", **place
    ) as raster:
        raster.write(values.astype(np.uint16))
    top, left = (10.0 * SIDE * each for each in np.divmod(np.arange(ACROSS**2), ACROSS))
    boxes = list(shapely.box(500_000 + left, 6e6 - top - 10 * SIDE, 500_000 + left + 10 * SIDE, 6e6 - top))
    boxes += [
        shapely.box(500_001, 6e6 - 4, 500_050, 6e6 - 1),
        shapely.box(510_000, 6e6, 510_100, 6e6 + 100),
        boxes[0],
    ]
    true = [CROPS[crop] for crop in (*crops, 0, 0, crops[0])]
    declared = list(true)
    declared[FALSELY_DECLARED], declared[UNDECLARED] = CROPS[crops[FALSELY_DECLARED] - 1], None
    names = [f"F-{number:02}" for number in range(len(boxes))]
    parcels = write_parcels(folder / "fields.gpkg", boxes, CRS, block=names, crop=declared, truth=true)
    return folder / "farm.tif", parcels, np.array(true, object)


def read_layer(path):
    """Its fields by name, and its shapes."""
    details, _, shapes, columns = pyogrio.raw.read(path)
    return dict(zip(details["fields"], columns, strict=True)), shapely.from_wkb(shapes)
