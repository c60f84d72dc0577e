"""The random forest: grown by scikit-learn, kept as plain arrays, and walked by a compiled loop."""

import warnings
from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import ClassVar

import numpy as np

from quadrat.arrays import Array, ClassCodes, FeatureRows
from quadrat.kernels.forest_walk import count_votes
from quadrat.learning.probabilities import lead

TREES = 100
_FEWEST_FOR_THREADS = 1000


@dataclass(frozen=True, eq=False)
class Forest:
    """The nodes of all trees in one list. Each tree has one vote."""

    name: ClassVar[str] = "forest"

    codes: ClassCodes
    feature_count: Array
    roots: Array
    depths: Array
    """One a tree."""
    columns: Array
    """The feature that each node tests."""
    thresholds: Array
    children: Array
    """(nodes, 2): the next node at or below the threshold, and above it. A leaf leads to itself."""
    winners: Array
    """Each node's class, as a position among the codes."""

    def predict(self, features: FeatureRows) -> Array:
        return self.predict_with_confidence(features)[0]

    def predict_with_confidence(self, features: FeatureRows) -> tuple[Array, Array]:
        return self._winners(self._votes(features))

    def predict_with_probabilities(self, features: FeatureRows) -> tuple[Array, Array, Array]:
        votes = self._votes(features)
        return *self._winners(votes), votes / len(self.roots)

    def probabilities(self, features: FeatureRows) -> Array:
        return self._votes(features) / len(self.roots)

    def margins(self, features: FeatureRows) -> Array:
        """The winner's lead as a share of the votes, doubled: a sure sample is beyond 1, as with an SVM."""
        return 2 * lead(self.probabilities(features))

    def to_arrays(self) -> dict[str, Array]:
        return {field.name: getattr(self, field.name) for field in fields(self)}

    def _winners(self, votes: Array) -> tuple[Array, Array]:
        return self.codes.take(votes.argmax(axis=1)), votes.max(axis=1) / len(self.roots)

    def _votes(self, features: FeatureRows) -> Array:
        if features.shape[1] != self.feature_count:
            raise ValueError(f"The forest has {self.feature_count} features, not {features.shape[1]}")
        nodes = self.columns, self.thresholds, self.children, self.winners
        return count_votes(features, len(self.codes), self.roots, self.depths, *nodes)


def from_arrays(arrays: Mapping[str, Array]) -> Forest:
    """The compiled loop trusts every index, so all are checked here."""
    codes, width, roots, depths, columns, children, winners = (
        arrays[name].astype(np.int64, order="C", casting="safe")
        for name in ("codes", "feature_count", "roots", "depths", "columns", "children", "winners")
    )
    thresholds = arrays["thresholds"].astype(np.float32, order="C")
    nodes = thresholds.size
    if not (
        np.array_equal(codes, np.unique(codes.clip(1, 255)))
        and width.shape == ()
        and roots.shape == depths.shape == (roots.size,)
        and columns.shape == thresholds.shape == winners.shape == (nodes,)
        and children.shape == (nodes, 2)
        and all(
            0 <= indices.min() <= indices.max() < limit
            for indices, limit in (
                (roots, nodes), (depths, nodes), (children, nodes), (columns, width), (winners, len(codes)),
            )
        )
    ):  # fmt: skip
        raise ValueError("The parts of the forest do not fit together")
    return Forest(codes.astype(np.uint8), width, roots, depths, columns, thresholds, children, winners)


def train_forest(
    features: FeatureRows, codes: ClassCodes, seed: int, weights: Array | None = None, tree_count: int = TREES
) -> Forest:
    """Fits scikit-learn's forest to (labels, features), and keeps its trees as plain arrays."""
    from sklearn.ensemble import RandomForestClassifier

    # Many classes among few labels is how every session starts.
    warnings.filterwarnings("ignore", "The number of unique classes is greater")
    threads = -1 if len(codes) >= _FEWEST_FOR_THREADS else 1
    fit = RandomForestClassifier(tree_count, random_state=seed % 2**32, n_jobs=threads)
    fit.fit(features, codes, weights)
    trees = [estimator.tree_ for estimator in fit.estimators_]
    sizes = [tree.node_count for tree in trees]
    roots = np.cumsum([0, *sizes[:-1]])
    children = np.vstack([np.c_[tree.children_left, tree.children_right] for tree in trees])
    children = np.where(
        children < 0, np.arange(len(children))[:, None], children + roots.repeat(sizes)[:, None]
    )
    exact = np.concatenate([tree.threshold for tree in trees])
    rounded = exact.astype(np.float32)
    return from_arrays(
        {
            "codes": fit.classes_,
            "feature_count": np.array(features.shape[1]),
            "roots": roots,
            "depths": np.array([tree.max_depth for tree in trees]),
            "columns": np.concatenate([tree.feature for tree in trees]).clip(0),
            # Rounded down, so that every float32 stays on its own side.
            "thresholds": np.where(rounded > exact, np.nextafter(rounded, -np.inf), rounded),
            "children": children,
            "winners": np.concatenate([tree.value[:, 0].argmax(axis=1) for tree in trees]),
        }
    )
