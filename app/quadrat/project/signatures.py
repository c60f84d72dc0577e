"""Signatures of what a model or a map depends on. They come from content, never from the names of files."""

import hashlib
import zlib
from collections.abc import Iterable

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
    """The same while the same pixels have the same values to map. It covers the whole recipe."""
    spec = scene.spec
    indices = [(band.date, band.channel) for band in scene.bands if band.role is BandRole.INDEX]
    values = scene.fingerprint, scene.recipe.digest, spec.units, spec.conversions, spec.reflectance
    return _of_scene(scene, scene.used_bands, values, scene.extras_digest, indices)


def extent_signature(scene: Scene) -> str:
    """The same while the same pixels are mapped. No extra layer, index or corrected date changes those."""
    codes = sorted({str(band.codes) for band in scene.recipe.bands if band.codes})
    return _of_scene(scene, imagery_bands(scene, None), codes, scene.recipe.mask_band_codes)


def _of_scene(scene: Scene, *parts: object) -> str:
    spec = scene.spec
    choices = spec.mask_bands, spec.use_quality_band, spec.nodata, spec.find_fill, spec.pixel_size
    fills_gaps = (spec.fill_gaps, spec.fills_from_one_date) if len(scene.dates) > 1 else ()
    if scene.parcels:
        parts = *parts, scene.parcels.digest
    found = signature_of(*parts, choices, fills_gaps, scene.limits_digest, scene.validity_digest)
    return dict(spec.former_signatures).get(found, found)


def training_signature(settings: LoopSettings, scene: Scene, tables: Iterable[Labels]) -> str:
    choices = settings.strategy, settings.classifier, settings.families, settings.context, settings.seed
    labels = [hashlib.sha256(np.stack(each.named.columns).astype("<i8").data).hexdigest() for each in tables]
    return signature_of(choices, settings.c, settings.gamma, ground_signature(scene), labels)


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
    return signature_of(made, ground_signature(scene), cleanup, left_out, decision, corrections)


def signature_of(*parts: object) -> str:
    return hashlib.sha256(msgspec.json.encode(parts)).hexdigest()
