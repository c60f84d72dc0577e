"""The label array of a MATLAB or NumPy file, which may lie beside its cube."""

from pathlib import Path

from quadrat.arrays import Array
from quadrat.io.grid import Grid
from quadrat.io.rasters.array_files import stored_arrays
from quadrat.messages import QuadratError


def holds_cube(path: Path) -> bool:
    return any(len(array.shape) == 3 for array in stored_arrays(path))


def read_label_array(path: Path, variable: str | None, grid: Grid | None) -> Array:
    """The named array, or else the only one of the image's size."""
    planes = [array for array in stored_arrays(path) if len(array.shape) == 2]
    if variable is not None:
        chosen = [array for array in planes if array.name == variable]
    else:
        fitting = [array for array in planes if grid and array.shape == (grid.height, grid.width)]
        chosen = fitting or [array for array in planes if min(array.shape) > 1]
    if len(chosen) == 1:
        return chosen[0].load()
    if not planes or not (chosen or variable):
        raise QuadratError(
            "{path} holds no label array. Save the labels as rows x columns of class numbers.", path=path
        )
    raise QuadratError(
        "{path} holds these arrays: {names}. Name the array that holds the labels (--label-variable).",
        path=path,
        names=", ".join(array.name for array in planes),
    )
