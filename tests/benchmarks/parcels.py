"""Parcels as the unit. Every accuracy is of parcels that gave no label.

    python tests/benchmarks/parcels.py [PART...] [DATA SET...]

The parts are vote, questions, declarations, two_crops, coverage and speed. QUADRAT_TEST_DATA names the folder
that holds `data`.
"""

import os
import sys
import time
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import shapely
from affine import Affine
from rasterio.crs import CRS

sys.path.insert(0, str(Path(__file__).parents[1]))
from parcel_data import parcels_of_truth, write_parcels
from quadrat.accuracy.allocation import allocate, suited
from quadrat.accuracy.design import Design, draw
from quadrat.accuracy.estimators import stratified_estimates
from quadrat.accuracy.parcels import ParcelAccuracy, share_by_count, size_strata
from quadrat.io.grid import Grid
from quadrat.labels import Labels
from quadrat.learning.settings import LoopSettings
from quadrat.scene.opening import array_scene, open_scene
from quadrat.scene.spec import ParcelSource, SceneSpec
from quadrat.workflow.experiments.simulation import Plan, simulate, with_noise
from quadrat.workflow.loop.parcel_features import features_for
from quadrat.workflow.loop.parcel_labels import declarations, leading_codes
from quadrat.workflow.loop.parcel_loop import loop_for
from quadrat.workflow.maps.parcel_store import ParcelStore, Status

DATA = Path(os.environ["QUADRAT_TEST_DATA"]) / "data"
SETS = ("denmark_fields", "s2_france_crops", "indian_pines")
SETTINGS = LoopSettings()
SEEDS = int(os.environ.get("SEEDS", 10))


def opened(name, folder):
    """The scene with its parcels, their features, and the true class of each that can be classified."""
    images = tuple(sorted((DATA / name).glob("image*.tif")) + sorted((DATA / name).glob("scl_*.tif")))
    source = ParcelSource(DATA / name / "parcels.gpkg", declared="name")
    if not source.path.exists():
        path = parcels_of_truth(DATA / name / "truth.tif", folder / f"{name}.gpkg")
        source = ParcelSource(path, declared="crop")
    scene = open_scene(SceneSpec(images, parcels=source))
    features, truth = features_for(scene, SETTINGS), declarations(scene.parcels, [])[1]
    return scene, features, truth[features.store.at(truth.pixels, ())[1]]


