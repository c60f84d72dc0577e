"""A class map as a layer with one polygon a patch."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import chain, pairwise
from pathlib import Path

import numpy as np
import shapely
from pyogrio import read_info

from quadrat.arrays import Array
from quadrat.io.exports.geopackage import map_positions, on_map
from quadrat.io.exports.layer_style import write_class_style
from quadrat.io.exports.outline_style import Outline
from quadrat.io.exports.smoothing import find_junctions, noded, ring_by_ring, smoothed
from quadrat.io.exports.tracing import Outlines, Patches, find_patches, outlines
from quadrat.io.exports.vector_file import GEOJSON, GEOPACKAGE, write_features
from quadrat.io.grid import Grid
from quadrat.io.raw_band import RawBand
from quadrat.legend import MapClass, value_table
from quadrat.messages import tr
from quadrat.progress import Progress, part

_LAYER = "classes"
_POLYGON = 3
_POINTS_AT_ONCE = 2**18


def write_polygons(
    path: Path, codes: RawBand, grid: Grid, classes: Sequence[MapClass], outline: Outline, progress: Progress
) -> None:
    """As a GeoPackage, a Shapefile or GeoJSON, with outlines along the pixels or smooth."""
    names, colours = np.empty((2, len(value_table(classes))), object)
    for entry in classes:
        names[entry.code], colours[entry.code] = entry.name, entry.colour
    suffix, patches = path.suffix.lower(), find_patches(codes, part(progress, 0, 0.2))
    if outline is Outline.PIXELS and suffix != GEOJSON:
        batches = outlines(codes, patches, part(progress, 0.2, 1))
    else:
        batches = shared_outlines(codes, patches, outline, part(progress, 0.2, 1))
    # With no patch at all, the layer must still be there.
    batches = chain([Outlines(*np.empty((5, 0), np.int32))], batches)
    if suffix == GEOJSON:
        # To add to a GeoJSON file, GDAL reads all of it again, and forgets how it was to be written.
        batches = iter([Outlines(*map(np.concatenate, zip(*batches, strict=True)))])
    for batch in batches:
        own = patches.codes[batch.patches]
        fields = {
            "code": value_table(classes)[own].astype(np.int64),
            "class": names[own],
            "colour": colours[own],
            "pixels": patches.pixels[batch.patches],
        }
        if grid.transform is None and grid.control_points:
            wkb = shapely.to_wkb(on_map(batch.polygons(), grid))
        else:
            wkb = _wkb(batch, partial(map_positions, grid))
        write_features(path, _LAYER, fields, grid.crs, "Polygon", wkb)
    write_class_style(path, _LAYER, classes)
    # On a full disk GDAL drops the spatial index without a word.
    if suffix == GEOPACKAGE and not read_info(path.absolute(), _LAYER)["capabilities"]["fast_spatial_filter"]:
        raise OSError(tr("it does not read back as it was written"))


def shared_outlines(
    codes: RawBand, patches: Patches, outline: Outline, progress: Progress
) -> Iterator[Outlines]:
    """Outlines in which neighbours have the same points along their border. Any but `PIXELS` are smooth."""
    junctions, draw = find_junctions(codes), noded if outline is Outline.PIXELS else smoothed
    for batch in outlines(codes, patches, progress):
        yield ring_by_ring(partial(draw, junctions=junctions, whole=codes.window), batch)


def _wkb(batch: Outlines, place: Callable[[Array, Array], tuple[Array, Array]]) -> Array:
    """Past its first byte a polygon is all words of four bytes: counts, and four for each point."""
    first_rings, points_before = (np.cumsum(each) - each for each in (batch.ring_counts, batch.ring_sizes))
    counts_so_far = np.arange(1, len(points_before) + 1) + 2 * np.repeat(
        np.arange(1, len(first_rings) + 1), batch.ring_counts
    )
    ring_starts = 4 * points_before + counts_so_far - 1
    starts = ring_starts[first_rings] - 2
    words = np.empty(4 * len(batch.rows) + len(ring_starts) + 2 * len(starts), "<u4")
    words[ring_starts], words[starts], words[starts + 1] = batch.ring_sizes, _POLYGON, batch.ring_counts
    offsets = np.repeat(counts_so_far.astype(np.int32), batch.ring_sizes)
    # A view in which a point may start at any word.
    points = np.ndarray(max(len(words) - 3, 0), "<c16", words, strides=(4,))
    for start in range(0, len(offsets), _POINTS_AT_ONCE):
        some = slice(start, start + _POINTS_AT_ONCE)
        x, y = place(batch.rows[some], batch.columns[some])
        points[4 * np.arange(start, start + len(x)) + offsets[some]] = x + 1j * y
    polygons = np.empty(len(starts), object)
    polygons[:] = [
        b"".join((b"\1", words[start:end].data)) for start, end in pairwise([*starts.tolist(), len(words)])
    ]
    return polygons
