"""Signatures of what a model or a map depends on. They come from content, never from the names of files."""

import hashlib
import zlib
from collections.abc import Iterable
from datetime import date

import msgspec
import numpy as np

from quadrat.decision import BY_VOTE, Decision
from quadrat.edits import MapEdit
from quadrat.features.cleanup import Cleanup
from quadrat.labels import Labels
from quadrat.learning.model import Model
from quadrat.learning.settings import LoopSettings
from quadrat.legend import MapClass
from quadrat.project.history import GivenMap
from quadrat.scene.scene import BandRole, Scene
from quadrat.scene.series import imagery_bands


def ground_signature(scene: Scene) -> str:
    """The same while the same pixels have the same values to map."""
    indices = [band.channel for band in scene.bands if band.role is BandRole.INDEX]
    digest = f"{scene.limits_digest} {scene.extras_digest}".strip()
    return _ground(scene, scene.used_bands, digest, scene.dates, indices)


def extent_signature(scene: Scene) -> str:
    """The same while the same pixels are mapped. No extra layer, index or corrected date changes those."""
    return _ground(scene, imagery_bands(scene, None), scene.limits_digest, [], [])


def _ground(scene: Scene, bands: list[int], digest: str, dates: list[date], indices: list[str]) -> str:
    spec = scene.spec
    fill = spec.nodata, spec.find_fill
    choices = bands, spec.mask_bands, spec.use_quality_band, fill, spec.conversions
    series = (dates, spec.fill_gaps) if len(scene.dates) > 1 else ()
    return _signature(choices, digest, series, indices)


def training_signature(settings: LoopSettings, scene: Scene, tables: Iterable[Labels]) -> str:
    choices = settings.strategy, settings.classifier, settings.families, settings.context, settings.seed
    labels = [hashlib.sha256(np.stack(each.named.columns).astype("<i8").data).hexdigest() for each in tables]
    return _signature(choices, settings.c, settings.gamma, ground_signature(scene), labels)


def map_signature(
    source: Model | GivenMap | None,
    scene: Scene,
    cleanup: Cleanup,
    classes: Iterable[MapClass],
    decision: Decision = BY_VOTE,
    edits: Iterable[MapEdit] = (),
) -> str:
    """The same for as long as the exported map would be."""
    left_out = sorted(entry.code for entry in classes if entry.left_out)
    made = (
        (zlib.crc32(source.geotiff), source.codes)
        if isinstance(source, GivenMap)
        else source and source.digest
    )
    corrections = [
        (zlib.crc32(edit.ground.ends.astype("<i8").tobytes()), edit.to, edit.only) for edit in edits
    ]
    return _signature(made, ground_signature(scene), cleanup, left_out, decision, corrections)


def _signature(*parts: object) -> str:
    return hashlib.sha256(msgspec.json.encode(parts)).hexdigest()
