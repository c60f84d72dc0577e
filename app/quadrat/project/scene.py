"""How a project remembers an image: where it is, how to know it again, and its grid."""

import json
import os
from collections.abc import Callable
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from affine import Affine
from rasterio.control import GroundControlPoint
from rasterio.crs import CRS

from quadrat.io.grid import Grid
from quadrat.io.images.image import Image, ImageSpec


@dataclass(frozen=True)
class Scene:
    spec: ImageSpec
    fingerprint: str
    grid: Grid
    """Kept so that the labels can be exported when the image is gone."""

    @staticmethod
    def of(image: Image) -> "Scene":
        return Scene(moved(image.spec, Path.absolute), image.fingerprint, image.grid)

    @property
    def missing_files(self) -> list[Path]:
        spec = self.spec
        return [path for path in (*spec.paths, *spec.masks, spec.area_file) if path and not path.exists()]

    def to_json(self, folder: Path) -> str:
        """Paths are kept relative, for a folder that moves whole, and absolute, for a project moved alone."""
        grid = self.grid
        description = {
            "spec": asdict(self.spec),
            "fingerprint": self.fingerprint,
            "width": grid.width,
            "height": grid.height,
            "transform": None if grid.transform is None else grid.transform.to_gdal(),
            "crs": grid.crs.to_wkt() if grid.crs else None,
            "control_points": [(p.row, p.col, p.x, p.y, p.z) for p in grid.control_points],
        }

        def both_ways(path: Path) -> dict[str, str]:
            relative = os.path.relpath(path, folder) if path.drive == folder.drive else path
            return {"relative": Path(relative).as_posix(), "absolute": path.as_posix()}

        return json.dumps(description, default=both_ways)

    @staticmethod
    def from_json(text: str, folder: Path) -> "Scene":
        def whichever_exists(entry: dict[str, Any]) -> Any:
            if "relative" not in entry:
                return entry
            nearby = Path(os.path.normpath(folder / entry["relative"]))
            return nearby if nearby.exists() else Path(entry["absolute"])

        stored = json.loads(text, object_hook=whichever_exists)
        grid = Grid(
            stored["width"],
            stored["height"],
            stored["transform"] and Affine.from_gdal(*stored["transform"]),
            stored["crs"] and CRS.from_wkt(stored["crs"]),
            tuple(GroundControlPoint(*point) for point in stored["control_points"]),
        )
        spec = ImageSpec(**{name: _frozen(value) for name, value in stored["spec"].items()})
        return Scene(spec, stored["fingerprint"], grid)


def moved(spec: ImageSpec, new_place: Callable[[Path], Path | None]) -> ImageSpec:
    """Without the files that have no new place."""
    return replace(
        spec,
        paths=tuple(filter(None, map(new_place, spec.paths))),
        masks=tuple(filter(None, map(new_place, spec.masks))),
        area_file=spec.area_file and new_place(spec.area_file),
    )


def _frozen(value: Any) -> Any:
    return tuple(map(_frozen, value)) if isinstance(value, list) else value
