"""Jobs that run a pretrained network, each in a process that `test_no_network.py` watches.

Run as `python offline_jobs.py JOB` in a folder with `image.tif`, `other.tif` and `labels.tif`.
"""

import sys
from pathlib import Path


def has_run_a_network():
    return "onnxruntime" in sys.modules


def api():
    import quadrat

    quadrat.train(quadrat.open_scene("image.tif"), "labels.tif", features=("resnet",)).save("model.qmodel")
    assert has_run_a_network()


def commands_and_a_worker():
    from distributed import Client, LocalCluster

    from command_line import quadrat_json

    scheduler = {"dashboard": False, "dashboard_address": "127.0.0.1:0"}
    with (
        LocalCluster(
            n_workers=1, host="127.0.0.1", dashboard_address=None, scheduler_kwargs=scheduler
        ) as local,
        Client(local) as client,
    ):
        quadrat_json(
            "batch", "model.qmodel", "image.tif", "--out", "maps", "--scheduler", local.scheduler_address
        )
        assert all(client.run(has_run_a_network).values())
    # The worker has left the first image's features in the cache.
    quadrat_json("apply", "model.qmodel", "other.tif", "--out", "map.gpkg")
    quadrat_json("assess", "maps/image.tif", "--reference", "labels.tif")
    assert has_run_a_network()


def window():
    from PySide6.QtWidgets import QApplication

    from analyst import Analyst

    _application = QApplication([])
    analyst = Analyst(patience=60)
    analyst.window.opening.open_files([Path("image.tif")])
    analyst.settle()
    analyst.workspace.import_labels([Path("labels.tif")])
    analyst.settle()
    analyst.click(analyst.dialog.confirm_button)
    analyst.wait_until(has_run_a_network)
    analyst.leave()


if __name__ == "__main__":
    globals()[sys.argv[1]]()
