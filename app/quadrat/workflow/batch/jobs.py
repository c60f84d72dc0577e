"""Mapping one scene of a batch, whole or in parts. A job holds only paths and settings."""

import hashlib
import math
import shutil
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from pathlib import Path

import msgspec
import numpy as np

from quadrat import __version__
from quadrat.io.outputs import explained, staged
from quadrat.messages import QuadratError, tr
from quadrat.out_of_memory import with_memory_explained
from quadrat.progress import Cancelled, Progress, no_progress
from quadrat.project.model_file import load_model
from quadrat.scene.scene import Scene, SceneSpec
from quadrat.tiles import Window
from quadrat.workflow.batch.records import (
    RECORDS_FOLDER,
    Record,
    encoded,
    file_digest,
    read_record,
    stamps_of,
    write_record,
)
from quadrat.workflow.maps.applying import AppliedModel, GroundTally
from quadrat.workflow.maps.class_areas import class_areas
from quadrat.workflow.maps.feature_store import FeatureStore
from quadrat.workflow.maps.map_job import Tiles, write_map
from quadrat.workflow.maps.mapping import joined_planes, tile_of
from quadrat.workflow.maps.recipe import MapOutputs, MapRecipe

# A worker opens the scene and the model anew for each part, which fewer parts than this would not repay.
_FEWEST_PARTS = 4


class Method(msgspec.Struct, frozen=True):
    """All that decides a map, but for its scene."""

    model_digest: str
    choices: SceneSpec
    """Its paths are empty."""
    recipe: MapRecipe
    """It names no outputs, since those are each scene's own."""
    confidence: bool = False
    probabilities: bool = False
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
    with _opened(job) as applied:
        scene, spatial = applied.scene, bool(applied.saved.model.space.spatial)
        record = _claim(job, scene)
        if tiles_a_part and not applied.is_resampled:
            parts = parts_of(
                scene.grid.window, FeatureStore(scene, caching=False).tile_size, tiles_a_part, spatial
            )
            if len(parts) >= _FEWEST_PARTS:
                applied.refuse_early()
                with explained(job.parts_folder):
                    job.parts_folder.mkdir(exist_ok=True)
                return parts
        _write(job, applied, applied.tiles(job.recipe), record, progress)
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
    with _opened(job) as applied, closing(applied.part(job.recipe, window)) as tiles:
        planes = joined_planes(tiles, window)
    with staged(path) as [draft]:
        np.savez(draft, planes=planes, tallies=np.array(applied.tallies))


def finish(job: SceneJob, parts: Iterable[Window]) -> None:
    """Joins the parts. Clean-up comes only now, so that it sees across their seams."""
    record = read_record(job.folder, job.name)
    if record is None or job.current_record():
        return
    with _opened(job) as applied:

        def stored() -> Tiles:
            for window in parts:
                with np.load(_part_path(job, window), allow_pickle=False) as part:
                    applied.tallies += map(GroundTally._make, part["tallies"].tolist())
                    yield tile_of(window, part["planes"], applied.saved.model)
            applied.refuse_if_unfamiliar()

        _write(job, applied, stored(), record, no_progress)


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


@contextmanager
def _opened(job: SceneJob) -> Iterator[AppliedModel]:
    if job.method.version != __version__:
        raise QuadratError(
            "A worker has Quadrat {found}, and this computer {expected}. Install the same version on all.",
            found=__version__,
            expected=job.method.version,
        )
    saved = load_model(job.model)
    if file_digest(job.model) != job.method.model_digest:
        raise QuadratError("{path} was changed while the batch ran. Run the batch again.", path=job.model)
    with closing(
        saved.bands.open_matching(replace(job.method.choices, paths=job.paths), check_values=not job.anyway)
    ) as scene:
        yield AppliedModel(saved, scene, anyway=job.anyway)


def _claim(job: SceneJob, scene: Scene) -> Record:
    """Notes that the map is this batch's before it is written, so that a crash cannot disown it."""
    earlier = read_record(job.folder, job.name)
    job.outputs.check(scene.grid, [*scene.files, job.model])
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
        stamps_of(job.paths, scene.files),
        tuple(map(str, scene.notes)),
        digests={**(earlier.digests if earlier else {}), **{path.name: "" for path in job.outputs.paths}},
        recipe=scene.recipe,
    )
    if record != earlier or job.overwrite:
        shutil.rmtree(job.parts_folder, ignore_errors=True)
    write_record(job.folder, job.name, record)
    return record


def _write(job: SceneJob, applied: AppliedModel, tiles: Tiles, record: Record, progress: Progress) -> None:
    scene, saved = applied.scene, applied.saved
    counts = write_map(scene, tiles, saved.classes, job.recipe, inputs=[job.model], progress=progress)
    digests = {path.name: file_digest(path) for path in job.outputs.paths}
    # The confidence of an earlier map would pass for this one's.
    for name, digest in record.digests.items():
        if (
            name not in digests
            and (path := job.folder / Path(name).name).is_file()
            and file_digest(path) == digest
        ):
            path.unlink()
    areas = class_areas(job.map_path, scene.grid, saved.classes, counts)
    notes = (*record.notes, *map(str, applied.notes))
    done = msgspec.structs.replace(
        record, notes=notes, areas=areas, digests=digests, unfamiliar=applied.unfamiliar
    )
    write_record(job.folder, job.name, done)
    shutil.rmtree(job.parts_folder, ignore_errors=True)


def _part_path(job: SceneJob, window: Window) -> Path:
    return job.parts_folder / f"{'-'.join(map(str, window))}.npz"
