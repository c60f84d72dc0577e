"""Filling the gaps of a time series from the nearest clear dates."""

import numpy as np

from quadrat.arrays import Array, Mask


def fill_along_time(values: Array, rows: Array, clear: Mask, days: Array) -> None:
    """Linear in time between the clear dates on either side of a gap; at either end, the nearest is held.

    `values`, (bands, pixels), is changed in place. `rows`, (dates, channels), says which of its bands are
    the same channel on each date. `clear` is (dates, pixels), and `days` rise.
    """
    count = len(days)
    lacking = ~clear & clear.any(axis=0)
    if not lacking.any():
        return
    numbers = np.arange(count, dtype=np.int16)[:, None]
    earlier, later = np.where(clear, numbers, -1), np.where(clear, numbers, count)
    for at in range(1, count):
        np.maximum(earlier[at], earlier[at - 1], out=earlier[at])
        np.minimum(later[-at - 1], later[-at], out=later[-at - 1])
    flat, starts = values.reshape(-1), rows * values.shape[1]
    for at in np.flatnonzero(lacking.any(axis=1)).tolist():
        pixels = np.flatnonzero(lacking[at])
        before, after = earlier[at, pixels], later[at, pixels]
        before, after = np.where(before < 0, after, before), np.where(after == count, before, after)
        before, after = before.astype(np.intp), after.astype(np.intp)
        share = ((days[at] - days[before]) / np.maximum(days[after] - days[before], 1)).astype(np.float32)
        for channel in starts.T:
            first = flat.take(channel.take(before) + pixels).astype(np.float32, copy=False)
            first += (flat.take(channel.take(after) + pixels) - first) * share
            flat[channel[at] + pixels] = first if values.dtype.kind == "f" else np.rint(first, out=first)
