"""The bands that several dates have in common, as when Landsat 7 and Landsat 8 took them."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from quadrat.io.rasters.band_file import BandFile
from quadrat.io.rasters.band_metadata import FileBand
from quadrat.io.sensors.band_names import band_code
from quadrat.io.sensors.dates import without_date
from quadrat.scene.stack import is_quality_file, named_bands

# The near infrared of Landsat 5 and of Landsat 8 lie 4.2% apart.
_SAME_BAND = 0.045
_FEWEST_SHARED = 3


def with_shared_bands(images: Sequence[Sequence[BandFile]]) -> list[list[BandFile]] | None:
    """Each image with the same bands under the same names, then its quality files; or None."""
    imagery = [[file for file in files if not is_quality_file(file)] for files in images]
    bands = [_plainly_named(files) for files in imagery]
    quantities = {own[0].quantity for own in bands} - {None}
    if len(quantities) > 1 or (positions := _matched(bands)) is None:
        return None
    names = [bands[0][at].name for at in positions[0]]
    if len(set(names)) < len(names):
        names = [f"{number} {name}" for number, name in enumerate(names, 1)]
    shared = []
    for files, own, described, kept in zip(images, imagery, bands, positions, strict=True):
        origins = [(number, at) for number, file in enumerate(own) for at in range(len(file.bands))]
        runs: list[tuple[int, list[int], list[FileBand]]] = []
        for name, position in zip(names, kept, strict=True):
            number, at = origins[position]
            if not runs or runs[-1][0] != number:
                runs.append((number, [], []))
            runs[-1][1].append(at)
            runs[-1][2].append(replace(described[position], name=name))
        chosen = [replace(own[number].with_bands(ats), bands=tuple(named)) for number, ats, named in runs]
        shared.append(chosen + list(filter(is_quality_file, files)))
    return shared


def _plainly_named(files: Sequence[BandFile]) -> list[FileBand]:
    """Without the date and the product, which every date writes differently."""
    stems = [without_date(file.path.stem) for file in files for _ in file.bands]
    own_names = [band.name for file in files for band in file.bands]
    is_alone = [len(file.bands) == 1 for file in files for _ in file.bands]
    return [
        replace(
            band,
            name=(f"B{code}" if alone and (code := band_code(stem)) else name or (stem if alone else ""))
            or f"B{number}",
        )
        for number, (band, stem, name, alone) in enumerate(
            zip(named_bands(files), stems, own_names, is_alone, strict=True), 1
        )
    ]


def _matched(bands: Sequence[Sequence[FileBand]]) -> list[list[int]] | None:
    """For each date, the positions of the shared bands."""
    first = bands[0]
    names = [[without_date(band.name) for band in own] for own in bands]
    if len(set(names[0])) == len(first) > 1 and all(sorted(own) == sorted(names[0]) for own in names):
        by_name = [[own.index(name) for name in names[0]] for own in names]
        if all(_agree(first, [own[at] for at in order]) for own, order in zip(bands, by_name, strict=True)):
            return by_name
    if all(len(own) == len(first) and _agree(first, own) for own in bands):
        # One band a file, under other names each day, is one image whose files were saved on several days.
        is_one_image = len(first) == 1 and len({band_code(own[0]) for own in names}) > 1
        return None if is_one_image else [list(range(len(first)))] * len(bands)
    wanted = np.array([band.wavelength or np.nan for band in first])
    positions, is_shared = [], np.ones(len(first), bool)
    for own in bands:
        gaps = np.nan_to_num(
            abs(np.array([band.wavelength or np.nan for band in own]) / wanted[:, None] - 1), nan=1
        )
        nearest = gaps.argmin(axis=1)
        is_shared &= (gaps.min(axis=1) < _SAME_BAND) & (gaps.argmin(axis=0)[nearest] == np.arange(len(first)))
        positions.append(nearest)
    return [own[is_shared].tolist() for own in positions] if is_shared.sum() >= _FEWEST_SHARED else None


def _agree(first: Sequence[FileBand], second: Sequence[FileBand]) -> bool:
    return all(
        not (one.wavelength and other.wavelength) or abs(one.wavelength / other.wavelength - 1) < _SAME_BAND
        for one, other in zip(first, second, strict=True)
    )
