"""Tables that are in memory, written out so that they are read exactly as files are."""

import json
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp
from typing import Any

from quadrat.messages import QuadratError


def as_path(given: Any) -> Path:
    """A path as it is; a GeoDataFrame or a DataFrame as a file that lasts as long as the process."""
    if hasattr(given, "to_file"):
        # A GeoPackage keeps the fields' types, and can do without a coordinate system.
        path = new_file(given, ".gpkg")
        given.to_file(path, layer_options={"FID": "quadrat_row"})
    elif hasattr(given, "__geo_interface__"):
        content = dict(given.__geo_interface__)
        if crs := getattr(given, "crs", None):
            content["crs"] = {"type": "name", "properties": {"name": str(crs)}}
        path = new_file(given, ".geojson")
        path.write_text(json.dumps(content, default=str), "utf-8")
    elif hasattr(given, "to_csv"):
        path = new_file(given, ".csv")
        given.to_csv(path, index=False)
    else:
        try:
            path = Path(given)
        except TypeError:
            raise QuadratError(
                "A {kind} was given where a file was expected. Give its path.", kind=type(given).__name__
            ) from None
    return path


def is_temporary(path: Path) -> bool:
    return path.is_relative_to(_folder().name)


def new_file(table: object, suffix: str) -> Path:
    """Messages name the file, so it is called after what it holds."""
    return Path(mkdtemp(dir=_folder().name), type(table).__name__ + suffix)


@cache
def _folder() -> TemporaryDirectory[str]:
    return TemporaryDirectory(prefix="quadrat-", ignore_cleanup_errors=True)
