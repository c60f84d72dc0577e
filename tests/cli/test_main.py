import subprocess
import sys

import pytest

from command_line import quadrat
from quadrat.cli.main import COMMANDS


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_has_help(command):
    outcome = quadrat(command, "--help")
    assert outcome.status == 0 and f"quadrat {command}" in outcome.out


def test_help_loads_none_of_the_heavy_libraries():
    command = [sys.executable, "-X", "importtime", "-m", "quadrat", "--help"]
    run = subprocess.run(command, capture_output=True, text=True, check=True)
    loaded = {line.rpartition("|")[2].strip() for line in run.stderr.splitlines()}
    assert "typer" in loaded and not loaded & {"numpy", "rasterio", "PySide6", "sklearn"}


def test_a_mistyped_command_does_not_open_the_window():
    outcome = quadrat("clasify")
    assert outcome.status == 2 and "clasify" in outcome.err


def test_exporting_what_is_not_a_project_writes_nothing(pines, tmp_path):
    outcome = quadrat("export", pines / "image.tif", "--out", tmp_path / "out")
    assert outcome.status == 2 and "image.tif" in outcome.err
    assert not list(tmp_path.iterdir())
