"""What a model needs to know about some pixels."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Protocol

import numpy as np

from quadrat.arrays import Array, ClassCodes
from quadrat.labels import NOWHERE, UNASKED, Labels


class FeatureBlock(Protocol):
    """(pixels, features). An array, or something that makes the rows of one when they are asked for."""

    def __getitem__(self, rows: Array | slice, /) -> Array: ...

    @property
    def nbytes(self) -> int: ...


@dataclass(frozen=True)
class Samples:
    """One row a pixel. Nothing here depends on the labels, so it can be kept from round to round."""

    spectra: Array
    """(pixels, used bands) as read: any real type, any strides."""
    blocks: Mapping[str, FeatureBlock] = field(default_factory=dict)
    """Of each spatial extractor, by its name."""

    def __len__(self) -> int:
        return len(self.spectra)

    def __getitem__(self, rows: Array | slice) -> "Samples":
        return Samples(
            _rows(self.spectra, rows), {name: _rows(own, rows) for name, own in self.blocks.items()}
        )

    @staticmethod
    def joined(parts: Sequence["Samples"]) -> "Samples":
        """With the blocks that every part with rows has."""
        parts = [part for part in parts if len(part)] or parts[:1]
        shared = [name for name in parts[0].blocks if all(name in part.blocks for part in parts)]
        return Samples(
            np.concatenate([part.spectra for part in parts]),
            {name: np.concatenate([part.blocks[name][:] for part in parts]) for name in shared},
        )


@dataclass(frozen=True, eq=False, kw_only=True)
class LabelledSamples(Labels):
    samples: Samples
    weights: Array

    @staticmethod
    def placed(labels: Labels, samples: Samples, weights: Array | None = None) -> "LabelledSamples":
        """Joins labels to their samples, row by row. Each label weighs 1 unless `weights` are given."""
        weights = np.ones(len(labels)) if weights is None else weights
        return LabelledSamples(*labels.columns, samples=samples, weights=weights)

    @staticmethod
    def transferred(
        spectra: Array, codes: ClassCodes, groups: Array, weights: Array | None = None
    ) -> "LabelledSamples":
        """Labels that do not lie on the scene."""
        labels = Labels(np.full(len(codes), NOWHERE), codes, groups, np.full(len(codes), UNASKED))
        return LabelledSamples.placed(labels, Samples(spectra), weights)

    @staticmethod
    def joined(parts: Sequence["LabelledSamples"]) -> "LabelledSamples":
        """The groups of different parts stay apart."""
        groups = [part.distinct_groups * len(parts) + number for number, part in enumerate(parts)]
        pixels, codes, _, rounds = map(np.concatenate, zip(*(part.columns for part in parts), strict=True))
        return LabelledSamples.placed(
            Labels(pixels, codes, np.concatenate(groups), rounds),
            Samples.joined([part.samples for part in parts]),
            np.concatenate([part.weights for part in parts]),
        )


def _rows(table: FeatureBlock, rows: Array | slice) -> Array:
    """As `table[rows]`, but quick with a mask on a tile too, which lies band by band in memory."""
    if (
        isinstance(table, np.ndarray)
        and isinstance(rows, np.ndarray)
        and rows.dtype == bool
        and table.strides[0] < table.strides[1]
    ):
        return table.T.compress(rows, axis=1).T
    return table[rows]
