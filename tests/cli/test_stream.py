import numpy as np
import pytest

from command_line import quadrat, quadrat_json


def written(path, features, classes):
    rows = (f"{a:.4f},{b:.4f},kind {int(c)}" for (a, b), c in zip(features, classes, strict=True))
    path.write_text("\n".join(["red,infrared,class", *rows]))
    return path


@pytest.fixture
def features():
    return np.random.default_rng(0).normal(size=(3000, 2))


def test_it_follows_classes_that_swap_halfway(tmp_path, features):
    classes = (features[:, 0] > 0) ^ (np.arange(3000) >= 1500)
    result = quadrat_json("stream", written(tmp_path / "swap.csv", features, classes))
    assert result["labelled_share"] == 0.25
    assert result["accuracy"] > 0.88
    assert result["supervised_accuracy"] - result["accuracy"] < 0.05


def test_no_row_is_learned_before_it_is_tested(tmp_path, features):
    path = written(tmp_path / "noise.csv", features[:600], features[600:1200, 0] > 0)
    result = quadrat_json("stream", path, "--classifier", "forest", "--buffer", 300)
    assert max(result["accuracy"], result["supervised_accuracy"]) < 0.6


@pytest.mark.parametrize("options", [(), ("--buffer", 1), ("--share", 0.1), ("--classifier", "logistic")])
def test_a_short_table_sorted_by_class_keeps_within_its_share(tmp_path, features, options):
    path = written(tmp_path / "short.csv", features[:23], np.arange(23) // 8)
    assert 0 < quadrat_json("stream", path, *options)["labelled_share"] <= 0.25
    assert "Every label" in quadrat("stream", path, *options).out


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (("--buffer", 100), "short.csv has 30"),
        (("--buffer", 0), "buffer"),
        (("--share", 25), "share"),
        (("--share", "nan"), "share"),
        (("--seed", -1), "seed"),
        (("--classifier", "oak"), "forest"),
    ],
)
def test_bad_choices_are_explained(tmp_path, features, options, cause):
    outcome = quadrat("stream", written(tmp_path / "short.csv", features[:30], np.arange(30) % 2), *options)
    assert outcome.status == 2 and cause in outcome.err


def test_an_image_is_no_stream(pines):
    outcome = quadrat("stream", pines / "image.tif")
    assert outcome.status == 2 and "is not a table" in outcome.err
