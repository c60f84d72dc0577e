"""Writing a program's labelling as a project, for the window to go on with."""

import shutil
import warnings
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import rasterio
from rasterio.errors import NotGeoreferencedWarning

from quadrat.api.array_images import ArrayImage
from quadrat.api.scenes import ARRAY_IMAGES
from quadrat.api.tables import is_temporary
from quadrat.io.outputs import check_output, staged
from quadrat.io.rasters.units import Units
from quadrat.labels import Labels, Role
from quadrat.legend import MapClass
from quadrat.messages import QuadratError
from quadrat.project import drafts
from quadrat.project.documents import Attachment
from quadrat.project.history import SetClasses, SetLabels, StepSource
from quadrat.project.project import Project
from quadrat.project.scene_record import SceneRecord, moved
from quadrat.scene.collection import Collection, CollectionImage
from quadrat.scene.scene import Scene
from quadrat.scene.spec import SceneSpec
from quadrat.workflow.collection_opening import collection_of, open_imagery


def save_project(
    path: Path,
    scene: Scene,
    classes: tuple[MapClass, ...],
    labels: Labels,
    documents: list[object],
    model: bytes,
) -> None:
    """Whatever of the scene is only in memory is written beside the project, since a project names files."""
    if path.suffix.lower() != drafts.SUFFIX:
        raise QuadratError(
            "The window knows a project by its name. End {path} with {suffix}.",
            path=path,
            suffix=drafts.SUFFIX,
        )
    check_output(path, scene.files)
    record = _record_of(scene, path)
    with TemporaryDirectory() as folder, closing(Project(Path(folder, path.name), create=True)) as project:
        scene_id = project.put_scene(record)
        project.log.record(StepSource.IMPORT, SetClasses(classes), SetLabels(scene_id, Role.TRAINING, labels))
        project.store(*documents, attachments={Attachment.MODEL: model})
        project.save_as(path, scene.files)


def _record_of(scene: Scene, project: Path) -> SceneRecord:
    if isinstance(scene, Collection) and scene.given:
        members = list(scene.members)
        for number, given in scene.given.items():
            spec = _in_files(given, project, f"{number}_")
            members[number] = CollectionImage(
                members[number].name, spec, given.grid, is_new=members[number].is_new
            )
        with closing(collection_of(members)) as collection:
            return SceneRecord.of(collection)
    if (spec := _in_files(scene, project)) == scene.spec:
        return SceneRecord.of(scene)
    with closing(open_imagery(spec)) as filed:
        return SceneRecord.of(filed)


def _in_files(scene: Scene, project: Path, prefix: str = "") -> SceneSpec:
    """Files that an earlier saving of this project wrote may be replaced, and no others."""
    copies: list[Path] = []

    def beside(name: str) -> Path:
        path = project.with_name(f"{project.stem}_{prefix}{name}")
        check_output(path, scene.files, overwrite=project.exists())
        return path

    def kept(path: Path) -> Path:
        if not is_temporary(path):
            return path
        copies.append(beside(f"shapes_{len(copies) + 1}{path.suffix}"))
        with staged(copies[-1]) as [draft]:
            shutil.copyfile(path, draft)
        return copies[-1]

    spec = moved(scene.spec, kept)
    if (image := ARRAY_IMAGES.get(scene)) is None:
        return spec
    files = {
        day: beside(f"image_{day}.tif" if day else "image.tif")
        for day in dict.fromkeys(band.date for band in image.bands)
    }
    for day, path in files.items():
        _write_image(path, image, [at for at, band in enumerate(image.bands) if band.date == day])
    return replace(spec, paths=tuple(files.values()))


def _write_image(path: Path, image: ArrayImage, positions: list[int]) -> None:
    bands = [image.bands[at] for at in positions]
    dtype = (
        np.promote_types(image.values.dtype, np.float32)
        if image.values.dtype.kind == "f"
        else image.values.dtype
    )
    options = {
        "count": len(bands),
        "dtype": dtype.name,
        "nodata": bands[0].nodata,
        "compress": "deflate",
        "tiled": True,
    }
    # GDAL would take the fourth of four bands of 8 bits for transparency.
    options |= {"photometric": "minisblack", "bigtiff": "if_safer", "interleave": "band"}
    with (
        staged(path) as [draft],
        warnings.catch_warnings(action="ignore", category=NotGeoreferencedWarning),
        rasterio.open(draft, "w", "GTiff", **image.grid.profile, **options) as dataset,
    ):
        for number, (at, band) in enumerate(zip(positions, bands, strict=True), 1):
            dataset.write(image.values[at].astype(dtype.name), number)
            dataset.set_band_description(number, band.name)
            if band.wavelength:
                dataset.update_tags(number, wavelength=band.wavelength, wavelength_units="Nanometers")
        if any(band.units for band in bands):
            dataset.scales, dataset.offsets = zip(*(band.units or Units() for band in bands), strict=True)
        if image.valid is not None:
            dataset.write_mask(image.valid)
