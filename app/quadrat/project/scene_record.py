"""How a project remembers a scene: where it is, how to know it again, and its grid."""

import json
import os
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import msgspec
from affine import Affine
from rasterio.control import GroundControlPoint
from rasterio.crs import CRS
from rasterio.rpc import RPC

from quadrat.io.grid import Grid
from quadrat.scene.recipe import SceneRecipe
from quadrat.scene.scene import Scene, SceneSpec


@dataclass(frozen=True)
class StoredGrid:
    width: int
    height: int
    transform: tuple[float, ...] | None = None
    """In GDAL's order."""
    crs: str | None = None
    control_points: tuple[tuple[float, float, float, float, float | None], ...] = ()
    rpcs: dict[str, Any] | None = None


@dataclass(frozen=True)
class SceneRecord:
    spec: SceneSpec
    fingerprint: str
    """Empty for a file of spectra that was imported."""
    stored_grid: StoredGrid
    """Kept so that the labels can be exported when the image is gone."""
    recipe: SceneRecipe | None = None
    """None for a scene that has not been opened since format 2."""

    @staticmethod
    def of(scene: Scene) -> "SceneRecord":
        grid = scene.grid
        stored = StoredGrid(
            grid.width,
            grid.height,
            None if grid.transform is None else tuple(map(float, grid.transform.to_gdal())),
            grid.crs.to_wkt() if grid.crs else None,
            tuple((p.row, p.col, p.x, p.y, p.z) for p in grid.control_points),
            grid.rpcs.to_dict() if grid.rpcs else None,
        )
        return SceneRecord(moved(scene.spec, Path.absolute), scene.fingerprint, stored, scene.recipe)

    @property
    def grid(self) -> Grid:
        stored = self.stored_grid
        transform, crs = (
            stored.transform and Affine.from_gdal(*stored.transform),
            stored.crs and CRS.from_wkt(stored.crs),
        )
        points = tuple(GroundControlPoint(*point) for point in stored.control_points)
        return Grid(
            stored.width, stored.height, transform, crs, points, RPC(**stored.rpcs) if stored.rpcs else None
        )

    @property
    def title(self) -> str:
        first, *others = self.spec.paths
        return first.parent.name if others else first.stem

    @property
    def missing_files(self) -> list[Path]:
        return [path for path in self.spec.inputs if not path.exists()]

    def to_json(self, folder: Path) -> str:
        """Paths are kept relative, for a folder that moves whole, and absolute, for a project moved alone."""

        def both_ways(path: Path) -> dict[str, str]:
            relative = os.path.relpath(path, folder) if path.drive == folder.drive else path
            return {"relative": Path(relative).as_posix(), "absolute": path.as_posix()}

        return json.dumps(msgspec.to_builtins(self, enc_hook=both_ways))

    @staticmethod
    def from_json(text: str, folder: Path) -> "SceneRecord":
        def whichever_exists(_kind: type, entry: dict[str, str]) -> Path:
            nearby = Path(os.path.normpath(folder / entry["relative"]))
            return nearby if nearby.exists() else Path(entry["absolute"])

        return msgspec.convert(json.loads(text), SceneRecord, dec_hook=whichever_exists)


def moved(spec: SceneSpec, new_place: Callable[[Path], Path | None]) -> SceneSpec:
    """Without the files that have no new place."""
    return replace(
        spec,
        paths=tuple(filter(None, map(new_place, spec.paths))),
        masks=tuple(filter(None, map(new_place, spec.masks))),
        area_file=spec.area_file and new_place(spec.area_file),
        extras=tuple(replace(extra, path=path) for extra in spec.extras if (path := new_place(extra.path))),
        dates=tuple((path, day) for old, day in spec.dates if (path := new_place(old))),
    )
