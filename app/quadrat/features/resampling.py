"""Pictures of (rows, columns, channels), made coarser and finer."""

import numpy as np

from quadrat.arrays import Array, Mask


def padded(picture: Array, multiple: int) -> Array:
    """Mirrored at the bottom and the right, up to whole multiples."""
    extra = [(0, -side % multiple) for side in picture.shape[:2]]
    if not any(after for _, after in extra):
        return picture
    return np.pad(picture, extra + [(0, 0)] * (picture.ndim - 2), "symmetric")


def means(picture: Array, side: int) -> Array:
    """Over squares, whose side is a power of 2 that divides the picture's."""
    for _ in range(side.bit_length() - 1):
        rows = picture[::2] + picture[1::2]
        picture = rows[:, ::2] + rows[:, 1::2]
    return picture * np.float32(side**-2)


def valid_means(picture: Array, valid: Mask, side: int) -> tuple[Array, Mask]:
    """Over each square's valid pixels, and which squares have any. The others' mean is 0."""
    if valid.all():
        return means(picture, side), valid[::side, ::side]
    shares = means(valid.astype(np.float32), side)
    sums = means(np.where(valid[..., None], picture, 0), side)
    return sums / np.maximum(shares, np.float32(side**-2))[..., None], shares > 0


def doubled(picture: Array) -> Array:
    """Bilinear, with the corners of the pixels aligned."""
    for _ in range(2):
        quarter, finer = (
            picture * np.float32(0.25),
            np.empty((2 * len(picture), *picture.shape[1:]), np.float32),
        )
        rest = picture - quarter
        finer[0], finer[-1] = picture[0], picture[-1]
        np.add(rest[:-1], quarter[1:], out=finer[1:-1:2])
        np.add(rest[1:], quarter[:-1], out=finer[2::2])
        picture = finer.swapaxes(0, 1)
    return picture


def interpolation(count: int, new_count: int) -> Array:
    """The (new_count, count) matrix that resamples a line linearly."""
    places = (np.arange(new_count) + 0.5) * count / new_count - 0.5
    return np.asarray(
        np.maximum(1 - np.abs(places.clip(0, count - 1)[:, None] - np.arange(count)), 0), np.float32
    )


def feather(rows: int, columns: int, reach: int) -> Array:
    """(rows, columns, 1) weights for blending windows: they rise from the border, for up to `reach` steps."""
    down, across = (np.arange(count, dtype=np.float32) + 0.5 for count in (rows, columns))
    down, across = (np.minimum(each, each[::-1]).clip(max=reach) for each in (down, across))
    return np.asarray(down[:, None, None] * across[:, None])
