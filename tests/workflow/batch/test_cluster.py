"""On a cluster of two processes that listens on this computer alone, with no dashboard."""

import glob
import threading
from pathlib import Path

import numpy as np
import pytest
import rasterio
from hypothesis import given
from hypothesis import strategies as st

from adjoining_tiles import assert_equal_to_mosaic, write_tile, write_tiles
from command_line import quadrat, quadrat_json
from quadrat.messages import QuadratError
from quadrat.progress import Cancelled
from quadrat.tiles import Window
from quadrat.workflow.batch import cluster, jobs
from quadrat.workflow.batch.batch import Batch
from quadrat.workflow.maps.recipe import MapOptions
from trained_models import write_image

distributed = pytest.importorskip("distributed")
psutil = pytest.importorskip("psutil")
dask = pytest.importorskip("dask")

LOOPBACK = {
    "host": "127.0.0.1",
    "dashboard_address": None,
    "scheduler_kwargs": {"dashboard": False, "dashboard_address": "127.0.0.1:0"},
}


@pytest.fixture(scope="module")
def local():
    with distributed.LocalCluster(n_workers=2, threads_per_worker=1, **LOOPBACK) as started:
        yield started


@pytest.fixture
def with_a_large_one(scenes, cube, monkeypatch):
    """Its four tiles make four parts."""
    monkeypatch.setattr(cluster, "TILES_A_PART", 1)
    write_image(scenes / "large.tif", np.tile(cube, 11)[:, :20])
    return scenes


def assert_same_maps(first, second):
    paths = sorted(Path(first).glob("*.tif"))
    assert paths and sorted(path.name for path in Path(second).iterdir()) == sorted(
        path.name for path in Path(first).iterdir()
    )
    for path in paths:
        with rasterio.open(path) as one, rasterio.open(Path(second, path.name)) as other:
            np.testing.assert_array_equal(one.read(), other.read())
    assert Path(first, "areas.csv").read_bytes() == Path(second, "areas.csv").read_bytes()
    assert not list(Path(second).rglob("*.parts"))


def test_the_cluster_makes_the_same_maps_although_a_worker_is_killed(local, model, with_a_large_one):
    options = {"options": MapOptions((2, 30), majority=3), "confidence": True, "probabilities": True}
    Batch.plan(model, [with_a_large_one], Path("here"), **options).run()
    killed = []

    def kill_one_amid_the_parts(_done):
        # Unlike pathlib, glob passes over a folder that a worker removes meanwhile.
        if not killed and glob.glob("there/**/*.npz", recursive=True, include_hidden=True):  # noqa: PTH207
            busy = [state.address for state in list(local.scheduler.workers.values()) if state.processing]
            for nanny in local.workers.values():
                if nanny.worker_address in busy[:1]:
                    killed.append(nanny.pid)
                    psutil.Process(nanny.pid).kill()
            assert killed, "no worker was at work"

    batch = Batch.plan(model, [with_a_large_one], Path("there"), **options)
    results = batch.run(kill_one_amid_the_parts, scheduler=local.scheduler_address)
    assert killed and [result.problem for result in results] == [None] * 4
    assert_same_maps("here", "there")


def test_a_bad_scene_on_the_cluster_is_reported_and_the_rest_are_kept(local, model, scenes):
    (scenes / "cut.tif").write_bytes(b"II*\0")
    command = ("batch", model, scenes, "--out", "maps")
    outcome = quadrat(*command, "--scheduler", local.scheduler_address)
    assert outcome.status == 2 and "1 of 4 scenes were not mapped: cut" in outcome.err
    (scenes / "cut.tif").unlink()
    assert quadrat_json(*command)["skipped"] == ["east", "north", "west"]


def test_parts_outlive_an_interrupted_run_but_not_a_change_of_the_scene(model, with_a_large_one, cube):
    [job] = Batch.plan(model, [with_a_large_one / "large.tif"], Path("maps")).jobs
    job.parts_folder.parent.mkdir(parents=True)
    parts = jobs.start(job, 1)
    jobs.map_part(job, parts[-1])
    assert jobs.start(job, 1) == parts and len(list(job.parts_folder.iterdir())) == 1
    write_image(job.paths[0], np.tile(cube, 11)[:, 1:21])
    assert jobs.start(job, 1) == parts and not list(job.parts_folder.iterdir())


def test_a_scheduler_that_has_gone_is_named(model, scenes, monkeypatch):
    monkeypatch.setattr(cluster, "_CONNECTING_SECONDS", 0.3)
    with distributed.LocalCluster(n_workers=0, **LOOPBACK) as idle:
        address = idle.scheduler_address
        notes = []

        def give_up(_done):
            if notes:
                raise Cancelled

        with pytest.raises(Cancelled):
            Batch.plan(model, [scenes], Path("first")).run(give_up, scheduler=address, notify=notes.append)
        notes.clear()

        def stop_it(note):
            notes.append(str(note))
            threading.Timer(0.3, idle.close).start()

        with (
            dask.config.set({"distributed.comm.timeouts.connect": "1s"}),
            pytest.raises(QuadratError, match="stopped working"),
        ):
            Batch.plan(model, [scenes], Path("first")).run(scheduler=address, notify=stop_it)
    assert "no workers yet" in notes[0]
    for gone in (address, ""):
        outcome = quadrat("batch", model, scenes, "--out", "maps", "--scheduler", gone)
        assert (
            outcome.status == 2 and "No Dask scheduler answers" in outcome.err and not Path("maps").exists()
        )


@given(st.integers(1, 200), st.integers(1, 200), st.integers(1, 40), st.booleans())
def test_parts_cover_the_scene_once_with_whole_tiles(height, width, most, square):
    covered = np.zeros((height, width), int)
    for part in jobs.parts_of(Window(0, 0, height, width), 8, most, square):
        covered[part.slices] += 1
        assert part.row % 8 == part.column % 8 == 0 and len(list(part.tiles(8, 8))) <= most
    assert (covered == 1).all()


def test_adjoining_tiles_equal_the_mosaic_on_the_cluster_too(local, model, cube, tmp_path, monkeypatch):
    monkeypatch.setattr(cluster, "TILES_A_PART", 1)
    tiles = write_tiles(tmp_path / "tiles", cube)
    # This one is wide enough to be mapped in parts.
    write_tile(tmp_path / "tiles" / "sw.tif", np.tile(cube, 12)[:, 50:90, :-5], 50, -1205)
    quadrat_json("apply", model, *tiles, "--out", tmp_path / "whole.tif", "--majority", 3)
    address = "--scheduler", local.scheduler_address
    quadrat_json("batch", model, tmp_path / "tiles", "--out", tmp_path / "maps", "--majority", 3, *address)
    assert_equal_to_mosaic(tmp_path / "maps", tmp_path / "whole.tif")
