"""Turning bands into a picture: which go to red, green and blue, and how they are stretched."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date

import numpy as np

from quadrat.arrays import Array, Mask
from quadrat.features.statistics import display_range, principal_axes
from quadrat.io.areas import metres_per_pixel
from quadrat.messages import Message
from quadrat.scene.radar import are_decibels, polarisations, to_decibels
from quadrat.scene.scene import Scene
from quadrat.scene.series import clearest_date, imagery_bands, on_date, spectrum_bands
from quadrat.tiles import Window

COMPONENTS: tuple[int, ...] = ()
"""In place of three bands: the first three principal components."""
DEFAULT_CLIP = 2.0
STRETCHES = (
    (Message("Automatic"), None),
    (Message("2% clip"), DEFAULT_CLIP),
    (Message("0.5% clip"), 0.5),
    (Message("5% clip"), 5.0),
    (Message("Minimum to maximum"), 0.0),
)
_BY_WAVELENGTH = (
    (Message("True colour"), (650, 555, 475)),
    (Message("Colour infrared"), (840, 650, 555)),
    (Message("Short-wave infrared"), (1620, 840, 650)),
)
_WAVELENGTH_TOLERANCE = 0.09
_MOST_FOR_GAPS = 3
# Forest and water lie at the dark end of nearly every scene, and a linear stretch would leave them black.
_BRIGHTENED = (255 * np.linspace(0, 1, 256) ** 0.75).round().astype(np.uint8)
_UNCHANGED = np.arange(256, dtype=np.uint8)
_DARKEST_PERCENT = 0.05
_PHOTOGRAPH_CLIP = 0.1
_COARSEST_PHOTOGRAPH_METRES = 5
_LEGIBLE_LEVEL = 0.33
"""Of white. A close-up of darker ground is brightened until that ground reaches this."""
_MOST_GAIN = 6
_METERED_REACH = 2


def presets(scene: Scene) -> list[tuple[Message, tuple[int, ...]]]:
    """The composites that this image's bands allow, the most natural first; in a series, on one date."""
    used = spectrum_bands(scene, clearest_date(scene))
    wavelengths = np.array([scene.bands[index].wavelength or np.inf for index in used])
    found: list[tuple[Message, tuple[int, ...]]] = []
    for title, targets in _BY_WAVELENGTH:
        gaps = np.abs(wavelengths / np.array(targets)[:, None] - 1)
        if gaps.min(axis=1).max() < _WAVELENGTH_TOLERANCE:
            found.append((title, tuple(used[nearest] for nearest in gaps.argmin(axis=1))))
    if radar := polarisations(scene, clearest_date(scene)):
        title = Message("Radar, with ratio")
        if radar.names:
            title = Message("{co}, {cross}, {co}/{cross}", co=radar.names[0], cross=radar.names[1])
        found.append((title, radar.bands))
    if not found:
        # Three or four unnamed bands are nearly always a photograph, red first.
        spread = np.linspace(len(used) - 1, 0, 5)[1:4].round().astype(int)
        found.append(
            (Message("Three bands"), tuple(used[i] for i in (range(3) if len(used) in (3, 4) else spread)))
        )
    if len(used) >= 3:
        found.append((Message("Principal components"), COMPONENTS))
    return found


def is_photograph(scene: Scene) -> bool:
    """Whether the imagery was toned for the eye before it was saved, as an 8-bit orthophoto is."""
    return (
        scene.stored_type == np.uint8
        and all(units.is_identity for units in scene.spec.conversions)
        and len(imagery_bands(scene, clearest_date(scene))) in (3, 4)
        and (metres_per_pixel(scene.grid) or 0) <= _COARSEST_PHOTOGRAPH_METRES
    )


