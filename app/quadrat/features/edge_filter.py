"""Smoothing that stops at edges and at nodata.

This is the recursive form of the domain transform (Gastal and Oliveira 2011).
"""

from collections.abc import Sequence

import numpy as np

from quadrat.arrays import Array, Mask


def smooth(
    values: Array, guide: Array, valid: Mask, sigmas: Sequence[tuple[float, float]], passes: int = 3
) -> Array:
    """`values` (rows, columns, channels) smoothed once for each (spatial, range) pair of `sigmas`.

    Edges are the summed absolute differences of `guide` (rows, columns, any channels) between neighbours.
    The result is (rows, columns, sigmas * channels) in float32, sigma by sigma, and 0 where not `valid`.
    """
    values = np.where(valid[..., None], values, 0).astype(np.float32, copy=False)
    guide = np.where(valid[..., None], guide, 0).astype(np.float32, copy=False)
    down = np.where(valid[1:] & valid[:-1], np.abs(np.diff(guide, axis=0)).sum(axis=2), np.inf)
    across = np.where(valid[:, 1:] & valid[:, :-1], np.abs(np.diff(guide, axis=1)).sum(axis=2), np.inf)
    results = []
    for spatial, tonal in sigmas:
        result = values.copy()
        for number in range(passes):
            sigma = spatial * 3**0.5 * 2 ** (passes - number - 1) / (4**passes - 1) ** 0.5
            for lines, edges in ((result.swapaxes(0, 1), across.T), (result, down)):
                _sweep(lines, np.exp(-(2**0.5) / sigma * (1 + spatial / tonal * edges))[..., None])
        results.append(result)
    return np.concatenate(results, axis=2)


def _sweep(lines: Array, carry: Array) -> None:
    for line in range(1, len(lines)):
        lines[line] += carry[line - 1] * (lines[line - 1] - lines[line])
    for line in reversed(range(len(lines) - 1)):
        lines[line] += carry[line] * (lines[line + 1] - lines[line])
