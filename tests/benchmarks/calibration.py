"""How well the probabilities of maps of the shared scenes match how often they come true.

    python tests/benchmarks/calibration.py CACHE_FOLDER [SCENE...]

"Error" is the expected calibration error over ten bins of the confidence. "Each class" is the same over
every class's probability. The last columns are for a map that leaves pixels under 70% unclassified.
"""

import argparse

import numpy as np
from labelled_maps import SCENES, labelled_map

FLOOR = 70


def calibration_error(percent, came_true):
    bins = np.minimum(percent // 10, 9)
    return np.abs(np.bincount(bins, percent / 100 - came_true)).sum() / len(percent)


def study(name, labelled):
    codes, confidence, truth, probabilities = (each[labelled.truth > 0] for each in labelled)
    right, kept = codes == truth, confidence >= FLOOR
    each_class = [calibration_error(probabilities[:, code], truth == code) for code in np.unique(truth)]
    figures = right.mean(), confidence.mean() / 100, calibration_error(confidence, right), np.mean(each_class)
    figures += kept.mean(), right[kept].mean()
    print(f"{name:16}" + "".join(f"{each:11.1%}" for each in figures), flush=True)
    return figures


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cache")
    parser.add_argument("scenes", nargs="*", default=SCENES)
    options = parser.parse_args()
    headings = "Accuracy", "Confidence", "Error", "Each class", "Kept", "Right"
    print(f"{'':16}" + "".join(f"{each:>11}" for each in headings))
    rows = [study(name, labelled_map(name, options.cache)) for name in options.scenes]
    print(f"{'Mean':16}" + "".join(f"{each:11.1%}" for each in np.mean(rows, axis=0)))


if __name__ == "__main__":
    main()
