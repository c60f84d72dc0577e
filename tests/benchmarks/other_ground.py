"""What a saved model says of other ground, beside how well it maps it. QUADRAT_TEST_DATA must be set.

Each model has 160 labels, drawn from the truth and equally many for each class. Files are named in full where
their dates or pixel sizes matter.
"""

import os
import warnings
from dataclasses import replace
from pathlib import Path

import numpy as np
import rasterio
from scipy import ndimage

import quadrat

SHARED = Path(os.environ["QUADRAT_TEST_DATA"])
LABELS = 160


def read(path):
    with warnings.catch_warnings(action="ignore"), rasterio.open(SHARED / path) as dataset:
        return dataset.read().squeeze()


def trained(image, truth, **settings):
    labels, random, values = np.zeros_like(truth), np.random.default_rng(0), np.unique(truth[truth > 0])
    for value in values:
        labels.flat[random.permutation(np.flatnonzero(truth == value))[: LABELS // len(values)]] = value
    return quadrat.train(image, labels, **settings)


def report(name, model, image, truth=None):
    try:
        classes, verdict = model.predict(image), "mapped"
    except quadrat.QuadratError:
        classes, verdict = model.predict(image, anyway=True), "refused"
    share = model.unfamiliar_share(image)
    accuracy = "" if truth is None else f"{(classes == truth)[truth > 0].mean():.0%}"
    print(f"| {name} | {'' if share is None else f'{share:.0%}'} | {verdict} | {accuracy} |", flush=True)


def one_class_tiles(name, model, image, truth):
    """The largest square of each class, if it has 50 pixels a side."""
    for value in np.unique(truth[truth > 0]):
        depth = ndimage.distance_transform_cdt(np.pad(truth == value, 1))[1:-1, 1:-1]
        row, column = np.unravel_index(depth.argmax(), depth.shape)
        if (half := min(depth.max() - 1, 128)) >= 25:
            square = np.s_[..., row - half : row + half + 1, column - half : column + half + 1]
            report(f"{name}, a tile of class {value}", model, image[square], truth[square])


def main():
    print("| Model and image | Unfamiliar | Verdict | Accuracy |\n|---|---|---|---|")
    france, truth = "data/s2_france_crops/image_2018-{}.tif".format, read("data/s2_france_crops/truth.tif")
    for context in ("auto", "off"):
        model = trained(SHARED / france("08-26"), truth, context=context)
        for day in ("08-26", "09-20", "08-06", "04-18"):
            report(f"France 08-26, context {context}, on {day}", model, SHARED / france(day), truth)
        report("The same, on itself plus 1,000", model, read(france("08-26")) + 1000, truth)

    town, roofs = (read(f"data/whu_buildings/{name}.tif")[..., :1024, :2048] for name in ("image", "truth"))
    model, desert = trained(town[..., :1024], roofs[:, :1024]), read("data/dubai_tile1/image.tif")
    report("WHU, on the next part", model, town[..., 1024:], roofs[:, 1024:])
    report("WHU, on Dubai", model, desert)
    report("WHU, on noise", model, np.random.default_rng(0).integers(1, 255, (3, 512, 512), dtype=np.uint8))

    for name in (
        "dubai_tile1",
        "isprs_potsdam",
        "loveda_1",
        "houston2018_rgb",
        "flood_spain_s1",
        "polsar_flevoland",
    ):
        image, truth = read(f"data/{name}/image.tif"), read(f"data/{name}/truth.tif")
        one_class_tiles(name, trained(image, truth), image, truth)

    case, truth = SHARED / "cases/other-pixel-size", read("cases/other-pixel-size/truth.tif")
    for size in ("5cm", "20cm"):
        model = quadrat.train(case / f"ortho_{size}.tif", case / "points.geojson")
        report(f"Potsdam at {size}, on 20cm", model, case / "ortho_20cm.tif", truth)
        if size == "5cm":
            unaware = replace(model, saved=replace(model.saved, ground=None))
            report("The same, not resampled", unaware, case / "ortho_20cm.tif", truth)


if __name__ == "__main__":
    main()
