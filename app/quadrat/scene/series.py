"""Finding one's way among a scene's bands: which make a spectrum, and which are the same on another date."""

from collections.abc import Sequence
from datetime import date

import numpy as np

from quadrat.scene.scene import BandRole, Scene

# Dates whose clear shares differ by less are equally clear, as far as a sample can tell.
_EQUALLY_CLEAR = 0.002


def clearest_date(scene: Scene) -> date | None:
    """None unless it is a series. Cloud and haze that no mask marks are bright in the shortest band."""
    shares = scene.clear_shares
    if len(shares) < 2:
        return None

    def haze(day: date) -> float:
        shortest = min(imagery_bands(scene, day), key=lambda at: scene.bands[at].wavelength or np.inf)
        values = scene.typical.values[:, scene.used_bands.index(shortest)]
        return float(np.percentile(values, 90)) if len(values) else 0

    return min((day for day in shares if shares[day] >= max(shares.values()) - _EQUALLY_CLEAR), key=haze)


def imagery_bands(scene: Scene, day: date | None) -> list[int]:
    """Those in use, without extra layers and indices: of one date, or with None of all."""
    used = [at for at in scene.used_bands if scene.bands[at].role is BandRole.IMAGERY]
    return [at for at in used if day and scene.bands[at].date == day] or used


def spectrum_bands(scene: Scene, day: date | None = None) -> list[int]:
    """Those that can share an axis. A temperature among reflectances would flatten them."""
    own = imagery_bands(scene, day)
    return [at for at in own if not scene.bands[at].is_thermal] or own


def on_date(scene: Scene, bands: Sequence[int], day: date | None) -> list[int]:
    """The same bands on another date, in use or not. One that the date lacks stays as it is."""
    if day is None:
        return list(bands)
    own = {(band.role, band.channel): at for at, band in enumerate(scene.bands) if band.date == day}
    return [own.get((scene.bands[at].role, scene.bands[at].channel), at) for at in bands]
