"""What the readers of NumPy, MATLAB and HDF5 arrays share."""

import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tokenize import TokenError
from typing import Any
from zipfile import BadZipFile

import numpy as np

from quadrat.io.rasters.raw_source import contiguous_source
from quadrat.io.rasters.source import Source
from quadrat.messages import QuadratError

_DAMAGE = (OSError, ValueError, LookupError, TypeError, RuntimeError, EOFError, SyntaxError, ArithmeticError)


@contextmanager
def reading_arrays(path: Path, *others: type[Exception]) -> Iterator[None]:
    damage: tuple[type[Exception], ...] = (*_DAMAGE, zlib.error, BadZipFile, TokenError, *others)
    try:
        yield
    except damage as error:
        raise QuadratError(
            "{path} cannot be read as numeric arrays. It may be damaged or truncated: copy or save it again. "
            "The reader says: {cause}",
            path=path,
            cause=str(error)[:200],
        ) from error


def raw_array(path: Path, offset: int, dtype: np.dtype[Any], axes: str, shape: tuple[int, ...]) -> Source:
    sizes = {"b": 1} | dict(zip(axes, shape, strict=True))
    return contiguous_source(
        path, offset, np.dtype("u1") if dtype.kind == "b" else dtype, axes.rjust(3, "b"), sizes
    )
