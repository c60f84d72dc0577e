"""The pretrained networks: a bundle carries them, and a wheel works without."""

import warnings
from pathlib import Path

import numpy as np
import rasterio
from installing import Installation
from rasterio.errors import NotGeoreferencedWarning

_NETWORKS = {"resnet", "dino"}
_LABELS = 300


def check_networks(quadrat: Installation, aerial: Path | None) -> None:
    """It maps a colour image with its default features: a bundle with the networks, a wheel with none."""
    with warnings.catch_warnings(action="ignore", category=NotGeoreferencedWarning):
        image, truth = (aerial / "image.tif", aerial / "truth.tif") if aerial else _stand_in(quadrat)
        with rasterio.open(truth) as file:
            classes, profile = file.read(1, masked=True).filled(0), file.profile
        labels = np.zeros_like(classes)
        chosen = np.random.default_rng(0).choice(np.flatnonzero(classes), _LABELS, replace=False)
        labels.flat[chosen] = classes.flat[chosen]
        with rasterio.open(quadrat.folder / "few.tif", "w", **profile | {"nodata": 0}) as file:
            file.write(labels, 1)
    command = ("classify", image, "--labels", "few.tif", "--overwrite", "--out", "colour.tif")
    choices = [()] if aerial or not quadrat.is_bundle else []
    for choice in (*choices, *[("--features", "bands,resnet,dino")] * quadrat.is_bundle):
        features = quadrat.run(*command, *choice)["features"]
        accuracy = quadrat.run("assess", "colour.tif", "--reference", truth)["overall_accuracy"]
        print(f"{image}: {accuracy:.1%} from {_LABELS} labels, with {features}")
        assert bool(_NETWORKS & set(features)) == quadrat.is_bundle
        assert accuracy > np.bincount(classes[classes > 0].astype(int)).max() / np.count_nonzero(classes)


def _stand_in(quadrat: Installation) -> tuple[Path, Path]:
    """North Carolina in true colour, since no aerial scene is shipped."""
    layers = []
    for path in quadrat.bands[2::-1]:
        with rasterio.open(path) as band:
            layers.append(band.read(1, masked=True).filled(0).astype(np.uint8))
            profile = band.profile | {"count": 3, "dtype": "uint8", "nodata": 0, "photometric": "rgb"}
    with rasterio.open(quadrat.folder / "rgb.tif", "w", **profile) as file:
        file.write(np.stack(layers))
    return quadrat.folder / "rgb.tif", quadrat.scene / "strata.tif"
