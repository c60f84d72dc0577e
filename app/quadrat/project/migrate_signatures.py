"""Format 1's fingerprints and signatures, renewed wherever they still hold."""

import hashlib
import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from quadrat.labels import Labels
from quadrat.project.documents import Attachment, Settings, StoredModel, Validation
from quadrat.project.migrate_project import UNCONFIRMED
from quadrat.project.model_file import model_from_bytes
from quadrat.project.project import Project
from quadrat.project.scene_record import SceneRecord
from quadrat.project.signatures import ground_signature, map_signature, training_signature
from quadrat.scene.raster_scene import RasterScene
from quadrat.scene.scene import Scene
from quadrat.tiles import Window

_WHOLE_FINGERPRINT_VALUES = 8_000_000
# Up to this minimum mapping unit, clean-up gives the map that it gave.
_SAME_CLEANUP = 32


def fingerprints(scene: Scene) -> set[str]:
    """Every fingerprint under which some release may know this scene."""
    if not isinstance(scene, RasterScene) or math.prod(scene.stored.shape) <= _WHOLE_FINGERPRINT_VALUES:
        return {scene.fingerprint}
    bands, height, width = scene.stored.shape
    digest = hashlib.sha256(f"{bands} {height} {width}".encode())
    for down, across in ((2, 3), (4, 4), (6, 5)):
        window = Window(height * down // 8, width * across // 8, 1, 64).clipped(scene.grid.window)
        for values in scene.stored.read(window, 1, range(bands)):
            digest.update(np.nan_to_num(values.astype("<f8")).tobytes())
    return {scene.fingerprint, digest.hexdigest()}


def is_record_of(record: SceneRecord, scene: Scene) -> bool:
    if record.fingerprint.startswith(UNCONFIRMED):
        return record.fingerprint.removeprefix(UNCONFIRMED) in fingerprints(scene)
    return record.fingerprint == scene.fingerprint


def renew_signatures(project: Project, scene: Scene, tables: Sequence[Labels]) -> None:
    """For the current scene. `tables` are the labels that its model would be trained on now."""
    if not project.scenes[project.current_scene].fingerprint.startswith(UNCONFIRMED):
        return
    spec, settings, classes = scene.spec, project.document(Settings), project.log.state.classes
    files = [path.name for path in spec.masks], spec.area_file and spec.area_file.name
    ground = repr((scene.used_bands, files, spec.area_outline, spec.mask_bands, spec.use_quality_band))
    loop, cleanup = settings.loop, settings.cleanup
    choices = loop.strategy, loop.classifier, loop.context, loop.seed, loop.c, loop.gamma
    digest = hashlib.sha256(f"{choices} {ground}".encode())
    for labels in tables:
        digest.update(np.stack(labels.named.columns).astype("<i8").tobytes())
    stored, validation = project.document(StoredModel), project.document(Validation)
    if stored.digest == digest.hexdigest():
        stored = replace(stored, digest=training_signature(loop, scene, tables))
    content = project.attachment(Attachment.MODEL) or b""
    tidying = f"Cleanup(majority_size={cleanup.majority_size}, minimum_pixels={cleanup.minimum_pixels})"
    left_out = sorted(entry.code for entry in classes if entry.left_out)
    old_map = f"{hashlib.sha256(content).hexdigest()} {ground} {tidying} {left_out}"
    if validation.map_signature == old_map and cleanup.minimum_pixels <= _SAME_CLEANUP:
        validation = replace(
            validation, map_signature=map_signature(model_from_bytes(content), scene, cleanup, classes)
        )
    # A sample that passed over left-out ground has another signature here, and never described the whole map.
    if validation.ground_signature == ground:
        validation = replace(validation, ground_signature=ground_signature(scene))
    project.store(stored, validation)
