"""A map of each of many scenes, and one table of their areas."""

import csv
import os
import shutil
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager, nullcontext
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import msgspec
import numpy as np
from filelock import FileLock, Timeout

from quadrat.io.offline import local_file
from quadrat.io.outputs import check_output, explained, output_folder, remove_drafts, spreadsheet_text, staged
from quadrat.messages import Message, QuadratError, tr
from quadrat.progress import Progress, no_progress, part
from quadrat.project.model_file import SavedModel, load_model
from quadrat.scene.finding import find_scenes
from quadrat.scene.spec import SceneSpec
from quadrat.workflow.batch.adjoining import placements
from quadrat.workflow.batch.cluster import connected, on_cluster
from quadrat.workflow.batch.jobs import Method, Outcome, SceneJob, attempt, shared_by_tiles, start
from quadrat.workflow.batch.records import RECORDS_FOLDER, Record, file_digest, read_record, recorded_names
from quadrat.workflow.batch.spot_check import SpotCheck, Verdict, spot_check_of
from quadrat.workflow.maps.class_areas import ClassArea
from quadrat.workflow.maps.recipe import AS_SAVED, MapOptions

AREAS_FILE, SCENES_FILE = "areas.csv", "scenes.csv"
_MODEL_COPY = "model.qmodel"
_AS_FILED = SceneSpec(())


@dataclass(frozen=True)
class SceneResult:
    name: str
    map_path: Path
    problem: str | None = None
    areas: tuple[ClassArea, ...] = ()
    notes: tuple[str, ...] = ()
    was_current: bool = False
    """An earlier run had made the map."""
    unfamiliar: float | None = None
    """The share of its ground that the model does not know, if the model keeps a record of that."""
    doubt: float | None = None
    """One less the map's mean confidence."""
    check: SpotCheck | None = None

    @property
    def has_failed(self) -> bool:
        """It has no map, or its map failed a spot check."""
        return bool(self.problem or (self.check and self.check.verdict is Verdict.FAILS))

    @property
    def status(self) -> str:
        return self.problem or (tr("Up to date") if self.was_current else tr("Mapped"))


def ranked(results: Sequence[SceneResult]) -> list[SceneResult]:
    """The scenes that most need a look come first: those that failed, then by the higher of two ranks.

    One is by doubt and the other by unfamiliar ground, since a model can be sure of what it has never seen.
    """
    measures = np.array([[each.doubt or 0, each.unfamiliar or 0] for each in results]).reshape(-1, 2)
    # Equal values share the lower rank, so a measure that tells no scenes apart decides nothing.
    ranks = np.sort([np.searchsorted(np.sort(own), own) for own in measures.T], axis=0)
    order = np.lexsort([*-ranks, [not each.has_failed for each in results]])
    return [results[at] for at in order.tolist()]


def total_areas(results: Sequence[SceneResult]) -> list[ClassArea]:
    """Over the scenes that were mapped. Hectares are known only if they are for each."""
    totals = []
    for areas in zip(*(result.areas for result in results if not result.problem), strict=True):
        known = [area.hectares for area in areas if area.hectares is not None]
        pixels = sum(area.pixels for area in areas)
        hectares = sum(known) if len(known) == len(areas) else None
        totals.append(msgspec.structs.replace(areas[0], pixels=pixels, hectares=hectares))
    return totals


@contextmanager
def model_file(model: Path | SavedModel) -> Iterator[Path]:
    """A batch reads its model from a file, so one that is in memory is saved while the batch runs."""
    if isinstance(model, Path):
        yield model
        return
    with TemporaryDirectory() as folder:
        model.save(path := Path(folder, _MODEL_COPY))
        yield path