@dataclass(frozen=True)
class Composite:
    scene: Scene
    bands: Sequence[int]
    mixing: Array
    """(3, bands): from band values to levels of red, green and blue, before `black` is taken off."""
    black: Array
    darkest: Array
    """(3,): the levels of the darkest ground, which are below 0 where the stretch clips it."""
    tones: Array
    """(256,): the byte that is shown for each level."""
    in_decibels: bool
    """Whether the values are turned into decibels before they are mixed."""

    @staticmethod
    def fit(
        scene: Scene,
        spectra: Array,
        bands: tuple[int, ...],
        clip: float | None = None,
        dates: Sequence[date] = (),
    ) -> "Composite":
        """`spectra` are valid pixels in the used bands; `clip` is the percentage cut at each end.

        `bands` go to red, green and blue. With only two, blue is their ratio, as is usual for radar.
        The stretch is that of `dates` together, by default of the bands' own. With no `clip`, a photograph
        keeps its colours and highlights, and other imagery gets the default clip.
        """
        columns = {band: at for at, band in enumerate(scene.used_bands)}
        # A band with gaps is read too, so that no pixel is shown that cannot be labelled.
        read = sorted({*bands, *(band for band, _ in scene.costly_bands[:_MOST_FOR_GAPS])})
        if bands == COMPONENTS:
            read = spectrum_bands(scene, clearest_date(scene))
        alike = [own for day in dates if set(own := on_date(scene, read, day)) <= set(columns)]
        spectra = np.concatenate([spectra[:, [columns[band] for band in own]] for own in alike or [read]])
        mixing = principal_axes(spectra) if bands == COMPONENTS else np.equal.outer(bands, read).astype(float)
        in_decibels = len(bands) == 2 and not are_decibels(spectra @ mixing.T)
        if len(bands) == 2:
            # In decibels, a ratio is a difference.
            mixing = np.vstack([mixing, mixing[0] - mixing[1]])
        levels = (to_decibels(spectra) if in_decibels else spectra) @ mixing.T
        is_toned = clip is None and len(bands) == 3 and is_photograph(scene)
        if is_toned:
            # One range for all three colours keeps their balance.
            low, high = np.percentile(levels, [_PHOTOGRAPH_CLIP, 100 - _PHOTOGRAPH_CLIP], axis=0)
            low, high = np.full(3, low.min()), np.full(3, high.max())
        else:
            low, high = display_range(levels, DEFAULT_CLIP if clip is None else clip)
        gain = 255 / np.where(high > low, high - low, 1)
        darkest = np.minimum(np.percentile(levels, _DARKEST_PERCENT, axis=0) - low, 0) * gain
        mixing = (mixing * gain[:, None]).astype(np.float32)
        tones = _UNCHANGED if is_toned or len(bands) == 2 else _BRIGHTENED
        return Composite(scene, read, mixing, low * gain, darkest, tones, in_decibels)

    def on(self, day: date | None) -> "Composite":
        return replace(self, bands=on_date(self.scene, self.bands, day))

    def rgba(self, window: Window, step: int = 1) -> Array:
        """Transparent where a pixel is not valid, or in a series was not seen on this date."""
        return _rgba(*self._levels(window, step), self.tones)

    def exposed_for(self, row: int, column: int, window: Window) -> Array:
        """As `rgba`, but brightened if the ground around one of the window's pixels is dark.

        One curve serves the whole picture, as a camera's spot meter would set it, so the contrast within
        a shadow grows. The tones that the stretch clips to black come back, and white stays white.
        """
        levels, valid = self._levels(window, 1)
        metered = np.zeros_like(valid)
        metered[
            Window(row, column, 1, 1).grown(_METERED_REACH).clipped(window).relative_to(window).slices
        ] = 1
        tones = ((levels - self.darkest) / (255 - self.darkest)).clip(0, 1)
        spot = tones[metered[valid]]
        if not len(spot) or (ground := float(np.median(spot.mean(axis=1)))) >= _LEGIBLE_LEVEL:
            return _rgba(levels, valid, self.tones)
        odds = _LEGIBLE_LEVEL / (1 - _LEGIBLE_LEVEL)
        gain = min(odds * (1 - ground) / max(ground, 1e-6), _MOST_GAIN)
        return _rgba(255 * gain * tones / (1 + (gain - 1) * tones), valid, self.tones)

    def _levels(self, window: Window, step: int) -> tuple[Array, Mask]:
        """The (valid pixels, 3) levels, unclipped, with black at 0 and white at 255; and which are valid."""
        values, valid = self.scene.read_observed(window, step, self.bands)
        spectra = to_decibels(values[:, valid].T) if self.in_decibels else values[:, valid].T
        return spectra @ self.mixing.T - self.black, valid


def _rgba(levels: Array, valid: Mask, tones: Array) -> Array:
    picture = np.zeros((*valid.shape, 4), np.uint8)
    picture[valid, :3] = tones[levels.clip(0, 255).astype(np.uint8)]
    picture[valid, 3] = 255
    return picture
