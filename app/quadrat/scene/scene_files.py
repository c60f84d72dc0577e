"""The files that a scene's spec names, opened."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from quadrat.io.archives import folder_of, is_archive
from quadrat.io.offline import local_file
from quadrat.io.rasters.band_file import BandFile
from quadrat.io.rasters.chunked_source import CACHE_BYTES
from quadrat.io.sensors.products import image_files
from quadrat.io.sensors.registry import open_band_file
from quadrat.messages import QuadratError
from quadrat.scene.arrangement import granules_of
from quadrat.scene.footprints import union_grid
from quadrat.scene.mosaic import mosaic_of
from quadrat.scene.scene import SceneSpec


def open_files(
    paths: Sequence[Path], variable: str | None = None, encoding: str | None = None
) -> list[BandFile]:
    return [open_band_file(path, variable, encoding, CACHE_BYTES // len(paths)) for path in paths]


def with_stated_dates(files: Sequence[BandFile], spec: SceneSpec) -> list[BandFile]:
    files = list(files)
    for path, day in spec.dates:
        place = local_file(path)
        place = (folder_of(place) if is_archive(place) else place).resolve()
        meant = [
            at
            for at, file in enumerate(files)
            if any(own.resolve().is_relative_to(place) for own in file.files)
        ]
        if not meant:
            raise QuadratError(
                "{path} is given a date, but is none of the image's files. Check its name.", path=path
            )
        for at in meant:
            files[at] = replace(files[at], date=day)
    return files


def extra_files(spec: SceneSpec) -> list[tuple[BandFile, bool | None]]:
    """Each with whether it is elevation. Tiles whose names differ only in their numbers are one layer."""
    paths = [(path, extra) for extra in spec.extras for path in image_files([extra.path])[0]]
    opened = open_files([path for path, _ in paths], encoding=spec.encoding)
    families: dict[tuple[str, bool | None], list[BandFile]] = defaultdict(list)
    for file, (_, extra) in zip(opened, paths, strict=True):
        families[re.sub(r"(?i)[nsew]?\d+", "", file.path.name), extra.is_elevation].append(file)
    layers = []
    for (_, is_elevation), files in families.items():
        granules = granules_of(files)
        joined = files if len(granules) == 1 else [mosaic_of(granules, union_grid(files))]
        layers += [(file, is_elevation) for file in joined]
    return layers
