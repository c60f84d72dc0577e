"""What dates are worth: pixels mapped under cloud, accuracy with more of it, and change.

    python tests/benchmarks/series.py [--seeds 10] [coverage] [clouds] [change]

The scenes are read from QUADRAT_TEST_DATA. Waits and memory: `window.py FOLDER series one-date`.
"""

import tempfile
from pathlib import Path

import numpy as np
import rasterio
from papers.common import data_path, heading, options, row
from scenes import cloud_cover

from quadrat.io.labels.label_set import LabelOptions
from quadrat.scene.opening import open_scene
from quadrat.scene.spec import SceneSpec
from quadrat.workflow.experiments.simulation import Plan, mean_curve, simulate
from quadrat.workflow.experiments.simulation_data import open_simulation_data

FRANCE, MODIS, TAIZHOU = "s2_france_crops", "modis_mato_grosso", "change_taizhou"
_CLOUDED = (0, 1, 3, 8, 9, 10)
"""Classes of SCL."""
_CLOUD_VALUE, _MORE_CLOUD = 8000, 0.2
seeds = 10


def clear_pixels(folder):
    """Those clear on at least two dates, and on all. They are counted from the files, without Quadrat."""
    dates = []
    for path in sorted(folder.glob("image_*.tif")):
        with rasterio.open(path) as image:
            values = image.read(masked=True)
        dates.append(~(np.ma.getmaskarray(values) | np.isnan(values.data)).any(axis=0))
        if (quality := path.with_name(path.name.replace("image", "scl"))).exists():
            with rasterio.open(quality) as classes:
                dates[-1] &= ~np.isin(classes.read(1), _CLOUDED)
    return np.sum(dates, axis=0) > 1, np.all(dates, axis=0)


def clouded_copy(folder, copy, seed):
    """On each date a further fifth of the ground is white, and marked in its SCL file."""
    for number, path in enumerate(sorted(folder.glob("image_*.tif"))):
        with rasterio.open(path) as image:
            cover = cloud_cover(image.shape, _MORE_CLOUD, (seed, number))
        for kind, value in (("image", _CLOUD_VALUE), ("scl", 9)):
            name = path.name.replace("image", kind)
            (copy / name).write_bytes((folder / name).read_bytes())
            with rasterio.open(copy / name, "r+", IGNORE_COG_LAYOUT_BREAK="YES") as dataset:
                values = dataset.read()
                dataset.write(np.where(cover & (values != 0), value, values).astype(values.dtype))
    return copy


def accuracy(images, name):
    """Overall, in percent, at 80 and 160 questions."""
    with open_simulation_data(
        SceneSpec((images,)), data_path(name, "truth.tif"), None, LabelOptions()
    ) as data:
        curve = mean_curve(simulate(data.scene, data.truth, Plan(("ba-al",), 160, seeds))["ba-al"])
    return [f"{100 * point['overall_accuracy']:.2f}" for point in curve if point["asked"] in (80, 160)]


def coverage():
    heading("Pixels", "Scene", "All", "Clear on every date", "Clear on two dates", "Mapped", "The same ones")
    for name in (FRANCE, MODIS):
        scene, (once, always) = open_scene(SceneSpec((data_path(name),))), clear_pixels(data_path(name))
        valid = scene.read(scene.grid.window).valid
        row(
            name,
            *(f"{count:,}" for count in (valid.size, always.sum(), once.sum(), valid.sum())),
            (valid == once).all(),
        )


def clouds():
    heading(f"{FRANCE}: overall accuracy", "Clouds", "Clear on every date", 80, 160)
    with tempfile.TemporaryDirectory() as copy:
        more = clouded_copy(data_path(FRANCE), Path(copy), 0)
        for title, folder in (("as they are", data_path(FRANCE)), ("20% more on each date", more)):
            row(title, f"{clear_pixels(folder)[1].mean():.0%}", *accuracy(folder, FRANCE))


def change():
    heading("Overall accuracy", "Scene", 80, 160)
    row(TAIZHOU, *accuracy(data_path(TAIZHOU), TAIZHOU))


if __name__ == "__main__":
    sections = {job.__name__: job for job in (coverage, clouds, change)}
    parser = options(__doc__)
    parser.add_argument("sections", nargs="*", help=", ".join(sections))
    parser.add_argument("--seeds", type=int, default=seeds)
    arguments = parser.parse_args()
    seeds = arguments.seeds
    for section in arguments.sections or sections:
        sections[section]()
