"""Filling the gaps of a time series from the nearest clear dates."""

import numpy as np

from quadrat.arrays import Array, Mask
from quadrat.kernels import compiler
from quadrat.kernels.compiler import Code, Memory, Value

_LANES = 32
_NO_DAY = -1


def fill_along_time(values: Array, rows: Array, clear: Mask, days: Array) -> None:
    """Linear in time between the clear dates on either side of a gap; at either end, the nearest is held.

    `values`, (bands, pixels), is changed in place. `rows`, (dates, channels), says which of its bands are
    the same channel on each date. `clear` is (dates, pixels), and `days` rise.
    """
    (bands, count), (dates, channels) = values.shape, rows.shape
    if clear.shape != (dates, count) or len(days) != dates or not 0 <= rows.min() <= rows.max() < bands:
        raise ValueError("The values, their rows and their dates do not fit together")
    if clear.all():
        return
    is_direct = compiler.reads(values.dtype) and values.flags.c_contiguous and count >= _LANES
    room = (0, 0), (0, max(_LANES - count, 0))
    filled = values if is_direct else np.pad(values.astype(np.float32, order="C"), room)
    compiler.run(
        _fill,
        *(filled, filled.shape[1], np.ascontiguousarray(rows, np.int64), dates, channels),
        *(np.pad(clear.astype(np.uint8, order="C"), room), (days - days[0]).astype(np.float32)),
        compiler.aligned(3 * dates * _LANES),
        is_whole=values.dtype.kind != "f",
    )
    if not is_direct:
        for own, lacking in zip(rows, ~clear & clear.any(axis=0), strict=True):
            values[np.ix_(own, lacking)] = filled[:, :count][np.ix_(own, lacking)]


def _fill(
    code: Code, values: Memory, count: Value, rows: Memory, dates: Value, channels: Value,
    clear: Memory, days: Memory, scratch: Memory, is_whole: int,
) -> None:  # fmt: skip
    earlier_days = scratch.vectors(_LANES)
    shares, earlier_values = earlier_days + dates, earlier_days + dates * 2
    zeros = code.full(_LANES, 0)

    def is_clear(start: Value, date: Value) -> Value:
        return (clear + date * count + start).vectors(_LANES)[0] > 0

    def find_shares(start: Value) -> Value:
        """How far each date lies between the clear ones around it. Returns the last clear day."""
        day = code.variable(zeros + _NO_DAY)
        for date in code.range(0, dates):
            day.set(code.where(is_clear(start, date), zeros + days[date], day))
            earlier_days[date] = day
        later = code.variable(zeros + _NO_DAY)
        for date in code.range(dates - 1, -1, -1):
            later.set(code.where(is_clear(start, date), zeros + days[date], later))
            earlier = earlier_days[date]
            share = (zeros + days[date] - earlier) / code.maximum(later - earlier, 1)
            shares[date] = code.where(later < 0, zeros, share)
        return day

    def fill(start: Value, channel: Value, last_day: Value) -> None:
        def band(date: Value) -> Memory:
            return (values + rows[date * channels + channel] * count + start).vectors(_LANES)

        earlier = code.variable(zeros)
        for date in code.range(0, dates):
            earlier.set(code.where(is_clear(start, date), band(date)[0], earlier))
            earlier_values[date] = earlier
        later = code.variable(earlier)
        for date in code.range(dates - 1, -1, -1):
            own = band(date)[0]
            later.set(code.where(is_clear(start, date), own, later))
            first = code.where(earlier_days[date] < 0, later, earlier_values[date])
            between = (later - first) * shares[date] + first
            between = code.where(last_day < 0, own, code.rounded(between) if is_whole else between)
            band(date)[0] = code.where(is_clear(start, date), own, between)

    for block in code.range(0, count, _LANES):
        # The last block goes over some pixels again, which changes nothing.
        start = code.minimum(block, count - _LANES)
        last_day = find_shares(start)
        for channel in code.range(0, channels):
            fill(start, channel, last_day)
