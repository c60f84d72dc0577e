"""Carries labels to another date or flight line with the same bands, and lets them fade there."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from quadrat.arrays import Array, ClassCodes
from quadrat.features.samples import LabelledSamples, Samples
from quadrat.features.scaling import Scaling
from quadrat.labels import EARLIER
from quadrat.learning.distances import squared_distances
from quadrat.learning.familiar_ground import FamiliarGround
from quadrat.learning.reduction import fair_rows, regions
from quadrat.legend import NO_CLASS

_MOST_LABELS = 1000
_MOST_LANDMARKS = 400
_PIXELS_AT_ONCE = 4096
# In standard deviations, as the quartiles estimate them.
_WILD = 5
_OLDER_SCENE_WEIGHT = 0.5
# Questions seek out odd pixels, so answers stray from their class's mean more than random ones would.
_CAUTION = 4
_LEAST_STEADINESS = 0.05
# In new labels of the same class.
_HALF_LIFE, _LEAST_WEIGHT = 5, 0.02
# From so many new labels, spread over classes, earlier ones stand in only for classes that have none. They
# must go some time, since they have no surroundings and so keep spatial context off.
_ENOUGH_IF_ALL_MOVED, _ENOUGH_IF_NONE_MOVED = 15, 80


class EarlierLabels(NamedTuple):
    """The training labels of one earlier scene."""

    labels: LabelledSamples
    band_mean: Array
    band_spread: Array
    """Both are that scene's `band_statistics`."""


def band_statistics(image_sample: Array) -> tuple[Array, Array]:
    """Each band's mean and standard deviation, without wild values such as unmasked cloud."""
    low, middle, high = np.quantile(image_sample, [0.25, 0.5, 0.75], axis=0)
    usual = (np.abs(image_sample - middle) <= _WILD * (high - low) / 1.349) | (low == high)
    return image_sample.mean(axis=0, dtype=float, where=usual), image_sample.std(
        axis=0, dtype=float, where=usual
    )


def transferred(
    earlier: Sequence[EarlierLabels], image_sample: Array, own_spectra: Array, own_codes: ClassCodes
) -> LabelledSamples:
    """The labels of earlier scenes, oldest first, as they would look in this one. In the end none is left."""
    own, own_codes = _some(own_spectra, own_codes, _MOST_LABELS)
    brought, counts = _brought(earlier, image_sample, own, own_codes), np.bincount(own_codes, minlength=256)
    successors = counts[brought.codes]
    weights = brought.weights * 0.5 ** (successors / _HALF_LIFE)
    trust = np.array([brought.weights[brought.codes == code].max(initial=0) for code in range(len(counts))])
    steady_share = trust @ counts / max(1, counts[trust > 0].sum())
    enough = np.interp(steady_share, (0, 1), (_ENOUGH_IF_ALL_MOVED, _ENOUGH_IF_NONE_MOVED))
    handed_over = np.minimum(counts, 0.4 * enough).sum() >= enough
    kept = np.flatnonzero((successors == 0) | ((weights >= _LEAST_WEIGHT) & ~handed_over))
    return replace(brought, pixels=np.full(len(brought), EARLIER), weights=weights)[kept]


def novelty(
    earlier: Sequence[EarlierLabels], image_sample: Array, own_spectra: Array, own_codes: ClassCodes
) -> Callable[[Samples], Array]:
    """A measure from 0 to 1 of how unlike every label, earlier or new, a pixel is. Any thread may call it.

    Above 0.5 it is unfamiliar by `FamiliarGround`, the measure that also judges a saved model's scenes.
    """
    scaling, (own, own_codes) = _scaling(image_sample), _some(own_spectra, own_codes, _MOST_LANDMARKS)
    scaling = scaling.times(scaling.band_count**-0.5)
    brought = _brought(earlier, image_sample, own, own_codes)
    rows = fair_rows(brought.codes, brought.groups, _MOST_LANDMARKS, np.random.default_rng(0))
    familiar = FamiliarGround(
        scaling.apply(np.vstack([brought.samples.spectra[rows], own])), brought.groups[rows]
    )

    def measure(samples: Samples) -> Array:
        return np.asarray(
            1 - 1 / (1 + familiar.remoteness(scaling.apply(samples.spectra)).clip(max=100) ** 4)
        )

    return measure


def _brought(
    earlier: Sequence[EarlierLabels], image_sample: Array, own: Array, own_codes: ClassCodes
) -> LabelledSamples:
    parts, scaling = [], _scaling(image_sample)
    for age, ground in enumerate(reversed(earlier)):
        labels = ground.labels
        labels = labels[fair_rows(labels.codes, labels.groups, _MOST_LABELS, np.random.default_rng(0))]
        codes, spectra = labels.codes, _aligned(ground._replace(labels=labels), image_sample, own, own_codes)
        weights = np.full(len(labels), _OLDER_SCENE_WEIGHT**age)
        for code in np.intersect1d(codes, own_codes):
            old, new = spectra[codes == code], own[own_codes == code]
            steadiness = _steadiness(scaling.apply(old), scaling.apply(new))
            # A class that has moved, as with the season, is moved after it, and trusted less.
            spectra[codes == code] += (1 - steadiness) * (new.mean(axis=0) - old.mean(axis=0))
            weights[codes == code] *= max(steadiness**2, _LEAST_STEADINESS)
        parts.append(LabelledSamples.transferred(spectra, codes, regions(codes, labels.groups), weights))
    return LabelledSamples.joined(parts)


def _aligned(ground: EarlierLabels, image_sample: Array, own: Array, own_codes: ClassCodes) -> Array:
    """Stretched band by band to this scene's mean and spread, unless the spectra fit better as they are.

    The stretch undoes another sun, haze or gain, but harms where only the mix of land cover differs.
    """
    scaling, (mean, spread) = _scaling(image_sample), band_statistics(image_sample)
    gain = np.divide(spread, ground.band_spread, out=np.ones(len(spread)), where=ground.band_spread > 0)
    typical, shared = scaling.apply(image_sample[:_PIXELS_AT_ONCE]), np.isin(own_codes, ground.labels.codes)

    def misfit(spectra: Array) -> float:
        scaled = scaling.apply(spectra)
        if not shared.any():
            return float(np.median(squared_distances(scaled, typical).min(axis=1)))
        squares = squared_distances(scaling.apply(own[shared]), scaled)
        return float(
            np.median(np.where(own_codes[shared, None] == ground.labels.codes, squares, np.inf).min(axis=1))
        )

    return min(
        (ground.labels.samples.spectra - ground.band_mean) * gain + mean,
        ground.labels.samples.spectra,
        key=misfit,
    ).astype(np.float32)


def _steadiness(old: Array, new: Array) -> float:
    """The share of the distance between the two means that chance explains, as James and Stein shrink it."""
    scatter = old.var(axis=0, ddof=1).sum() if len(old) > 1 else np.inf
    by_chance = _CAUTION * scatter * (1 / len(new) + 1 / len(old))
    return min(1.0, float(by_chance / (np.square(new.mean(axis=0) - old.mean(axis=0)).sum() + 1e-12)))


def _scaling(image_sample: Array) -> Scaling:
    mean, spread = band_statistics(image_sample)
    return Scaling(mean, np.divide(1, spread, out=np.zeros_like(spread), where=spread > 0))


def _some(spectra: Array, codes: ClassCodes, limit: int) -> tuple[Array, Array]:
    rows = np.flatnonzero(codes != NO_CLASS)
    rows = rows[fair_rows(codes[rows], rows, limit, np.random.default_rng(0))]
    return spectra[rows].astype(np.float32), codes[rows].astype(np.uint8)
