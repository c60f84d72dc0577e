"""A saved model on a scene: in the model's bands, units and pixel size, and only on ground that it knows."""

import math
from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np

from quadrat.arrays import Array, Mask
from quadrat.features.coarse import CoarseExtractor
from quadrat.features.extractor import SpatialExtractor
from quadrat.features.samples import Samples
from quadrat.io.exports.map_writer import MapTile, ProbableTile
from quadrat.learning.familiar_ground import without_kind
from quadrat.messages import Message, QuadratError
from quadrat.progress import Progress, no_progress
from quadrat.project.model_file import SavedModel, TrainingGround
from quadrat.scene.resampled_scene import ResampledScene
from quadrat.scene.resampling import nominal_pixel_size
from quadrat.scene.scene import Scene
from quadrat.tiles import Window
from quadrat.workflow.maps.feature_store import FeatureStore, SizedCache
from quadrat.workflow.maps.map_job import Tiles, write_map
from quadrat.workflow.maps.mapping import joined_planes, map_tiles, tile_of
from quadrat.workflow.maps.recipe import MapRecipe
from quadrat.workflow.maps.training_ground import SAMPLED_PIXELS, sampled_features

_REFUSED_SHARE, _REMARKED_SHARE = 0.8, 0.3
# A scene this large is sampled first, so that its refusal does not wait for its whole map.
_LARGE_SCENE_PIXELS, _REFUSED_SHARE_OF_A_SAMPLE = 2**23, 0.9
_FEWEST_PIXELS_A_TILE = 32
_SAME_PIXEL_SIZE = 1.1
_MOST_ENLARGEMENT = 8
_OTHER_SEASON_DAYS = 30
_WRITTEN_SIDE = 1024


class UnfamiliarGround(QuadratError):
    """Offer to map it anyway."""


class GroundTally(NamedTuple):
    """Of some valid pixels, how many there are, and estimates of how many are unfamiliar and in doubt."""

    pixels: float
    unfamiliar: float
    doubtful: float
    """Each pixel counts by the confidence that it lacks."""


