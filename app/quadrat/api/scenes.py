"""Opening imagery, and reading labels onto it."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import date
from functools import partial
from os import PathLike
from pathlib import Path
from typing import Any, cast

import numpy as np

from quadrat.arrays import Array
from quadrat.io.backgrounds import AsLabels
from quadrat.io.grid import Grid
from quadrat.io.labels.label_raster import LabelRaster, marks_of_raster
from quadrat.io.labels.label_set import LabelOptions, LabelSet
from quadrat.io.labels.placing import settle
from quadrat.io.legends import Legend
from quadrat.io.sensors.dates import stated_date
from quadrat.messages import QuadratError
from quadrat.progress import Progress
from quadrat.scene import opening
from quadrat.scene.label_reading import valid_at
from quadrat.scene.scene import Extra, Scene, SceneSpec, stated_combination
from quadrat.workflow.label_files import read_label_files

File = str | PathLike[str]


def open_scene(
    *source: File | Array,
    wavelengths: Sequence[float] | None = None,
    grid: Grid | None = None,
    add: File | Sequence[File] = (),
    indices: str | Sequence[str] = (),
    dates: Mapping[File, date | str] | None = None,
    **choices: Any,
) -> Scene:
    """One file, band files, tiles, dates or products; or one array of (bands, rows, columns).

    `wavelengths`, in nanometres, and `grid` describe an array. `add` names extra layers, such as a DEM,
    and `dates` maps files to their dates. `choices` are the other fields of `SceneSpec`.
    """
    choices["extras"] = (*choices.get("extras", ()), *map(Extra, paths_of(add)))
    choices["dates"] = tuple((Path(file), stated_date(str(day))) for file, day in (dates or {}).items())
    choices["indices"] = (indices,) if isinstance(indices, str) else tuple(indices)
    choices["combine"] = stated_combination(choices.get("combine", "auto"))
    for name in ("masks", "area_file"):
        if choices.get(name):
            choices[name] = Path(choices[name]) if name == "area_file" else tuple(paths_of(choices[name]))
    match source:
        case [np.ndarray() as values]:
            if values.ndim not in (2, 3) or values.dtype.kind not in "iuf" or not values.size:
                raise QuadratError("An image is an array of real numbers, in bands, rows and columns.")
            cube = np.ma.getdata(values).reshape(-1, *values.shape[-2:])
            valid = (
                np.asarray(~np.ma.getmaskarray(values).reshape(cube.shape).any(axis=0))
                if np.ma.is_masked(values)
                else None
            )
            return opening.array_scene(cube, SceneSpec((), **choices), grid, wavelengths, valid)
    return opening.open_scene(SceneSpec(tuple(paths_of(cast("Sequence[File]", source))), **choices))


def paths_of(files: File | Sequence[File]) -> list[Path]:
    return [Path(files)] if isinstance(files, str | PathLike) else [Path(file) for file in files]


def labels_on(
    scene: Scene, labels: File | Sequence[File] | Array, options: LabelOptions, progress: Progress
) -> list[LabelSet]:
    """An array holds a class value for each pixel, and 0 where there is none."""
    if not isinstance(labels, np.ndarray):
        return read_label_files(paths_of(labels), scene, options, progress)
    if labels.shape != scene.grid.window[2:]:
        raise QuadratError("An array of labels must have the image's rows and columns.")
    raster, name = (
        LabelRaster(Grid(*labels.shape[::-1]), lambda window: labels[window.slices], Legend()),
        Path("array"),
    )
    marks = marks_of_raster(
        name, raster, scene.grid, replace(options, background=AsLabels(assumed=False)), progress
    )
    return [settle(name, marks, scene.grid, partial(valid_at, scene, progress))]
