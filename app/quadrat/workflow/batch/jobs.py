"""Mapping one scene of a batch, whole or in parts. A job holds only paths and settings."""

import hashlib
import math
import shutil
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from datetime import date
from functools import lru_cache, partial
from pathlib import Path
from typing import cast

import msgspec
import numpy as np

from quadrat import __version__
from quadrat.io.outputs import explained, staged
from quadrat.messages import QuadratError, tr
from quadrat.out_of_memory import with_memory_explained
from quadrat.progress import Cancelled, Progress, no_progress
from quadrat.project.model_file import load_model
from quadrat.scene.neighbourhood import Neighbourhood
from quadrat.scene.resampled_scene import at_chosen_pixel_size, at_own_pixel_size
from quadrat.scene.scene import Scene
from quadrat.scene.spec import SceneSpec
from quadrat.tiles import Window
from quadrat.workflow.batch.adjoining import Neighbour, Placement, snapped
from quadrat.workflow.batch.records import (
    RECORDS_FOLDER,
    Record,
    encoded,
    file_digest,
    read_record,
    stamps_of,
    write_record,
)
from quadrat.workflow.batch.tile_map import SceneMap, TileMap
from quadrat.workflow.maps.applying import AppliedModel, GroundTally
from quadrat.workflow.maps.class_areas import class_areas
from quadrat.workflow.maps.feature_store import FeatureStore, SizedCache
from quadrat.workflow.maps.map_job import Tiles
from quadrat.workflow.maps.mapping import joined_planes, tile_of
from quadrat.workflow.maps.recipe import MapOutputs, MapRecipe

# A worker opens the scene and the model anew for each part, which fewer parts than this would not repay.
_FEWEST_PARTS = 4
_MOST_KEPT_NEIGHBOURS = 400


class Method(msgspec.Struct, frozen=True):
    """All that decides a map, but for its scene."""

    model_digest: str
    choices: SceneSpec
    """Its paths are empty."""
    recipe: MapRecipe
    """It names no outputs, since those are each scene's own."""
    confidence: bool = False
    probabilities: bool = False
    joins_tiles: bool = True
    version: str = __version__

    @property
    def digest(self) -> str:
        return hashlib.sha256(encoded(self)).hexdigest()


class SceneJob(msgspec.Struct, frozen=True):
    name: str
    paths: tuple[Path, ...]
    model: Path
    folder: Path
    method: Method
    overwrite: bool = False
    anyway: bool = False
    """Map it even if the model does not know its ground."""
    placement: Placement | None = None
    """Among the scenes that it adjoins."""

    @property
    def map_path(self) -> Path:
        return self.folder / f"{self.name}.tif"

    @property
    def outputs(self) -> MapOutputs:
        confidence, probabilities = (
            self.folder / f"{self.name}.{kind}.tif" for kind in ("confidence", "probabilities")
        )
        return MapOutputs(
            self.map_path,
            confidence if self.method.confidence else None,
            probabilities if self.method.probabilities else None,
        )

    @property
    def recipe(self) -> MapRecipe:
        return self.method.recipe.to(self.outputs)

    @property
    def parts_folder(self) -> Path:
        return self.folder / RECORDS_FOLDER / f"{self.name}.parts"

    def current_record(self) -> Record | None:
        """None unless the map is there, and was made in this way from these very files."""
        record = read_record(self.folder, self.name)
        is_same = record and (record.method, record.paths) == (self.method.digest, self.paths)
        # A map that was made with its neighbours stays current when it is given again without them.
        is_same = is_same and record and (not self.placement or self.placement.digest == record.layout)
        return (
            record
            if record and is_same and record.is_current and all(map(Path.is_file, self.outputs.paths))
            else None
        )


class Outcome(msgspec.Struct, frozen=True):
    """Of one step. With neither a problem nor parts, the step is done."""

    problem: str | None = None
    parts: tuple[Window, ...] = ()


