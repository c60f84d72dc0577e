"""Parcels with their true classes, made from the patches of a truth raster where a data set has none."""

import numpy as np
import rasterio
import shapely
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
