import os
import subprocess
import sys

import pytest

from command_line import quadrat
from quadrat.cli.main import COMMANDS
from quadrat.examples import NORTH_CAROLINA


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


def test_a_windows_code_page_and_another_programs_proj_do_no_harm(tmp_path):
    (tmp_path / "points.csv").write_text("lon,lat,class\n-78.7,35.75,水体\n", "utf-8")
    (tmp_path / "proj.db").write_bytes(b"of another version")
    surroundings = {"PYTHONIOENCODING": "cp1252", "PROJ_LIB": str(tmp_path), "PROJ_DATA": str(tmp_path)}
    command = [
        sys.executable,
        "-m",
        "quadrat",
        "info",
        NORTH_CAROLINA.images[0],
        "--labels",
        tmp_path / "points.csv",
    ]
    run = subprocess.run(command, capture_output=True, env=os.environ | surroundings, check=True)
    assert b"\\u6c34" in run.stdout and b"EPSG:32119" in run.stdout and b"ERROR" not in run.stderr
