"""Mapping one scene of a batch, whole or in parts. A job holds only paths and settings."""

import hashlib
import math
import shutil
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from pathlib import Path

import msgspec
import numpy as np

from quadrat import __version__
from quadrat.decision import BY_VOTE, Decision
from quadrat.features.cleanup import Cleanup
from quadrat.io.areas import PixelAreas
from quadrat.io.class_map import ClassMap
from quadrat.io.exports.map_writer import NO_CLEANUP, MapTile, ProbableTile, check_map_output, write_class_map
from quadrat.io.outputs import explained, staged
from quadrat.legend import MAX_CLASSES
from quadrat.messages import QuadratError, tr
from quadrat.progress import Cancelled, Progress, no_progress
from quadrat.project.model_file import SavedModel, load_model
from quadrat.scene.scene import Scene, SceneSpec
from quadrat.tiles import Window
from quadrat.workflow.batch.records import (
    RECORDS_FOLDER,
    ClassArea,
    Record,
    encoded,
    file_digest,
    read_record,
    stamps_of,
    write_record,
)
from quadrat.workflow.maps.feature_store import FeatureStore
from quadrat.workflow.maps.mapping import map_tiles, probable_tiles

# A worker opens the scene and the model anew for each part, which fewer parts than this would not repay.
_FEWEST_PARTS = 4


class Method(msgspec.Struct, frozen=True):
    """All that decides a map, but for its scene."""

    model_digest: str
    choices: SceneSpec
    """Its paths are empty."""
    decision: Decision = BY_VOTE
    cleanup: Cleanup = NO_CLEANUP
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

    @property
    def map_path(self) -> Path:
        return self.folder / f"{self.name}.tif"

    @property
    def confidence_path(self) -> Path | None:
        return self.folder / f"{self.name}.confidence.tif" if self.method.confidence else None

    @property
    def probabilities_path(self) -> Path | None:
        return self.folder / f"{self.name}.probabilities.tif" if self.method.probabilities else None

    @property
    def outputs(self) -> list[Path]:
        return list(filter(None, (self.map_path, self.confidence_path, self.probabilities_path)))

    @property
    def parts_folder(self) -> Path:
        return self.folder / RECORDS_FOLDER / f"{self.name}.parts"

    def current_record(self) -> Record | None:
        """None unless the map is there, and was made in this way from these very files."""
        record = read_record(self.folder, self.name)
        is_same = record and (record.method, record.paths) == (self.method.digest, self.paths)
        return (
            record
            if record and is_same and record.is_current and all(map(Path.is_file, self.outputs))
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
    with _opened(job) as (scene, saved):
        record = _claim(job, scene)
        if tiles_a_part:
            side = FeatureStore(scene, caching=False).tile_size
            parts = parts_of(scene.grid.window, side, tiles_a_part, bool(saved.model.space.spatial))
            if len(parts) >= _FEWEST_PARTS:
                with explained(job.parts_folder):
                    job.parts_folder.mkdir(exist_ok=True)
                return parts
        with closing(_tiles(job, scene, saved)) as tiles:
            _write(job, scene, saved, tiles, record, progress)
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
    with _opened(job) as (scene, saved), closing(_tiles(job, scene, saved, window)) as tiles:
        codes = saved.model.classifier.codes.tolist() if job.method.probabilities else []
        planes = np.zeros((2 + len(codes), window.height, window.width), np.uint8)
        for each in tiles:
            tile, percent = each if isinstance(each, ProbableTile) else (each, {})
            own = [tile.codes, tile.confidence, *(percent[code] for code in codes)]
            for plane, values in zip(planes, own, strict=True):
                plane[tile.window.relative_to(window).slices] = 0 if values is None else values
    with staged(path) as [draft]:
        np.save(draft, planes if codes or job.method.confidence else planes[:1], allow_pickle=False)


def finish(job: SceneJob, parts: Iterable[Window]) -> None:
    """Joins the parts. Clean-up comes only now, so that it sees across their seams."""
    record = read_record(job.folder, job.name)
    if record is None or job.current_record():
        return
    with _opened(job) as (scene, saved):
        codes = saved.model.classifier.codes.tolist()

        def stored(window: Window) -> MapTile | ProbableTile:
            planes = np.load(_part_path(job, window), allow_pickle=False)
            tile = MapTile(window, *planes[:2])
            return ProbableTile(tile, dict(zip(codes, planes[2:], strict=True))) if len(planes) > 2 else tile

        _write(job, scene, saved, map(stored, parts), record, no_progress)


def attempt(job: SceneJob, step: Callable[[], tuple[Window, ...] | None]) -> Outcome:
    """Whatever goes wrong with one scene must not stop the others."""
    try:
        return Outcome(parts=step() or ())
    except Cancelled:
        raise
    except QuadratError as error:
        return Outcome(str(error))
    except Exception as error:
        cause = f"{type(error).__name__}: {error}"
        return Outcome(tr("{path} could not be mapped ({cause}).", path=job.paths[0], cause=cause))


@contextmanager
def _opened(job: SceneJob) -> Iterator[tuple[Scene, SavedModel]]:
    if job.method.version != __version__:
        raise QuadratError(
            "A worker has Quadrat {found}, and this computer {expected}. Install the same version on all.",
            found=__version__,
            expected=job.method.version,
        )
    saved = load_model(job.model)
    if file_digest(job.model) != job.method.model_digest:
        raise QuadratError("{path} was changed while the batch ran. Run the batch again.", path=job.model)
    with closing(saved.bands.open_matching(replace(job.method.choices, paths=job.paths))) as scene:
        yield scene, saved


def _claim(job: SceneJob, scene: Scene) -> Record:
    """Notes that the map is this batch's before it is written, so that a crash cannot disown it."""
    earlier = read_record(job.folder, job.name)
    inputs = [*scene.files, job.model]
    check_map_output(job.map_path, job.confidence_path, inputs, probabilities_path=job.probabilities_path)
    for path in job.outputs:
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
        digests={**(earlier.digests if earlier else {}), **{path.name: "" for path in job.outputs}},
    )
    if record != earlier or job.overwrite:
        shutil.rmtree(job.parts_folder, ignore_errors=True)
    write_record(job.folder, job.name, record)
    return record


