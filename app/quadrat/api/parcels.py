"""Parcels for a scene, and their declared classes as labels."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from quadrat.api.keywords import File, Shapes
from quadrat.api.scenes import ARRAY_IMAGES, Image, as_scene
from quadrat.api.tables import as_path
from quadrat.io.class_scheme import read_legend_classes
from quadrat.io.labels.label_set import LabelOptions, under_legend
from quadrat.labels import Labels
from quadrat.legend import MapClass
from quadrat.messages import QuadratError
from quadrat.scene.collection import Collection
from quadrat.scene.scene import Scene
from quadrat.scene.spec import ParcelSource

if TYPE_CHECKING:
    from quadrat.io.parcels import Parcels

ParcelLayer = File | Shapes | ParcelSource
"""A `ParcelSource` can also name the layer, the encoding and the coordinate system."""


def parcel_source(parcels: ParcelLayer | None, declared: str | None = None) -> ParcelSource | None:
    if parcels is None:
        if declared is not None:
            raise QuadratError(
                "Declared classes are a field of the parcels. Give the parcels too (--parcels)."
            )
        return None
    source = parcels if isinstance(parcels, ParcelSource) else ParcelSource(as_path(parcels))
    return replace(source, declared=declared or source.declared)


def with_parcels(image: Image, source: ParcelSource | None) -> Scene:
    """The scene with these parcels as its unit; with None, as it is."""
    scene = as_scene(image)
    if source is None or source == scene.spec.parcels:
        return scene
    if isinstance(scene, Collection):
        raise QuadratError(
            "Parcels go with one image or mosaic, and not with a collection. Map each image by itself."
        )
    divided = scene.with_spec(replace(scene.spec, parcels=source))
    if scene in ARRAY_IMAGES:
        ARRAY_IMAGES[divided] = ARRAY_IMAGES[scene]
    return divided


def is_trained_scene(image: Image, source: ParcelSource | None, trained: Scene) -> bool:
    """Whether an image is the one whose parcels were trained on, and is given with those parcels or none."""
    own = trained.spec.parcels
    assert own is not None and trained.parcels is not None
    if isinstance(image, Scene):
        if replace(image.spec, parcels=own) != trained.spec or image.fingerprint != trained.fingerprint:
            return False
        source = source or image.spec.parcels
    else:
        try:
            if as_scene(image).fingerprint != trained.fingerprint:
                return False
        except QuadratError:
            # Another image may open only with what the model remembers about its product.
            return False
    if source is None or (source := replace(source, declared=source.declared or own.declared)) == own:
        return True
    # A table in memory becomes a new file at every call, so parcels are known by what they hold.
    return source.declared == own.declared and _content(source.on(trained.grid)) == _content(trained.parcels)


def _content(parcels: "Parcels") -> object:
    return parcels.digest, {name: values.tolist() for name, values in parcels.layer.fields.items()}


def labelling_themselves(
    source: ParcelSource | None, labels: Sequence[Path], options: LabelOptions
) -> tuple[ParcelSource | None, list[Path]]:
    """Parcels that are given as labels too, or with no labels at all, hold declared classes.

    Returns the parcels with that field named, and the other label files.
    """
    from quadrat.io.parcels import declared_classes, is_same_file
    from quadrat.io.polygon_layer import read_polygon_layer

    if source is None:
        if not labels:
            raise QuadratError(
                "No labels were given. Give them (--labels), or parcels with declared classes."
            )
        return None, list(labels)
    is_same_layer = source.layer is None or options.layer in (None, source.layer)
    others = [path for path in labels if not (is_same_layer and is_same_file(path, source.path))]
    if labels and len(others) == len(labels):
        return source, others
    source = replace(source, layer=source.layer or options.layer, crs=source.crs or options.crs)
    if source.declared is None:
        layer = read_polygon_layer(source.path, source.layer, source.encoding)
        source = replace(source, declared=declared_classes(layer, options.field).field)
    return source, others


def declared_labels(
    scene: Scene, classes: Sequence[MapClass], legend: Path | None = None
) -> tuple[list[MapClass], Labels]:
    """The classes with those that the scene's parcels declare, and the declarations. A legend names them."""
    from quadrat.workflow.loop.parcel_labels import declarations

    if not (scene.parcels and (column := scene.parcels.declared)):
        return list(classes), Labels()
    if legend is None:
        return declarations(scene.parcels, classes)
    named, places = under_legend(scene.parcels.layer.path, column.classes, read_legend_classes(legend))
    return declarations(scene.parcels, classes, [named[place] for place in places])
