"""Whether an ROI file's band values are the scene's, which shows up an offset or the wrong image."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from quadrat.arrays import Array, PixelIndices
from quadrat.io.labels.label_set import SpectraDiffer
from quadrat.io.labels.placing import OUTSIDE, Marks, pixels_at
from quadrat.messages import Message
from quadrat.scene.scene import Scene

_COMPARED_PIXELS = 200


_SHIFTS = ((0, 0), (1, 1), (-1, -1), (0, 1), (0, -1), (1, 0), (-1, 0))


# ENVI prints four decimals or more.
_PRINTING_ERROR = 1e-4


# Bands that correlate this well are the same scene in other units.
_RECALIBRATED = 0.98


def checked_against(path: Path, marks: Marks, scene: Scene) -> Marks:
    """Compares the file's band values with the image's, which shows up an offset or the wrong image."""
    if marks.spectra is None or marks.pixels is None or not len(inside := np.flatnonzero(marks.pixels >= 0)):
        return marks
    chosen = inside[:: len(inside) // _COMPARED_PIXELS + 1]
    theirs = marks.spectra[chosen].astype(float)
    if theirs.shape[1] == len(scene.bands):
        theirs = theirs[:, scene.used_bands]
    elif theirs.shape[1] != len(scene.used_bands):
        note = Message(
            "{path} has {theirs} bands and the image {ours}, so their values could not be compared. "
            "Only its positions were used.",
            path=path,
            theirs=theirs.shape[1],
            ours=len(scene.bands),
        )
        return replace(marks, notes=(*marks.notes, note))

    rows, columns = np.divmod(marks.pixels, scene.grid.width)
    for down, across in _SHIFTS:
        ours, stated = _pairs(
            scene, pixels_at(scene.grid, rows[chosen] + down, columns[chosen] + across), theirs
        )
        if (down, across) == (0, 0):
            if not len(ours) or _same_values(ours, stated):
                return marks
            recalibrated = _correlation(ours, stated) >= _RECALIBRATED
        elif 2 * len(ours) > len(theirs) and _same_values(ours, stated):
            moved = np.where(marks.pixels >= 0, pixels_at(scene.grid, rows + down, columns + across), OUTSIDE)
            note = Message(
                "The positions in {path} have an offset: its band values match the image only after a shift "
                "of {across:+} in X and {down:+} in Y. That shift was applied.",
                path=path,
                across=across,
                down=down,
            )
            return replace(marks, pixels=moved, notes=(*marks.notes, note))
    if recalibrated:
        note = Message(
            "The band values in {path} differ from the image's but follow them closely, as after another "
            "calibration. The image's values were used.",
            path=path,
        )
        return replace(marks, notes=(*marks.notes, note))
    raise SpectraDiffer(
        "The band values in {path} do not match the image at the same pixels, so the ROIs were made for "
        "another image or have an offset. Open the image that they were drawn on; if this is the same "
        "ground on another date, choose to use the positions all the same (--trust-positions).",
        path=path,
    )


def _pairs(scene: Scene, pixels: PixelIndices, theirs: Array) -> tuple[Array, Array]:
    usable = (pixels != OUTSIDE) & np.isfinite(theirs).all(axis=1)
    spectra = scene.read_pixels(pixels[usable])
    return spectra.values[spectra.valid].astype(float), theirs[usable][spectra.valid]


def _same_values(ours: Array, theirs: Array) -> bool:
    """Equal but for rounding, or for a power of ten, which is how reflectance is stored as integers."""
    sizes = np.abs(ours).sum(), np.abs(theirs).sum()
    factor = 10 ** np.round(np.log10(sizes[1] / sizes[0])) if all(sizes) else 1
    rounding = 0.5 if np.abs(theirs).max() > 100 and (theirs == np.round(theirs)).all() else _PRINTING_ERROR
    return bool(np.isclose(ours * factor, theirs, rtol=1e-4, atol=rounding).all(axis=1).mean() >= 0.95)


def _correlation(ours: Array, theirs: Array) -> float:
    ours, theirs = ours - ours.mean(axis=0), theirs - theirs.mean(axis=0)
    spread = np.linalg.norm(ours, axis=0) * np.linalg.norm(theirs, axis=0)
    if len(ours) < 5 or not spread.any():
        return 0
    return float(np.median((ours * theirs).sum(axis=0)[spread > 0] / spread[spread > 0]))