def _tiles(
    job: SceneJob, scene: Scene, saved: SavedModel, within: Window | None = None
) -> Generator[MapTile | ProbableTile]:
    if job.method.probabilities:
        return probable_tiles(scene, saved.model, job.method.decision, within)
    return map_tiles(scene, saved.model, job.method.confidence, job.method.decision, within)


def _write(
    job: SceneJob,
    scene: Scene,
    saved: SavedModel,
    tiles: Iterable[MapTile | ProbableTile],
    record: Record,
    progress: Progress,
) -> None:
    counts = write_class_map(
        job.map_path,
        scene.grid,
        saved.classes,
        tiles,
        confidence_path=job.confidence_path,
        probabilities_path=job.probabilities_path,
        cleanup=job.method.cleanup,
        inputs=(*scene.files, job.model),
        progress=progress,
    )
    digests = {path.name: file_digest(path) for path in job.outputs}
    # The confidence of an earlier map would pass for this one's.
    for name, digest in record.digests.items():
        if (
            name not in digests
            and (path := job.folder / Path(name).name).is_file()
            and file_digest(path) == digest
        ):
            path.unlink()
    areas = _areas(job.map_path, scene, saved, counts)
    write_record(job.folder, job.name, msgspec.structs.replace(record, areas=areas, digests=digests))
    shutil.rmtree(job.parts_folder, ignore_errors=True)


def _areas(path: Path, scene: Scene, saved: SavedModel, counts: dict[int, int]) -> tuple[ClassArea, ...]:
    shown = sorted((entry for entry in saved.classes if not entry.left_out), key=lambda entry: entry.value)
    ground, hectares = PixelAreas(scene.grid), np.zeros(MAX_CLASSES + 1)
    if ground.uniform is None:
        for window, codes, _ in ClassMap(path, known=shown).tiles():
            hectares += ground.totals(window, codes, len(hectares))
    else:
        hectares[list(counts)] = np.multiply(list(counts.values()), ground.uniform)
    return tuple(
        ClassArea(
            entry.name,
            entry.value,
            counts[entry.code],
            round(float(hectares[entry.code]), 6) if ground.in_hectares else None,
        )
        for entry in shown
    )


def _part_path(job: SceneJob, window: Window) -> Path:
    return job.parts_folder / f"{'-'.join(map(str, window))}.npy"
