"""How a project remembers a scene: where it is, how to know it again, and its grid."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from affine import Affine
from rasterio.control import GroundControlPoint
from rasterio.crs import CRS
from rasterio.rpc import RPC

from quadrat.io.collection_grid import CollectionGrid
from quadrat.io.grid import Grid
from quadrat.project.links import Links
from quadrat.scene.collection import Collection, CollectionImage
from quadrat.scene.recipe import SceneRecipe
from quadrat.scene.scene import Scene
from quadrat.scene.spec import SceneSpec


@dataclass(frozen=True)
class StoredGrid:
    width: int
    height: int
    transform: tuple[float, ...] | None = None
    """In GDAL's order."""
    crs: str | None = None
    control_points: tuple[tuple[float, float, float, float, float | None], ...] = ()
    rpcs: dict[str, Any] | None = None

    @staticmethod
    def of(grid: Grid) -> "StoredGrid":
        return StoredGrid(
            grid.width,
            grid.height,
            None if grid.transform is None else tuple(map(float, grid.transform.to_gdal())),
            grid.crs.to_wkt() if grid.crs else None,
            tuple((p.row, p.col, p.x, p.y, p.z) for p in grid.control_points),
            grid.rpcs.to_dict() if grid.rpcs else None,
        )


@dataclass(frozen=True)
class SceneRecord:
    spec: SceneSpec
    fingerprint: str
    """Empty for a file of spectra that was imported."""
    stored_grid: StoredGrid
    """Kept so that the labels can be exported when the image is gone."""
    recipe: SceneRecipe | None = None
    """None for a scene that has not been opened since format 2."""
    images: "tuple[StoredImage, ...]" = ()
    """Those of a collection. Its own `spec` lists the files of them all."""

    @staticmethod
    def of(scene: Scene) -> "SceneRecord":
        images = tuple(map(StoredImage.of, scene.members)) if isinstance(scene, Collection) else ()
        spec = moved(scene.spec, Path.absolute)
        return SceneRecord(spec, scene.fingerprint, StoredGrid.of(scene.grid), scene.recipe, images)

    def moved(self, new_place: Callable[[Path], Path | None]) -> "SceneRecord":
        """As the function `moved`. An image of a collection that loses a file of its own is left out."""
        images = tuple(image.moved(new_place) for image in self.images)
        return replace(self, spec=moved(self.spec, new_place), images=images)

    @property
    def grid(self) -> Grid:
        if self.images:
            return CollectionGrid.of(
                [each.record.grid for each in self.images], [each.name for each in self.images]
            )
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
        specs = [each.record.spec for each in self.images if not each.is_left_out] or [self.spec]
        paths = [path for spec in specs for path in spec.inputs]
        paths += [self.spec.parcels.path] if self.spec.parcels else []
        return [path for path in dict.fromkeys(paths) if not path.exists()]

    def to_json(self, folder: Path) -> str:
        return Links(folder).to_json(self)

    @staticmethod
    def from_json(text: str, folder: Path) -> "SceneRecord":
        return Links(folder).from_json(text, SceneRecord)


@dataclass(frozen=True)
class StoredImage:
    """A `CollectionImage`, as a project keeps it."""

    name: str
    record: SceneRecord
    is_new: bool = False
    is_left_out: bool = False

    @staticmethod
    def of(image: CollectionImage) -> "StoredImage":
        spec, grid = moved(image.spec, Path.absolute), StoredGrid.of(image.grid)
        record = SceneRecord(spec, image.fingerprint, grid, image.recipe)
        return StoredImage(image.name, record, image.is_new, image.is_left_out)

    def moved(self, new_place: Callable[[Path], Path | None]) -> "StoredImage":
        own, record = self.record.spec, self.record.moved(new_place)
        if len(record.spec.paths) < len(own.paths):
            return replace(self, is_left_out=True)
        # A recipe counts the files, so it does not hold for fewer.
        is_whole = len(record.spec.inputs) == len(own.inputs)
        return replace(self, record=record if is_whole else replace(record, recipe=None))

    @property
    def image(self) -> CollectionImage:
        own = self.record
        return CollectionImage(
            self.name, own.spec, own.grid, own.fingerprint, own.recipe, self.is_new, self.is_left_out
        )


def moved(spec: SceneSpec, new_place: Callable[[Path], Path | None]) -> SceneSpec:
    """Without the files that have no new place."""
    parcels = spec.parcels and new_place(spec.parcels.path)
    return replace(
        spec,
        parcels=replace(spec.parcels, path=parcels) if spec.parcels and parcels else None,
        paths=tuple(filter(None, map(new_place, spec.paths))),
        masks=tuple(filter(None, map(new_place, spec.masks))),
        area_file=spec.area_file and new_place(spec.area_file),
        extras=tuple(replace(extra, path=path) for extra in spec.extras if (path := new_place(extra.path))),
        dates=tuple((path, day) for old, day in spec.dates if (path := new_place(old))),
    )
