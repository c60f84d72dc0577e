"""What the four papers' benchmarks share."""

import argparse
import os
from pathlib import Path

from quadrat.examples import INDIAN_PINES
from quadrat.io.tables import read_table
from quadrat.process import take_over_process
from quadrat.scene.spec import SceneSpec
from quadrat.workflow.experiments.simulation_data import open_simulation_data


def options(description):
    take_over_process()
    return argparse.ArgumentParser(
        description=description, formatter_class=argparse.RawDescriptionHelpFormatter
    )


def data_path(*parts):
    if "QUADRAT_TEST_DATA" not in os.environ:
        raise SystemExit("Set QUADRAT_TEST_DATA to the folder that holds data/tables.")
    return Path(os.environ["QUADRAT_TEST_DATA"], "data", *parts)


def table(name):
    """Features, and classes numbered from 0."""
    read = read_table(data_path("tables", f"{name}.csv"))
    return read.features, read.class_indices.astype(int)


def opened_table(name):
    return open_simulation_data(SceneSpec((data_path("tables", f"{name}.csv"),)), None)


def opened_pines():
    return open_simulation_data(SceneSpec((INDIAN_PINES.folder / "image.tif",)), INDIAN_PINES.truth)


def heading(title, *columns):
    print(f"\n{title}\n")
    row(*columns)
    row(*["---"] * len(columns))


def row(*cells):
    print("|", " | ".join(map(str, cells)), "|", flush=True)
