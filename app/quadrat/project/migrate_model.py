"""Models in format 1: one scaling, perhaps one context filter, and nothing about units."""

from typing import Any

import numpy as np

from quadrat.arrays import Array


def upgrade_model(description: Any, arrays: dict[str, Array]) -> tuple[Any, dict[str, Array]]:
    """A model file's description and arrays in the layout of format 2, if they are of format 1."""
    if description["version"] != 1:
        return description, arrays
    own = "components" if arrays["factor"].ndim == 2 else "bands"
    # Each part's share was folded into its factors, so a weight of 1 gives the very same features.
    features = {
        f"{own}.weight": np.array(1.0),
        f"{own}.scaling.offset": arrays["offset"],
        f"{own}.scaling.factor": arrays["factor"],
        f"{own}.scaling.knees": np.zeros(0),
    }
    if "context_weights" in arrays:
        features |= {
            "smoothing.weight": np.array(1.0),
            "smoothing.factors": arrays["context_weights"],
            "smoothing.edges.components.offset": arrays["context.offset"],
            "smoothing.edges.components.factor": arrays["context.factor"],
            "smoothing.edges.components.knees": np.zeros(0),
            "smoothing.edges.factors": arrays["context.guide_factors"],
            "smoothing.sigmas": arrays["context.sigmas"],
        }
    if "bands" in description:
        for band, mean in zip(description["bands"]["used"], arrays["offset"].tolist(), strict=True):
            band["levels"] = [mean]
    classifier = {
        f"{arrays['classifier_name']}/{name.removeprefix('classifier.')}": array
        for name, array in arrays.items()
        if name.startswith("classifier.")
    }
    return description, {f"features/{name}": array for name, array in features.items()} | classifier
