"""What more right labels cost, in points of overall accuracy, however they are given.

    python tests/benchmarks/right_labels.py [--seeds 4] [--scenes NAME,NAME] [--answers 1040]

The scenes are read from QUADRAT_TEST_DATA, and the pretrained weights must be installed.
"""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

sys.path.append(str(Path(__file__).parents[1]))

from papers.common import data_path, heading, options, row

import invariants

SCENES = ("indian_pines", "s2_france_crops@2018-08-26", "nc_landsat7", "enmap_potsdam", "houston2018_rgb")
SCENES += ("loveda_1", "dubai_tile1", "polsar_flevoland", "flood_spain_s1")
HELD_BACK = ("denmark_fields", "change_taizhou", "dubai/tile2", "drone_buildings/nepal1")


def measure(name, seeds, answers):
    images, truth = invariants.files_of(data_path(), name)
    with invariants.ground(images, truth) as ground, TemporaryDirectory() as folder:
        checks = invariants.whole_truth_loss, invariants.block_loss, invariants.stroke_loss
        losses = [check(ground, seeds) for check in checks]
        for crowded in (False, True) if answers else ():
            losses.append(invariants.further_answers_loss(ground, 0, answers, 20, crowded))
        for grain in (0, 3):
            layer = invariants.write_noise(images[0], Path(folder, f"noise{grain}.tif"), grain)
            with invariants.ground(images, truth, layer) as with_layer:
                losses.append(invariants.layer_loss(ground, with_layer, seeds))
        row(f"`{name}`", f"{ground.accuracy(ground.regions()):.1f}", *(f"{loss:.1f}" for loss in losses))


if __name__ == "__main__":
    parser = options(__doc__)
    parser.add_argument("--seeds", type=int, default=4)
    parser.add_argument("--answers", type=int, default=1040)
    parser.add_argument("--scenes", type=lambda names: names.split(","), default=SCENES + HELD_BACK)
    arguments = parser.parse_args()
    titles = "Whole truth", "Block", "Strokes", "80 more answers", "In a corner", "Noise", "Smooth noise"
    heading("Right labels", "Scene", "Accuracy from the whole truth", *titles)
    for scene in arguments.scenes:
        measure(scene, arguments.seeds, arguments.answers)