@dataclass(frozen=True)
class Batch:
    """Planning writes nothing, and refuses whatever would fail for every scene."""

    folder: Path
    jobs: tuple[SceneJob, ...]
    model: Path

    @classmethod
    def plan(
        cls,
        model: Path,
        scenes: Sequence[Path],
        folder: Path,
        choices: SceneSpec = _AS_FILED,
        *,
        options: MapOptions = AS_SAVED,
        confidence: bool = False,
        probabilities: bool = False,
        anyway: bool = False,
        overwrite: bool = False,
        separate: bool = False,
        copy_model: bool = False,
    ) -> "Batch":
        """`choices` hold for every scene; their paths are not used.

        With `copy_model`, the jobs read a copy in the maps' folder, which a cluster shares. With `separate`,
        tiles that adjoin do not read each other's edges.
        """
        saved, folder = load_model(model), folder.absolute()
        if not any(map(os.path.lexists, scenes)):
            local_file(scenes[0])
        layers = [*choices.masks, choices.area_file, *(extra.path for extra in choices.extras)]
        shared = [local_file(path) for path in layers if path]
        if any(folder.resolve() == (path if path.is_dir() else path.parent).resolve() for path in scenes):
            raise QuadratError(
                "{folder} holds the scenes, and the maps take their names. Choose another folder for them.",
                folder=folder,
            )
        method = Method(
            file_digest(model), choices, options.recipe(saved), confidence, probabilities, not separate
        )
        jobs, read = [], folder / RECORDS_FOLDER / _MODEL_COPY if copy_model else model
        dates = len(saved.bands.dates) or 1
        bands = len(saved.bands.measured) // dates
        for name, paths in find_scenes(scenes, [folder, model, *shared], dates, bands):
            own = msgspec.structs.replace(method, choices=_choices_for(paths, choices))
            jobs.append(SceneJob(name, paths, read, folder, own, overwrite, anyway))
        if unused := set(choices.dates).difference(*(job.method.choices.dates for job in jobs)):
            raise QuadratError(
                "{path} is given a date, but is none of the image's files. Check its name.",
                path=min(unused)[0],
            )
        if not separate:
            specs = [replace(job.method.choices, paths=job.paths) for job in jobs]
            places = placements(specs, saved, method.recipe.cleanup)
            jobs = [
                msgspec.structs.replace(job, placement=own) for job, own in zip(jobs, places, strict=True)
            ]
        return cls(folder, tuple(jobs), model)

    @property
    def areas_path(self) -> Path:
        return self.folder / AREAS_FILE

    def run(
        self,
        progress: Progress = no_progress,
        report: Callable[[SceneResult], None] = lambda _: None,
        scheduler: str | None = None,
        notify: Callable[[Message], None] = lambda _: None,
    ) -> list[SceneResult]:
        """`report` hears of each scene as it ends. `scheduler` is the address of a Dask cluster."""
        results: dict[str, SceneResult] = {}

        def ended(job: SceneJob, problem: str | None, was_current: bool = False) -> None:
            record = None if problem else read_record(self.folder, job.name)
            if not (problem or (record and record.areas)):
                problem = tr(
                    "The map was not written to {folder}. The workers must share it.", folder=self.folder
                )
            results[job.name] = (
                _result(job, record, was_current)
                if record and not problem
                else SceneResult(job.name, job.map_path, problem)
            )
            report(results[job.name])

        with nullcontext() if scheduler is None else connected(scheduler) as client, self._own_folder():
            if self.jobs[0].model != self.model:
                with staged(self.jobs[0].model) as [draft]:
                    shutil.copyfile(self.model, draft)
            for job in self.jobs:
                progress(0)
                if not job.overwrite and job.current_record():
                    ended(job, None, was_current=True)
            pending = [job for job in self.jobs if job.name not in results]
            pending.sort(key=lambda job: job.placement.turn if job.placement else ("", 0, 0))
            outcomes = on_cluster(client, pending, progress, notify) if client else _here(pending, progress)
            with closing(outcomes):
                for job, outcome in outcomes:
                    ended(job, outcome.problem)
            remove_drafts(self.folder, [job.map_path for job in self.jobs])
            ordered = [results[job.name] for job in self.jobs]
            self.write_tables(ordered)
        return ordered

    @contextmanager
    def _own_folder(self) -> Iterator[None]:
        records = self.folder / RECORDS_FOLDER
        if self.folder.is_dir():
            inputs = [path for job in self.jobs for path in job.paths]
            for table in (AREAS_FILE, SCENES_FILE):
                check_output(self.folder / table, inputs, self.jobs[0].overwrite or records.is_dir())
        with output_folder(records):
            lock = FileLock(records / "lock", timeout=0)
            with explained(self.folder):
                try:
                    lock.acquire()
                except Timeout:
                    raise QuadratError(
                        "Another batch is writing to {folder}. Let it finish, or choose another folder.",
                        folder=self.folder,
                    ) from None
            try:
                yield
            finally:
                lock.release()

    def write_tables(self, results: Sequence[SceneResult]) -> None:
        """Also of the folder's other maps, where they were made in the same way and are still current."""
        results = list(results)
        for name in set(recorded_names(self.folder)) - {result.name for result in results}:
            if record := read_record(self.folder, name):
                job = msgspec.structs.replace(self.jobs[0], name=name, paths=record.paths, placement=None)
                results += [_result(job, record, True)] if job.current_record() else []
        results.sort(key=lambda result: result.name)
        _write_table(self.areas_path, _area_rows(results))
        _write_table(self.folder / SCENES_FILE, _scene_rows(results))


