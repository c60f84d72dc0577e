"""The report's account of how each accuracy was found."""

from collections.abc import Iterator

from quadrat.accuracy.allocation import least_per_class
from quadrat.accuracy.design import Allocation, Design
from quadrat.accuracy.kinds import AccuracyKind
from quadrat.messages import tr
from quadrat.workflow.reporting.assessment import Accuracy, Sampling
from quadrat.workflow.reporting.parcel_methods import assessing_parcels
from quadrat.workflow.reporting.report_tables import kappa_text, overall_text


def assessment_methods(accuracy: Accuracy) -> Iterator[str]:
    figures = {
        "overall": overall_text(accuracy),
        "kappa": kappa_text(accuracy.figures.kappa),
        "count": accuracy.matrix.total,
    }
    if accuracy.about_reference:
        yield accuracy.about_reference
    if accuracy.parcels:
        yield from assessing_parcels(accuracy)
    elif accuracy.sampling is not None and accuracy.is_agreement:
        yield from _sampling(accuracy.sampling)
        yield tr(
            "From the {count:,} pixels compared, agreement with the interpreter and its 95% confidence "
            "interval were estimated at {overall}.",
            **figures,
        )
    elif accuracy.sampling is not None:
        yield from _sampling(accuracy.sampling)
        yield tr(
            "From the {count:,} pixels compared, overall accuracy and its 95% confidence interval were "
            "estimated at {overall}.",
            **figures,
        )
    elif accuracy.kind is AccuracyKind.REFERENCE:
        yield tr(
            "Agreement with {count:,} reference pixels, which were not treated as a probability sample, was "
            "{overall} (Kappa {kappa}).",
            **figures,
        )
    else:
        yield tr(
            "Cross-validation on {count:,} training labels, with each polygon, stroke or patch kept in one "
            "fold, gave {overall} (Kappa {kappa}); this is not an estimate of the map's accuracy.",
            **figures,
        )


def _sampling(sampling: Sampling) -> Iterator[str]:
    design = sampling.design
    if design is None and sampling.mapped:
        yield tr(
            "The {size:,} reference pixels were taken to be a random sample of {strata} strata.",
            size=sampling.size,
            strata=len(sampling.frame.strata),
        )
    elif design is None:
        yield tr(
            "The {size:,} reference pixels were taken to be a random sample stratified by the map's classes.",
            size=sampling.size,
        )
    else:
        yield from _design(design, sampling)
    if sampling.unsure:
        yield tr("Best guesses marked unsure ({count:,}) counted as answers.", count=sampling.unsure)
    if sampling.cant_tell:
        yield tr(
            "For the pixels that could not be identified ({count:,}), the intervals allow the map to be "
            "right, or wrong, only half as often as on the rest of their class.",
            count=sampling.cant_tell,
        )
    if sampling.corrected:
        yield tr(
            "Answers corrected after they were first given numbered {count:,}.", count=sampling.corrected
        )
    yield tr(
        "Accuracies and areas were estimated by weighting each stratum by its area ({sources}). "
        "Intervals are mid-p beta intervals on the estimators' variances, which hold for rare classes too.",
        sources="Olofsson et al. 2014" + "; Stehman 2014" * has_other_strata(sampling),
    )
    if sampling.map_changed:
        yield tr(
            "The map changed after the sample was seen, so it was estimated through the strata of the "
            "map that was sampled."
        )
    if sampling.extent_changed:
        yield tr("The map's extent changed too, and the estimates hold only for the area that was sampled.")


def _design(design: Design, sampling: Sampling) -> Iterator[str]:
    frame, allocation = sampling.frame, str(design.allocation.description)
    if design.allocation is Allocation.MINIMUM:
        allocation = tr(
            "{rule}, with at least {minimum} a class (or all of a smaller one)",
            rule=tr("by area and expected error")
            if frame.by_confidence
            else Allocation.PROPORTIONAL.description,
            minimum=least_per_class(frame, design),
        )
    yield tr(
        "For validation, a random sample of {size:,} pixels was drawn with the map's classes as strata "
        "(random seed {seed}), allocated {allocation}.",
        size=sampling.size,
        seed=design.seed,
        allocation=allocation,
    )
    if frame.by_confidence:
        yield tr(
            "Each class was split by how sure the map is, which made {count} strata in all.",
            count=len(frame.strata),
        )
    if sampling.drawn_from:
        yield tr(
            "The sample was drawn from {name}, and written in shuffled order without the map's class.",
            name=sampling.drawn_from,
        )
    else:
        yield tr(
            "The pixels were presented in shuffled order without the map's class, and the answers were "
            "never used for training."
        )


def has_other_strata(sampling: Sampling) -> bool:
    is_from_elsewhere = sampling.design is None and sampling.mapped is not None
    is_split = sampling.frame.by_confidence or sampling.frame.of_parcels
    return sampling.map_changed or is_split or is_from_elsewhere


def unidentified_sentences(count: int) -> Iterator[str]:
    if count:
        yield tr("Pixels that could not be identified ({count:,}) were left out.", count=count)