def vote(scene, features, truth):
    """The same parcels label a map of parcels and, with all their pixels, a map of pixels that then votes."""
    parcels, plain = scene.parcels, scene.with_spec(replace(scene.spec, parcels=None))
    of_pixels = features_for(plain, SETTINGS)
    owners = parcels.within(scene.grid.window).ravel()
    pixels = np.flatnonzero(owners >= 0)
    samples, valid = of_pixels.store.at(pixels, of_pixels.lattice.extractors)
    pixels, samples = pixels[valid], samples[valid]
    codes = truth.codes_at(parcels.anchors[owners[pixels]])
    for count in (len(truth) // 4, len(truth) // 2):
        scores = []
        for seed in range(SEEDS):
            order = np.random.default_rng(seed).permutation(len(truth))
            given, tested = truth[np.sort(order[:count])], truth[order[count:]]
            numbers, own = parcels.at(tested.pixels), np.isin(owners[pixels], parcels.at(given.pixels))
            mapped = [loop_for(scene, SETTINGS, shared=features).train(given).parcel_classes.codes]
            for labels in (Labels.of(pixels[own], codes[own], owners[pixels][own]), given):
                model = loop_for(plain, SETTINGS, shared=of_pixels).train(labels).model
                voters, winners, _ = leading_codes(owners[pixels], model.predict(samples, False).codes)
                mapped.append(np.bincount(voters, winners, len(parcels)))
            right = [each[numbers] == tested.codes for each in mapped]
            scores.append(
                [[np.average(each, weights=by) for by in (None, parcels.areas[numbers])] for each in right]
            )
        names = "parcels", "vote, from whole polygons", "vote, from a pixel each"
        cells = [
            f"{name} {a:.1%} / {b:.1%}" for name, (a, b) in zip(names, np.mean(scores, axis=0), strict=True)
        ]
        gains = np.array(scores)[:, 0, 0] - np.array(scores)[:, 1, 0]
        print(f"  {count} labelled, by count / by area:", "; ".join(cells), f"(gain {with_error(gains)})")


def questions(scene, features, truth):
    """Half of the parcels may be asked about, and the other half test."""
    budget = min(round(len(truth) / 15) * 5, 60)
    plan = Plan(("ba-al", "random"), budget, 3 * SEEDS, settings=LoopSettings(batch=5))
    curves = {
        name: np.array([[point.matrix.overall_accuracy for point in run.checkpoints] for run in runs])
        for name, runs in simulate(scene, truth, plan).items()
    }
    for name, curve in curves.items():
        print(f"  {name:7} after 5, 10 ... {budget}:", *(f"{each:.1%}" for each in curve.mean(axis=0)))
    print("  gain over the curve:", with_error((curves["ba-al"] - curves["random"]).mean(axis=1)))


def falsified(scene, features, truth):
    """A false declaration is any other class, each as likely as the next."""
    scores = []
    for seed in range(SEEDS):
        random, codes = np.random.default_rng(seed), truth.codes.copy()
        false = random.choice(len(truth), round(0.05 * len(truth)), replace=False)
        codes[false] = with_noise(truth.codes, 1, random)[false]
        loop = loop_for(scene, SETTINGS, shared=features, declarations=replace(truth, codes=codes))
        listed = scene.parcels.anchors[loop.train(Labels()).parcel_classes.differing]
        is_false = np.isin(listed, truth.pixels[false])
        found = is_false[: round(len(truth) / 10)], is_false[: round(len(listed) / 10)], is_false
        scores.append([*(each.sum() / len(false) for each in found), found[1].mean(), len(listed)])
    tenth, _, anywhere, precision, size = np.mean(scores, axis=0)
    print(
        f"  {len(false)} of {len(truth)} falsified: {tenth:.0%} are within the first tenth of all parcels, "
        f"and {anywhere:.0%} among the {size:.0f} listed; {precision:.0%} of their first tenth are false"
    )


def two_crops(scene, features, truth):
    """Neighbours of about one size are joined into one parcel."""
    parcels, status = scene.parcels, features.store.status
    numbers = parcels.at(truth.pixels)
    shapes, sizes = parcels.layer.geometries[numbers], parcels.sizes[numbers]
    near = shapely.STRtree(parcels.shapes[numbers]).query(parcels.shapes[numbers], "dwithin", 3).T
    taken, pairs = set(), []
    for first, second in near.tolist():
        is_alike = 1 / 3 < sizes[first] / sizes[second] < 3
        if is_alike and truth.codes[first] != truth.codes[second] and not taken & {first, second}:
            taken |= {first, second}
            pairs.append(shapely.union_all(shapely.make_valid(shapes[[first, second]])))
    rest = [shape for number, shape in enumerate(shapes) if number not in taken]
    with TemporaryDirectory() as folder:
        path = write_parcels(Path(folder) / "joined.gpkg", pairs + rest, parcels.layer.crs)
        joined = ParcelStore(scene.with_spec(replace(scene.spec, parcels=ParcelSource(path)))).status
    print(
        f"  marked: {np.mean(joined[: len(pairs)] == Status.TWO_CROPS):.0%} of {len(pairs)} joined pairs; "
        f"{np.mean(status[numbers] == Status.TWO_CROPS):.0%} of the parcels as they are"
    )


def coverage():
    for count, size, spread, accuracy in (
        (300, 100, 1.2, 0.75), (5000, 150, 1.0, 0.8), (5000, 300, 1.3, 0.9), (20_000, 400, 0.7, 0.95),
    ):  # fmt: skip
        hits = [hit for seed in range(4 * SEEDS) for hit in covered(count, size, spread, accuracy, seed)]
        print(
            f"  {size} of {count:,} parcels, {accuracy:.0%} right, spread {spread}:",
            "validation {:.1%} by count, {:.1%} by area; unstratified {:.1%}, {:.1%}".format(
                *np.mean(hits, axis=0)
            ),
        )


def covered(count, size, spread, accuracy, seed):
    """Samples of one map. Areas are log-normal, and small parcels are wrong more often than large ones."""
    random = np.random.default_rng([count, size, seed])
    areas = random.lognormal(0, spread, count)
    mapped = random.choice(6, count, p=[0.35, 0.3, 0.15, 0.1, 0.07, 0.03]) + 1
    risks = areas**-0.3 * (1 + mapped / 3)
    is_wrong = random.random(count) < risks / risks.mean() * (1 - accuracy)
    true = np.where(is_wrong, with_noise(mapped, 1, random), mapped)
    wanted, design = (np.mean(~is_wrong), np.average(~is_wrong, weights=areas)), Design(size, minimum=10)
    strata, frame = size_strata(mapped, areas, True)
    frame = suited(frame, design)
    strata, shares = frame.table[strata], allocate(frame, design)
    for trial in range(25):
        drawn, of = draw([(np.arange(count), strata)], frame.sizes, shares, trial)
        columns = frame.strata, of, mapped[drawn], true[drawn]
        found = share_by_count(*columns), stratified_estimates(*columns, areas[drawn]).overall
        drawn = random.choice(count, size)
        found += ParcelAccuracy.of(mapped[drawn], true[drawn], areas[drawn])
        yield [own.low <= truth <= own.high for own, truth in zip(found, 2 * wanted, strict=True)]


def speed(folder):
    """100,000 square parcels of 6 x 6 pixels with 20 bands, in 8 classes."""
    random, side, across = np.random.default_rng(0), 6, 317
    codes = random.integers(8, size=(across, across))
    means = random.normal(size=(20, 8))[:, codes] + 1.2 * random.normal(size=(20, across, across))
    values = (means * 200 + 3000).astype(np.int16).repeat(side, 1).repeat(side, 2)
    values += random.integers(-200, 200, values.shape, np.int16)
    rows, columns = (side * 10 * each[:100_000] for each in np.divmod(np.arange(across**2), across))
    boxes = shapely.box(500_000 + columns, 6e6 - rows - side * 10, 500_000 + columns + side * 10, 6e6 - rows)
    crs, truth = CRS.from_epsg(32632), codes.ravel()[:100_000] + 1
    path = write_parcels(folder / "many.gpkg", boxes, crs.to_wkt(), crop=truth)
    grid = Grid(side * across, side * across, Affine(10, 0, 500_000, 0, -10, 6e6), crs)
    scene = array_scene(values, SceneSpec((), parcels=ParcelSource(path, declared="crop")), grid)

    def timed(name, work):
        start, clock = time.process_time(), time.perf_counter()
        found = work()
        if name:
            print(
                f"  {name}: {time.perf_counter() - clock:.2f} s ({time.process_time() - start:.2f} s of CPU)"
            )
        return found

    parcels = timed("reading the parcels", lambda: scene.parcels)
    loop, answers = loop_for(scene, SETTINGS), Labels()
    training = timed("making their features", lambda: loop.train(answers))

    def one_round(loop, answers, number):
        training = loop.train(answers)
        return training.model and training.parcel_classes, loop.ask(training, number).pixels

    pixels = loop.ask(training, 0).pixels
    for number in range(1, 31):
        answers = answers.updated([Labels.of(pixels, truth[parcels.at(pixels)], rounds=number - 1)])
        name = f"a round at {len(answers)} labels, with every parcel classified" * (number % 10 == 0)
        pixels = timed(name, lambda: one_round(loop, answers, number))[1]  # noqa: B023
    declared = loop_for(scene, SETTINGS, shared=loop.features, declarations=declarations(parcels, [])[1])
    timed("a round with every parcel declared", lambda: one_round(declared, Labels(), 0))
    timed("the next, after 10 answers", lambda: one_round(declared, answers[:10], 1))


def with_error(values):
    return f"{100 * values.mean():+.1f} ± {100 * values.std(ddof=1) / len(values) ** 0.5:.1f} points"


def main():
    of_sets = {"vote": vote, "questions": questions, "declarations": falsified, "two_crops": two_crops}
    parts = [each for each in sys.argv[1:] if each not in SETS] or [*of_sets, "coverage", "speed"]
    with TemporaryDirectory() as folder:
        for name in ([each for each in sys.argv if each in SETS] or SETS) if of_sets.keys() & parts else ():
            data = opened(name, Path(folder))
            for part in filter(of_sets.get, parts):
                print(f"{name}, {part}")
                of_sets[part](*data)
        if "coverage" in parts:
            print("coverage of the 95% intervals")
            coverage()
        if "speed" in parts:
            print("speed")
            speed(Path(folder))


if __name__ == "__main__":
    main()
