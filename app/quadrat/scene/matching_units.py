"""Bringing labelled spectra into the units of the image that they are to map."""

from collections.abc import Sequence
from pathlib import Path

from quadrat.arrays import Array
from quadrat.features.statistics import standard_scaling
from quadrat.io.rasters.units import Units, converted
from quadrat.messages import Message, QuadratError
from quadrat.scene.comparison import (
    Certainty,
    Part,
    declared_conversions,
    described,
    distance_to,
    other_magnitude,
)
from quadrat.scene.scene import Scene


def spectra_in_units_of(scene: Scene, spectra: Array, path: Path) -> tuple[Array, list[Message]]:
    """Labelled spectra as the image would store them, with a note if that took a conversion."""
    sample = scene.sample(2000).values
    scaling, some = standard_scaling(sample), spectra[:: len(spectra) // 200 + 1]
    ground = scaling.apply(sample)

    def misfit(conversions: Sequence[Units]) -> float:
        return distance_to(ground, scaling.apply(converted(some, conversions, axis=1)))

    count = spectra.shape[1]
    units = [scene.bands[band].units for band in scene.used_bands]
    image, as_stored = Part.of(sample, units, Certainty.DECLARED), [Units()] * count
    declared = declared_conversions(image, Part.of(some, [None] * count, Certainty.UNKNOWN))
    if misfit(declared) < misfit(as_stored) / 2:
        note = Message("The spectra in {path} were converted to the image's units.", path=path)
        return converted(spectra, declared, axis=1), [note]
    difference = other_magnitude(some, image.brightness)
    for slip in (Units(1, 1000), Units(1, -1000), Units(2), Units(0.5), Units(10), Units(0.1)):
        if misfit([slip.inverse] * count) < misfit(as_stored) / 4:
            difference = slip
    if difference and not scene.is_table and not scene.spec.units:
        raise QuadratError(
            "The spectra in {path} are not in the image's units: they are {difference}. Convert them, or "
            "state the scale and offset that turn the image's values into theirs (--scale, --offset).",
            path=path,
            difference=described(difference),
        )
    return spectra, []
