"""Which bands, dates and feature families the map rests on."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from quadrat.arrays import Array, ClassCodes
from quadrat.features.samples import Samples
from quadrat.io.grid import Grid
from quadrat.learning.model import Model
from quadrat.messages import tr
from quadrat.progress import Progress, no_progress
from quadrat.scene.opening import array_scene
from quadrat.scene.scene import Block, Scene
from quadrat.scene.spec import SceneSpec
from quadrat.tiles import Window
from quadrat.workflow.maps.feature_store import FeatureStore
from quadrat.workflow.maps.lattice import Lattice

_MOST_GROUPS = 12
_PATCHES, _PATCH_SIDE = 4, 128
_POINTS = 6000


class Importance(NamedTuple):
    name: str
    change: float
    """Without it, the share of a class's pixels that change class, averaged over the classes."""
    alone: float = 0
    """How much of the map a band or a date gives by itself: 0 is chance, and 1 is all of it."""


@dataclass(frozen=True)
class Importances:
    """Each list has the most important first, and is empty where there is nothing to compare."""

    bands: list[Importance]
    dates: list[Importance]
    families: list[Importance]


def importances(lattice: Lattice, model: Model, progress: Progress = no_progress) -> Importances:
    """A family's features are shuffled among the pixels. A band or a date is guessed from the others by
    least squares, so that no impossible spectrum is made. Bands that stand in for each other then change
    little, which is why each is also tried alone.
    """
    scene, random = lattice.store.scene, np.random.default_rng(0)
    points = random.permutation(lattice.valid_points())[:_POINTS]
    samples = lattice.samples_at(points)[0]
    codes = model.predict(samples, False).codes
    spectra = samples.spectra.astype(np.float64)
    if model.space.spatial:
        # Around pixels of different classes, the rarest first.
        rank = np.empty(len(codes))
        for code in np.unique(codes):
            rank[codes == code] = np.arange(np.count_nonzero(codes == code)) + np.mean(codes == code) / 2
        centres = lattice.pixels_at(points[np.argsort(rank)[:_PATCHES]])
        patches = [scene.read(_patch_around(centre, scene.grid)) for centre in centres.tolist()]
    else:
        patches = [Block(samples.spectra.T[:, None], np.ones((1, len(samples)), bool))]

    def mapped(withheld: Sequence[int]) -> Array:
        return np.concatenate([_classes(model, _guessed(patch, spectra, withheld)) for patch in patches])

    before, groups = mapped([]), (_band_groups(scene), _date_groups(scene))
    ranked, done = [], 0
    for own in groups:
        found = []
        for name, bands in own.items() if len(own) > 1 else ():
            progress(done / sum(map(len, groups)))
            found.append(Importance(name, _change(before, mapped(bands)), _alone(spectra[:, bands], codes)))
            done += 1
        ranked.append(_ranked(found))
    return Importances(ranked[0], ranked[1], _ranked(_families(model, samples, codes, random)))


def _families(
    model: Model, samples: Samples, codes: ClassCodes, random: np.random.Generator
) -> Iterator[Importance]:
    space, start = model.space, 0
    features = space.features(samples)
    for each in space.extractors if len(space.extractors) > 1 else ():
        own, shuffled = slice(start, start := start + each.feature_count), features.copy()
        shuffled[:, own] = random.permutation(features[:, own])
        yield Importance(str(each.title), _change(codes, model.classifier.predict(shuffled)))


def _band_groups(scene: Scene) -> dict[str, list[int]]:
    """Positions among the used bands. A band goes with itself on other dates; narrow ones go in ranges."""
    named: dict[str, list[int]] = defaultdict(list)
    for place, index in enumerate(scene.used_bands):
        band = scene.bands[index]
        named[band.channel or band.name or tr("Band {number}", number=index + 1)].append(place)
    if len(named) <= 2 * _MOST_GROUPS:
        return named
    names, groups = list(named), {}
    for run in np.array_split(np.arange(len(names)), _MOST_GROUPS):
        places = [place for number in run for place in named[names[number]]]
        lengths = [scene.bands[scene.used_bands[place]].wavelength or 0 for place in places]
        name = (
            f"{min(lengths):,.0f}–{max(lengths):,.0f} nm"
            if all(lengths)
            else f"{names[run[0]]} – {names[run[-1]]}"
        )
        groups[name] = places
    return groups


def _date_groups(scene: Scene) -> dict[str, list[int]]:
    dates = [scene.bands[index].date for index in scene.used_bands]
    return {str(day): [place for place, own in enumerate(dates) if own == day] for day in scene.dates}


def _patch_around(pixel: int, grid: Grid) -> Window:
    row, column = (
        max(min(place - _PATCH_SIDE // 2, size - _PATCH_SIDE), 0)
        for place, size in zip(divmod(pixel, grid.width), grid.window[2:], strict=True)
    )
    return Window(row, column, _PATCH_SIDE, _PATCH_SIDE).clipped(grid.window)


def _guessed(patch: Block, spectra: Array, withheld: Sequence[int]) -> Block:
    values = np.where(patch.valid, patch.values, 0).astype(np.float32)
    if withheld:
        kept, mean, spread = (
            np.setdiff1d(np.arange(len(values)), withheld),
            spectra.mean(axis=0),
            spectra.std(axis=0) + 1e-12,
        )
        scaled = (spectra - mean) / spread
        products = scaled[:, kept].T @ scaled
        weights = np.linalg.solve(
            products[:, kept] + 1e-4 * len(scaled) * np.eye(len(kept)), products[:, withheld]
        )
        known = (np.moveaxis(values[kept], 0, -1) - mean[kept]) / spread[kept]
        values[withheld] = np.moveaxis(known @ weights * spread[withheld] + mean[withheld], -1, 0)
    return Block(values, patch.valid)


def _classes(model: Model, patch: Block) -> Array:
    values, valid = patch
    if not model.space.spatial:
        return model.predict(Samples(values[:, valid].T), False).codes
    spec = SceneSpec((), used_bands=tuple(range(len(values))), find_fill=False, use_quality_band=False)
    with closing(array_scene(values, spec, valid=valid)) as scene:
        samples, _ = FeatureStore(scene, caching=False).tile(scene.grid.window, model.space.spatial)
        return np.asarray(model.predict(samples, False, valid.ravel()).codes[valid.ravel()])


def _change(before: Array, after: Array) -> float:
    sizes = np.bincount(before)
    # A handful of pixels would weigh as much as a whole class.
    counted = sizes >= min(30, sizes.max())
    return float(np.mean(np.bincount(before, before != after)[counted] / sizes[counted]))


def _alone(values: Array, codes: ClassCodes) -> float:
    """By linear discriminants, with every class as likely."""
    known, places = np.unique(codes, return_inverse=True)
    # Clipped, or a long tail would set the scale.
    values = values.clip(*np.percentile(values, [1, 99], axis=0))
    values = (values - values.mean(axis=0)) / (values.std(axis=0) + 1e-12)
    means = np.array([values[codes == code].mean(axis=0) for code in known])
    within = values - means[places]
    weights = np.linalg.solve(within.T @ within / len(values) + 1e-4 * np.eye(values.shape[1]), means.T)
    guessed = known[(values @ weights - (means * weights.T).sum(axis=1) / 2).argmax(axis=1)]
    return max(1 - _change(codes, guessed) * len(known) / max(len(known) - 1, 1), 0)


def _ranked(found: Iterable[Importance]) -> list[Importance]:
    return sorted(found, key=lambda each: -each.change)