def start(
    job: SceneJob, tiles_a_part: int | None = None, progress: Progress = no_progress
) -> tuple[Window, ...]:
    """Maps the scene; or, if it is worth splitting, gives the parts to map before `finish`."""
    with _opened(job) as made:
        applied, scene = made.applied, made.applied.scene
        record = _claim(job, made)
        if tiles_a_part and not applied.is_resampled:
            side = FeatureStore(scene, caching=False).tile_size
            whole = snapped(made.classified, side).clipped(scene.grid.window)
            parts = parts_of(whole, side, tiles_a_part, bool(applied.saved.model.space.spatial))
            if len(parts) >= _FEWEST_PARTS:
                applied.refuse_early()
                with explained(job.parts_folder):
                    job.parts_folder.mkdir(exist_ok=True)
                return parts
        _write(job, made, applied.tiles(job.recipe, within=made.classified), record, progress)
    return ()


def parts_of(whole: Window, side: int, most_tiles: int, square: bool) -> tuple[Window, ...]:
    """Blocks of whole tiles, near in size. Squares share least with their neighbours; rows read fastest."""

    def evened(length: int, most: int) -> int:
        tiles = math.ceil(length / side)
        return math.ceil(tiles / math.ceil(tiles / most))

    across = evened(whole.width, math.isqrt(most_tiles) if square else most_tiles)
    return tuple(whole.tiles(evened(whole.height, most_tiles // across) * side, across * side))


def map_part(job: SceneJob, window: Window) -> None:
    """A part that an interrupted run has left is kept."""
    path = _part_path(job, window)
    if path.exists():
        return
    with _opened(job) as made, closing(made.applied.part(job.recipe, window)) as tiles:
        planes = joined_planes(tiles, window)
    with staged(path) as [draft]:
        np.savez(draft, planes=planes, tallies=np.array(made.applied.tallies))


def finish(job: SceneJob, parts: Iterable[Window]) -> None:
    """Joins the parts. Clean-up comes only now, so that it sees across their seams."""
    record = read_record(job.folder, job.name)
    if record is None or job.current_record():
        return
    with _opened(job) as made:
        applied = made.applied

        def stored() -> Tiles:
            for window in parts:
                with np.load(_part_path(job, window), allow_pickle=False) as part:
                    applied.tallies += map(GroundTally._make, part["tallies"].tolist())
                    yield tile_of(window, part["planes"], applied.saved.model)
            applied.refuse_if_unfamiliar()

        _write(job, made, stored(), record, no_progress)


def attempt(job: SceneJob, step: Callable[[], tuple[Window, ...] | None]) -> Outcome:
    """Whatever goes wrong with one scene must not stop the others."""
    try:
        return Outcome(parts=step() or ())
    except Cancelled:
        raise
    except Exception as error:
        if isinstance(problem := with_memory_explained(error), QuadratError):
            return Outcome(str(problem))
        cause = f"{type(error).__name__}: {error}"
        return Outcome(tr("{path} could not be mapped ({cause}).", path=job.paths[0], cause=cause))


@lru_cache(maxsize=1)
def shared_by_tiles(_mosaic: str) -> tuple[SizedCache, SizedCache]:
    """The neighbours that have been opened, and features. A closed scene opens its files when it is read."""
    return SizedCache(_MOST_KEPT_NEIGHBOURS), SizedCache()


def open_scene_of(job: SceneJob) -> Scene:
    """In the model's bands, to be looked at and closed."""
    return load_model(job.model).bands.open_matching(replace(job.method.choices, paths=job.paths), False)


@contextmanager
def _opened(job: SceneJob) -> Iterator[SceneMap]:
    if job.method.version != __version__:
        raise QuadratError(
            "A worker has Quadrat {found}, and this computer {expected}. Install the same version on all.",
            found=__version__,
            expected=job.method.version,
        )
    saved = load_model(job.model)
    if file_digest(job.model) != job.method.model_digest:
        raise QuadratError("{path} was changed while the batch ran. Run the batch again.", path=job.model)

    def matching(paths: tuple[Path, ...], dates: tuple[tuple[Path, date], ...]) -> Scene:
        return saved.bands.open_matching(
            replace(job.method.choices, paths=paths, dates=dates), not job.anyway
        )

    def neighbour(other: Neighbour) -> Scene:
        if (scene := kept.get(other.window)) is None:
            kept.put(other.window, scene := at_own_pixel_size(matching(other.paths, other.dates)), 1)
        return cast(Scene, scene)

    with closing(matching(job.paths, job.method.choices.dates)) as scene:
        own, placement = at_own_pixel_size(scene), job.placement
        if placement is None or placement.window[2:] != own.grid.window[2:]:
            yield SceneMap(AppliedModel(saved, scene, anyway=job.anyway), job.recipe)
            return
        kept, features = shared_by_tiles(placement.mosaic)
        others = [(each.window, partial(neighbour, each)) for each in placement.neighbours]
        overlaps = any(window.clipped(placement.window).size for window, _ in others)
        with closing(Neighbourhood(own, placement.window, placement.whole, others)) as tile:
            shared = features if placement.shares_features else None
            applied = AppliedModel(saved, at_chosen_pixel_size(tile), anyway=job.anyway, shared=shared)
            try:
                yield TileMap(applied, job.recipe, tile, overlaps)
            finally:
                if tile.lacks_a_neighbour:
                    # Its turn must not find features that take it for nodata.
                    shared_by_tiles.cache_clear()


def _claim(job: SceneJob, made: SceneMap) -> Record:
    """Notes that the map is this batch's before it is written, so that a crash cannot disown it."""
    earlier, scene = read_record(job.folder, job.name), made.applied.scene
    job.outputs.check(made.grid, [*scene.files, job.model])
    for path in job.outputs.paths:
        digest = earlier.digests.get(path.name) if earlier else None
        if path.exists() and not job.overwrite and digest not in ("", file_digest(path)):
            raise QuadratError(
                "{path} is in the way: no batch made it, or it has been changed since. "
                "Move it, or choose to replace every map (--overwrite).",
                path=path,
            )
    record = Record(
        job.method.digest,
        job.paths,
        stamps_of(job.paths, [*scene.files, *(job.placement.paths if job.placement else ())]),
        tuple(map(str, scene.notes)),
        digests={**(earlier.digests if earlier else {}), **{path.name: "" for path in job.outputs.paths}},
        recipe=scene.recipe,
        layout=job.placement.digest if job.placement else "",
    )
    if record != earlier or job.overwrite:
        shutil.rmtree(job.parts_folder, ignore_errors=True)
    write_record(job.folder, job.name, record)
    return record


def _write(job: SceneJob, made: SceneMap, tiles: Tiles, record: Record, progress: Progress) -> None:
    applied, counts = made.applied, made.write(tiles, [job.model], progress)
    digests = {path.name: file_digest(path) for path in job.outputs.paths}
    # The confidence of an earlier map would pass for this one's.
    for name, digest in record.digests.items():
        if (
            name not in digests
            and (path := job.folder / Path(name).name).is_file()
            and file_digest(path) == digest
        ):
            path.unlink()
    areas = class_areas(job.map_path, made.grid, applied.saved.classes, counts)
    notes = (*record.notes, *map(str, made.notes))
    done = msgspec.structs.replace(
        record, notes=notes, areas=areas, digests=digests, unfamiliar=applied.unfamiliar, doubt=applied.doubt
    )
    write_record(job.folder, job.name, done)
    shutil.rmtree(job.parts_folder, ignore_errors=True)


def _part_path(job: SceneJob, window: Window) -> Path:
    return job.parts_folder / f"{'-'.join(map(str, window))}.npz"
