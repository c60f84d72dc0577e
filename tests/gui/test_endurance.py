"""Short runs of what tests/benchmarks/endurance.py does at length."""

from kills import survive_kills
from random_walk import Walk


def test_a_random_walk_breaks_nothing_and_loses_nothing(analyst, tmp_path):
    walk = Walk(analyst, tmp_path, seed=2)
    for number in range(200):
        walk.step()
        if number % 20 == 0:
            walk.check()
    assert walk.recorded


def test_the_walk_gets_to_the_end_of_every_errand(analyst, tmp_path):
    walk = Walk(analyst, tmp_path, seed=0)
    walk.open(list(walk.scenes)[1])
    analyst.settle()
    analyst.press("F3", "F3")
    for errand in walk.errands:
        walk.step(errand)
        analyst.settle()
        while analyst.dialog:
            analyst.dialog.reject()
            analyst.settle()
    walk.check()
    dialogs = {"ObjectExportDialog", "ZonesDialog", "MergeDialog", "BatchDialog", "PixelSizeDialog"}
    assert dialogs | {"Files", "reference_image", "import_labelled_area"} <= set(+walk.visited)
    assert list(walk.folder.glob("*/areas.csv")) and list(walk.folder.glob("*.zip"))


def test_answers_and_the_open_question_survive_a_kill():
    assert survive_kills(2, seed=0)[0] > 0