class AppliedModel:
    """It makes one map. A model with no record of its ground, as in format 2, is applied as it stands."""

    def __init__(
        self, saved: SavedModel, scene: Scene, *, anyway: bool = False, shared: SizedCache | None = None
    ) -> None:
        """`scene` comes from `ModelBands.matching`. `anyway` lifts every refusal."""
        self.saved, self.scene, self._anyway, self._shared = saved, scene, anyway, shared
        self._notes: list[Message] = []
        self._seen = self._at_model_pixel_size()
        self._ground = self._comparable(saved.ground) if saved.ground else None
        needed = self._ground.space.spatial if self._ground else ()
        is_computed = {each.digest for each in needed} <= {each.digest for each in saved.model.space.spatial}
        self._is_counted = self._ground is not None and is_computed
        """Tiles are counted as they are mapped, if the map needs their features anyway. Else a sample is."""
        self.tallies: list[GroundTally] = []
        """Of the tiles that have been made."""

    @property
    def unfamiliar(self) -> float | None:
        """The share of the mapped ground that the model does not know; None if it has no record."""
        return self._shares.unfamiliar if self._is_counted else self.sampled_share

    @property
    def doubt(self) -> float:
        """One less the mean confidence of the mapped ground, from a sample of each tile."""
        return self._shares.doubtful

    @property
    def _shares(self) -> GroundTally:
        totals = [math.fsum(each) for each in zip(GroundTally(0, 0, 0), *self.tallies, strict=True)]
        return GroundTally(*(round(total / (totals[0] or 1), 3) for total in totals))

    @property
    def notes(self) -> list[Message]:
        """What the analyst should hear about the map, once it is made."""
        if (share := self.unfamiliar) is None:
            return self._notes
        if share < _REMARKED_SHARE:
            return [
                *self._notes,
                Message("{share:.0%} of the ground is unfamiliar to the model.", share=share),
            ]
        doubt = Message(
            "{share:.0%} of the ground is unfamiliar to the model. Validate this map before you rely on it.",
            share=share,
        )
        return [*self._notes, doubt]

    @property
    def is_resampled(self) -> bool:
        return self._seen is not self.scene

    @cached_property
    def sampled_share(self) -> float | None:
        """An estimate of `unfamiliar` that needs no map."""
        if self._ground is None:
            return None
        features = sampled_features(FeatureStore(self._seen, caching=False), self._ground.space)
        return round(float(np.mean(self._ground.familiar.remoteness(features) > 1)), 3)

    def write(
        self, recipe: MapRecipe, inputs: Iterable[Path] = (), progress: Progress = no_progress
    ) -> dict[int, int]:
        """Returns the pixels of each class. A refusal leaves no file."""
        return write_map(
            self.scene, self.tiles(recipe), self.saved.classes, recipe, inputs=inputs, progress=progress
        )

    def tiles(self, recipe: MapRecipe, probabilities: bool = False, within: Window | None = None) -> Tiles:
        """The map on the scene's grid, or the tiles over `within`. A refusal may follow the last tile."""
        self.refuse_early()
        if within and isinstance(seen := self._seen, ResampledScene) and self.is_resampled:
            (top, bottom), (left, right) = (
                axis.place_at(np.array([span.start, span.stop - 1])).tolist()
                for axis, span in zip((seen.rows, seen.columns), within.slices, strict=True)
            )
            within = Window(top, left, bottom - top + 1, right - left + 1)
        made = map_tiles(
            self._seen,
            self.saved.model,
            recipe,
            within=within,
            probabilities=probabilities,
            watch=self._count,
            shared=self._shared,
        )
        with closing(made):
            for tile in made:
                yield from self._on_scene_grid(tile) if self.is_resampled else [tile]
        self.refuse_if_unfamiliar()

    def part(self, recipe: MapRecipe, within: Window) -> Tiles:
        """A block of tiles, where nothing is resampled. The caller judges the tallies of all the parts."""
        return map_tiles(self.scene, self.saved.model, recipe, within=within, watch=self._count)

    def refuse_early(self) -> None:
        if not self._is_counted:
            self.refuse_if_unfamiliar()
        elif not self._anyway and self._seen.extent.size > _LARGE_SCENE_PIXELS:
            self._refuse_from(_REFUSED_SHARE_OF_A_SAMPLE, self.sampled_share)

    def refuse_if_unfamiliar(self) -> None:
        if not self._anyway:
            self._refuse_from(_REFUSED_SHARE, self.unfamiliar)

    def _refuse_from(self, limit: float, share: float | None) -> None:
        if share is not None and share >= limit:
            raise UnfamiliarGround(
                "{share:.0%} of {path} is unlike any ground that the model was trained on, so its map would "
                "be confidently wrong. {cause} Label some of this image and train on it, or map it anyway "
                "(--anyway).",
                share=share,
                path=self.scene.name,
                cause=self._likely_cause(),
            )

    def _likely_cause(self) -> Message:
        for found, own in zip(self.scene.dates, self.saved.bands.dates, strict=False):
            if abs(math.remainder((found - own).days, 365.25)) > _OTHER_SEASON_DAYS:
                return Message(
                    "It is of {found}, and the model of {own}, another season.", found=found, own=own
                )
        return Message(
            "It may be of another season, landscape or sensor, or in other units, which --scale and --offset "
            "can state."
        )

    def _count(self, window: Window, samples: Samples, valid: Mask) -> None:
        # A tile of a batch is read with its neighbours, whose ground is not its own.
        if len(places := np.flatnonzero(valid & self._seen.extent.mask_in(window))):
            count = max(SAMPLED_PIXELS * window.size // self._seen.extent.size, _FEWEST_PIXELS_A_TILE)
            chosen = np.random.default_rng(window).choice(places, min(count, len(places)), replace=False)
            samples, share = samples[np.sort(chosen)], 0.0
            if self._ground and self._is_counted:
                share = float(
                    np.mean(self._ground.familiar.remoteness(self._ground.space.features(samples)) > 1)
                )
            confidence = self.saved.model.predict(samples, True).confidence
            assert confidence is not None
            doubt = 1 - float(confidence.mean()) / 100
            self.tallies.append(GroundTally(len(places), len(places) * share, len(places) * doubt))

    def _comparable(self, ground: TrainingGround) -> TrainingGround:
        """A table or a tiny chip has no surroundings, and an enlarged image lacks fine texture."""
        is_enlarged = self._seen.grid.window.size > self.scene.grid.window.size
        is_bare = self.scene.is_table or self._seen.grid.window.size < SpatialExtractor.halo**2
        lacking = SpatialExtractor if is_bare else CoarseExtractor if is_enlarged else ()
        space, is_kept = without_kind(ground.space, lacking)
        return replace(ground, space=space, familiar=ground.familiar.of_features(is_kept))

    def _at_model_pixel_size(self) -> Scene:
        """Surroundings are measured in pixels, so they mean what they meant only at the same pixel size."""
        scene, ground = self.scene, self.saved.ground
        if not (ground and ground.pixel_size and self.saved.model.space.spatial):
            return scene
        if (found := nominal_pixel_size(scene.grid)) is None:
            self._notes.append(
                Message(
                    "The image has no coordinate system, so its pixels are taken to be the model's "
                    "{size:.3g} m.",
                    size=max(ground.pixel_size),
                )
            )
            return scene
        across, down = (round(own / side, 4) for own, side in zip(ground.pixel_size, found, strict=True))
        if all(1 / _SAME_PIXEL_SIZE <= factor <= _SAME_PIXEL_SIZE for factor in (across, down)):
            return scene
        sizes = {"found": max(found), "own": max(ground.pixel_size)}
        if min(across, down) * _MOST_ENLARGEMENT < 1:
            if not self._anyway:
                raise UnfamiliarGround(
                    "{path} has pixels of {found:.3g} m, too coarse to show what the model learned from "
                    "pixels of {own:.3g} m. Train a model at this size (--pixel-size), or map it anyway "
                    "(--anyway).",
                    path=scene.name,
                    **sizes,
                )
            return scene
        self._notes.append(
            Message("The image's pixels of {found:.3g} m were resampled to the model's {own:.3g} m.", **sizes)
        )
        return ResampledScene(scene, across, down)

    def _on_scene_grid(self, made: MapTile | ProbableTile) -> Iterator[MapTile | ProbableTile]:
        """Each of the scene's valid pixels takes the class at its centre."""
        seen = self._seen
        assert isinstance(seen, ResampledScene)
        window = (made.tile if isinstance(made, ProbableTile) else made).window
        rows, columns = (axis.place_at(np.arange(axis.source_length)) for axis in (seen.rows, seen.columns))
        top, bottom = np.searchsorted(rows, [window.row, window.row + window.height]).tolist()
        left, right = np.searchsorted(columns, [window.column, window.column + window.width]).tolist()
        planes: Array = joined_planes([made], window)
        for part in Window(top, left, bottom - top, right - left).tiles(_WRITTEN_SIDE, _WRITTEN_SIDE):
            down, across = rows[part.slices[0], None] - window.row, columns[part.slices[1]] - window.column
            yield tile_of(part, planes[:, down, across] * self.scene.read(part).valid, self.saved.model)
