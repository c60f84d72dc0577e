"""Telling a product, which stands for imagery in other files, from a single file."""

import re
from collections import defaultdict
from pathlib import Path

from quadrat.io.archives import is_archive, members

RASTER_SUFFIXES = frozenset({
    ".tif", ".tiff", ".gtif", ".jp2", ".img", ".dat", ".bsq", ".bil", ".bip", ".asc", ".hgt", ".nc", ".nc4",
    ".h5", ".he5", ".dim",
})  # fmt: skip
_SHAPE_SUFFIXES = (".shp", ".gpkg", ".geojson", ".kml", ".gdbtable")
PRODUCT_METADATA = re.compile(
    r".*_MTL\.(txt|xml|json)|MTD_MSIL\w+\.xml|manifest\.safe|tileInfo\.json|.*-METADATA\.XML|.*\.dim", re.I
)


def is_product(path: Path) -> bool:
    """Whether it stands for imagery in other files. A zip may as well hold labels."""
    if path.suffix.lower() != ".zip" or path.is_dir():
        return path.is_dir() or is_archive(path) or PRODUCT_METADATA.fullmatch(path.name) is not None
    sizes: dict[str, int] = defaultdict(int)
    with members(path) as found:
        for member in found:
            sizes[Path(member.name).suffix.lower()] += member.size
    imagery = sum(sizes[suffix] for suffix in (*RASTER_SUFFIXES, ".zip", ".tar", ".gz"))
    return imagery > sum(sizes[suffix] for suffix in _SHAPE_SUFFIXES)
