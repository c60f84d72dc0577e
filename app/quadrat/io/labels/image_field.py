"""The field “image”, by which a file of labels says which image of a collection each row is on."""

from collections.abc import Collection, Mapping

import numpy as np

from quadrat.arrays import Array, Mask
from quadrat.legend import name_key

IMAGE_FIELD = "image"


def image_column(fields: Mapping[str, Array]) -> Array | None:
    """The values of the field that names each row's image, if there is one."""
    return next((values for name, values in fields.items() if name_key(name) == IMAGE_FIELD), None)


def names_image(column: Array, names: Collection[str]) -> Mask:
    """Which cells hold one of an image's `names`, in any letter case."""
    keys = set(map(name_key, names))
    cells, positions = np.unique(column.astype(str), return_inverse=True)
    return np.asarray(np.array([name_key(cell) in keys for cell in cells.tolist()], bool)[positions])


def rows_of_image(fields: Mapping[str, Array], names: Collection[str], count: int) -> Mask:
    """Those that name the image. If none does, the field means something else, and all `count` rows hold."""
    column = image_column(fields)
    is_named = column is not None and (rows := names_image(column, names)).any()
    return rows if is_named else np.ones(count, bool)
