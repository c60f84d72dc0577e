"""The report's methods, where the parcel is the unit."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from quadrat.accuracy.kinds import AccuracyKind
from quadrat.messages import tr
from quadrat.workflow.reporting.assessment import Accuracy
from quadrat.workflow.reporting.report_tables import estimate_text

if TYPE_CHECKING:
    from quadrat.workflow.maps.parcel_map import ParcelClasses


def classifying_parcels(found: "ParcelClasses") -> Iterator[str]:
    parcels = found.parcels
    yield tr(
        "Each parcel of {name} was given one class, from the mean of its pixels' features, in which those at "
        "its rim count for little.",
        name=parcels.layer.path.name,
    )
    if parcels.declared:
        yield tr(
            "The classes declared in the field “{field}” were the labels, and each parcel was predicted by a "
            "classifier that was trained without its own declaration.",
            field=parcels.declared.field,
        )
    if checked := int(found.is_checked.sum()):
        yield tr("Parcels whose class is the analyst's own answer numbered {count:,}.", count=checked)
    yield from map(str, found.summary())


def assessing_parcels(accuracy: Accuracy) -> Iterator[str]:
    assert accuracy.parcels is not None
    if (sampling := accuracy.sampling) and sampling.design:
        yield tr(
            "For validation, {size:,} whole parcels were drawn at random (seed {seed}) from {strata} strata "
            "of class and size, and were presented in shuffled order without the map's class. Each stratum "
            "was weighted by its parcels or by its area (Olofsson et al. 2014; Stehman 2014).",
            size=sampling.size,
            seed=sampling.design.seed,
            strata=len(sampling.frame.strata),
        )
    elif accuracy.kind is AccuracyKind.CROSS_VALIDATION:
        yield tr("The labelled parcels were cross-validated, each held out whole.")
    else:
        yield tr("The reference parcels were not treated as a probability sample.")
    yield tr(
        "Of the {count:,} parcels compared, {by_count} agreed by count and {by_area} by area, with 95% "
        "intervals.",
        count=accuracy.matrix.total,
        by_count=estimate_text(accuracy.parcels.by_count),
        by_area=estimate_text(accuracy.parcels.by_area),
    )
