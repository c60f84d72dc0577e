import pytest

from command_line import quadrat, quadrat_json


def last_rows(*arguments, budget, seeds=1):
    result = quadrat_json("simulate", *arguments, "--budget", budget, "--seeds", seeds)
    return {name: rows[-1] for name, rows in result["strategies"].items()}


@pytest.fixture
def ground(pines):
    return pines / "image.tif", "--truth", pines / "truth.tif"


@pytest.mark.parametrize(
    ("options", "budget", "least"),
    [
        ((), 80, 0.91),
        (("--context", "off"), 120, 0.73),
        (("--split", "blocks"), 80, 0.78),
        (("--pool", "scene"), 160, 0.91),
        (("--label-noise", 0.1), 120, 0.85),
    ],
)
def test_the_default_beats_random_on_indian_pines(ground, options, budget, least):
    rows = last_rows(*ground, *options, "--strategy", "ba-al,random", budget=budget, seeds=2)
    assert rows["ba-al"]["asked"] == budget
    assert rows["ba-al"]["overall_accuracy"] > max(least, rows["random"]["overall_accuracy"] + 0.02)


def test_an_roi_file_is_its_own_truth_and_another_its_test_set(pines):
    rows = last_rows(pines / "train_rois.txt", "--test", pines / "test_rois.txt", budget=160)
    assert rows["ba-al"]["overall_accuracy"] > 0.68


def test_a_winding_table_is_learned(shared):
    rows = last_rows(shared / "data/tables/spiral.csv", budget=60, seeds=3)
    assert rows["ba-al"]["overall_accuracy"] > 0.97


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (("--strategy", "best"), "ba-al"),
        (("--split", "rows"), "blocks"),
        (("--label-noise", 2), "noise"),
        (("--seeds", 0), "seeds"),
    ],
)
def test_wrong_options_are_explained(ground, options, cause):
    outcome = quadrat("simulate", *ground, "--budget", 20, *options)
    assert outcome.status == 2 and cause in outcome.err


def test_an_image_needs_truth(pines):
    outcome = quadrat("simulate", pines / "image.tif", "--budget", 20)
    assert outcome.status == 2 and "--truth" in outcome.err


def test_a_tables_class_column_can_be_named(tmp_path):
    lines = [f"{'ab'[row % 2]},{row % 2 * 50 + row % 7},{row % 5}" for row in range(80)]
    (table := tmp_path / "table.csv").write_text("\n".join(["cover,red,green", *lines]))
    assert last_rows(table, "--field", "cover", budget=20)["ba-al"]["overall_accuracy"] == 1