def _result(job: SceneJob, record: Record, was_current: bool) -> SceneResult:
    areas, check = record.areas or (), spot_check_of(job.folder, job.name)
    return SceneResult(
        job.name, job.map_path, None, areas, record.notes, was_current, record.unfamiliar, record.doubt, check
    )


def _area_rows(results: Sequence[SceneResult]) -> Iterator[Sequence[object]]:
    yield "scene", "class", "code", "pixels", "area_ha", "percent"
    for result in results:
        sizes = [area.pixels if area.hectares is None else area.hectares for area in result.areas]
        for area, size in zip(result.areas, sizes, strict=True):
            percent = round(100 * size / (sum(sizes) or 1), 2)
            yield result.name, area.name, area.value, area.pixels, area.hectares, percent


def _scene_rows(results: Sequence[SceneResult]) -> Iterator[Sequence[object]]:
    checked = "agreed", "differed", "cant_tell", "target", "low", "high", "verdict"
    yield "scene", "doubt", "unfamiliar", *checked, "problem"
    for result in ranked(results):
        check = result.check
        figures = [*check, *np.round(check.bounds, 3), check.verdict] if check else [None] * len(checked)
        yield result.name, result.doubt, result.unfamiliar, *figures, result.problem


def _write_table(path: Path, rows: Iterable[Sequence[object]]) -> None:
    with staged(path) as [draft], draft.open("w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file).writerows(
            [spreadsheet_text(cell) if isinstance(cell, str) else cell for cell in row] for row in rows
        )


def _here(jobs: Sequence[SceneJob], progress: Progress) -> Generator[tuple[SceneJob, Outcome]]:
    """One scene at a time, since each fills the cores."""
    try:
        for done, job in enumerate(jobs):
            own = part(progress, done / len(jobs), (done + 1) / len(jobs))
            own(0)
            yield job, attempt(job, partial(start, job, progress=own))
    finally:
        shared_by_tiles.cache_clear()


def _choices_for(paths: Sequence[Path], choices: SceneSpec) -> SceneSpec:
    """Without the dates that are stated for other scenes' files."""

    def is_own(dated: Path) -> bool:
        return any(path.is_relative_to(dated) or dated.is_relative_to(path) for path in paths)

    return replace(
        choices, paths=(), dates=tuple(each for each in choices.dates if is_own(each[0].absolute()))
    )
