"""Fitted things as plain arrays: to save, to load and to know again."""

import hashlib
from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from typing import Any

import numpy as np

from quadrat.arrays import Array


def to_arrays(fitted: Any, prefix: str = "") -> dict[str, Array]:
    """The arrays of a dataclass and of those within it, by dotted names."""
    arrays: dict[str, Array] = {}
    for each in fields(fitted):
        value, name = getattr(fitted, each.name), prefix + each.name
        arrays |= to_arrays(value, f"{name}.") if is_dataclass(value) else {name: np.asarray(value)}
    return arrays


def from_arrays(kind: Any, arrays: Mapping[str, Array], prefix: str = "") -> Any:
    """The dataclass `kind`, rebuilt from the arrays that `to_arrays` named with this prefix."""
    return kind(
        **{
            each.name: from_arrays(each.type, arrays, f"{prefix}{each.name}.")
            if is_dataclass(each.type)
            else arrays[prefix + each.name]
            for each in fields(kind)
        }
    )


def digest_of(arrays: Mapping[str, Array]) -> str:
    """Of the numbers, whatever type holds them: saving and loading may change that."""
    digest = hashlib.sha256()
    for name, array in sorted(arrays.items()):
        digest.update(f"{name} {array.shape}".encode() + array.astype("<f8").tobytes())
    return digest.hexdigest()[:32]
