import csv
import os
import shutil
import zipfile
from pathlib import Path

import numpy as np
import pytest
import rasterio
from affine import Affine
from filelock import FileLock

from command_line import quadrat, quadrat_json
from quadrat.io.outputs import staged
from quadrat.progress import Cancelled
from quadrat.workflow.batch import jobs
from quadrat.workflow.batch.batch import Batch
from trained_models import write_image

NAMES = ["east", "north", "west"]


def pixels(path):
    with rasterio.open(path) as dataset:
        return dataset.read()


def table(folder="maps"):
    with Path(folder, "areas.csv").open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def remade(*arguments):
    result = quadrat_json("batch", *arguments, "--out", "maps")
    return [name for name in result["done"] if name not in result["skipped"]]


def test_each_map_is_what_apply_gives_and_the_table_counts_it(model, scenes):
    options = ("--majority", 3, "--minimum-pixels", 5, "--threshold", "2=30", "--min-confidence", 20)
    result = quadrat_json("batch", model, scenes, "--out", "new/maps", "--confidence", *options)
    assert (result["done"], result["failed"]) == (NAMES, [])
    quadrat_json("apply", model, scenes / "north.tif", "--out", "a.tif", "--confidence", "b.tif", *options)
    np.testing.assert_array_equal(pixels("new/maps/north.tif"), pixels("a.tif"))
    np.testing.assert_array_equal(pixels("new/maps/north.confidence.tif"), pixels("b.tif"))
    rows = table("new/maps")
    assert len(rows) == len(result["areas"]) == 3 * 16
    for row in rows:
        count = np.count_nonzero(pixels(f"new/maps/{row['scene']}.tif") == int(row["code"]))
        assert (int(row["pixels"]), float(row["area_ha"])) == (count, pytest.approx(count * 0.04))
    assert sum(float(row["percent"]) for row in rows) == pytest.approx(300, abs=0.2)


def test_areas_in_degrees_are_measured_on_the_ground(model, scenes):
    with rasterio.open(scenes / "east.tif", "r+") as dataset:
        dataset.crs, dataset.transform = "EPSG:4326", Affine(1 / 75, 0, 10, 0, -1 / 145, 61)
    remade(model, scenes / "east.tif")
    # The degree square between 60 and 61 degrees north, on WGS 84.
    assert sum(float(row["area_ha"]) for row in table()) == pytest.approx(612_314, rel=1e-4)


def test_bad_scenes_do_not_stop_the_rest(model, scenes, cube, monkeypatch):
    (scenes / "cut.tif").write_bytes((scenes / "east.tif").read_bytes()[:300])
    write_image(scenes / "few.tif", cube[:2])
    areas = jobs.class_areas

    def out_of_memory(path, *others):
        if path.stem == "north":
            raise MemoryError
        return areas(path, *others)

    with monkeypatch.context() as patch:
        patch.setattr(jobs, "class_areas", out_of_memory)
        outcome = quadrat("batch", model, scenes, "gone.tif", "--out", "maps")
    assert outcome.status == 2 and "4 of 6 scenes were not mapped: cut, few, north, gone" in outcome.err
    assert all(cause in outcome.err for cause in ("has 2 bands", "out of memory", "does not exist"))
    assert {row["scene"] for row in table()} == {"east", "west"}
    for name in ("cut.tif", "few.tif"):
        shutil.copy(scenes / "east.tif", scenes / name)
    assert remade(model, scenes) == ["cut", "few", "north"]


def test_a_second_run_does_only_what_is_missing_or_stale(model, scenes, cube, tmp_path):
    model = Path(shutil.copy(model, tmp_path))
    assert remade(model, scenes, "--confidence") == NAMES
    first = table()
    os.utime(model)
    assert remade(model, scenes, "--confidence") == [] and table() == first
    Path("maps/west.confidence.tif").unlink()
    write_image(scenes / "east.tif", cube[:, ::-1, 70:])
    assert remade(model, scenes, "--confidence") == ["east", "west"]
    assert remade(model, scenes) == NAMES and not list(Path("maps").glob("*.confidence.tif"))
    with zipfile.ZipFile(model, "a") as archive:
        archive.comment = b"another model"
    assert remade(model, scenes / "east.tif") == ["east"]
    assert {row["scene"] for row in table()} == {"east"}
    assert remade(model, scenes / "west.tif") == ["west"]
    assert {row["scene"] for row in table()} == {"east", "west"}


def test_a_changed_mask_makes_a_map_stale(model, scenes):
    for masked in (10, 20):
        write_image(scenes / "mask.tif", np.uint8(np.indices((1, 145, 145))[1] < masked))
        assert remade(model, scenes, "--mask", scenes / "mask.tif") == NAMES
        assert np.count_nonzero(pixels("maps/west.tif") == 0) == masked * 70


def test_a_stated_date_touches_only_its_own_scene(model, scenes):
    """These scenes share ground, so a date would also change which of them are joined."""
    remade(model, scenes, "--separate")
    assert remade(model, scenes, "--separate", "--date", f"{scenes / 'west.tif'}=2024-06-30") == ["west"]


def test_files_that_the_batch_did_not_make_are_not_replaced(model, scenes):
    remade(model, scenes / "east.tif")
    shutil.copy("maps/east.tif", "maps/west.tif")
    with rasterio.open("maps/east.tif", "r+", IGNORE_COG_LAYOUT_BREAK="YES") as dataset:
        dataset.write(np.ones((1, 145, 75), np.uint8))
    outcome = quadrat("batch", model, scenes, "--out", "maps", "--majority", 3)
    assert outcome.err.count("is in the way") == 2 and (pixels("maps/east.tif") == 1).all()
    assert remade(model, scenes, "--majority", 3, "--overwrite") == NAMES


def test_a_stopped_run_goes_on_where_it_was(model, scenes):
    def stop_in_the_second(done):
        if done > 0.5:
            raise Cancelled

    with pytest.raises(Cancelled):
        Batch.plan(model, [scenes], Path("maps")).run(stop_in_the_second)
    # As a process that is killed leaves it.
    abandoned = staged(Path("maps/north.tif"))
    abandoned.__enter__()
    assert remade(model, scenes) == ["north", "west"]
    assert [path.name for path in Path("maps").glob(".*")] == [".quadrat-batch"]


def test_what_would_fail_for_every_scene_is_refused_at_once(model, scenes):
    Path("empty").mkdir()
    for arguments, cause in [
        ((model, scenes, "--out", scenes), "holds the scenes"),
        ((model, "empty", "--out", "maps"), "No image was found"),
        ((scenes / "east.tif", scenes, "--out", "maps"), "not a Quadrat model"),
        ((model, scenes, "--out", "maps", "--mask", "gone.gpkg"), "does not exist"),
        ((model, scenes, "--out", "maps", "--majority", 2), "odd number"),
        ((model, scenes, "--out", "maps", "--threshold", "lava=50"), "no class"),
        ((model, scenes, "--out", "maps", "--date", "gone.tif=2024-06-30"), "is given a date"),
    ]:
        outcome = quadrat("batch", *arguments)
        assert outcome.status == 2 and cause in outcome.err and not Path("maps").exists()
    Path("maps/.quadrat-batch").mkdir(parents=True)
    with FileLock("maps/.quadrat-batch/lock"):
        assert "Another batch" in quadrat("batch", model, scenes, "--out", "maps").err


def test_a_mistyped_folder_is_refused_before_anything_is_written(model, scenes):
    outcome = quadrat("batch", model, "scnes", "--out", "maps")
    assert outcome.status == 2 and "does not exist" in outcome.err and not (scenes.parent / "maps").exists()
