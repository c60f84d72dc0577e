"""The installer's script, around a small program. `packaging/check` tries the real bundle."""

import os
import runpy
import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="It installs for Linux desktops")
BUILD = runpy.run_path(str(Path(__file__).parent.parent / "packaging/build.py"))


@pytest.fixture
def pack(tmp_path):
    def pack(version, code=0):
        bundle = tmp_path / version / "bundle/quadrat"
        (bundle / "_internal").mkdir(parents=True)
        (bundle / "_internal/quadrat.png").touch()
        (bundle / f"only in {version}").touch()
        (bundle / "quadrat").write_text(f"#!/bin/sh\necho {version}\nexit {code}\n")
        (bundle / "quadrat").chmod(0o755)
        return BUILD["pack_for_linux"](tmp_path / version, tmp_path, version)

    return pack


@pytest.fixture
def home(tmp_path):
    return tmp_path / "Zoë's 100% $HOME"


def install(installer, home):
    variables = {"PATH": os.environ["PATH"], "HOME": str(home)}
    return subprocess.run(["sh", installer], env=variables, capture_output=True, text=True)


def version_in(home):
    return subprocess.check_output([home / ".local/bin/quadrat"], text=True).strip()


def test_it_installs_upgrades_and_leaves_only_the_users_work(pack, home):
    project = home / ".local/share/Quadrat/drafts/field.quadrat"
    project.parent.mkdir(parents=True)
    project.touch()
    for version in ("1", "2"):
        assert install(pack(version), home).returncode == 0
        assert version_in(home) == version
    assert not list(home.rglob("only in 1"))
    entry = (home / ".local/share/applications/quadrat.desktop").read_text("utf-8")
    assert entry.endswith("""/Zoë's 100%% \\\\$HOME/.local/lib/quadrat/quadrat" window %F\n""")

    subprocess.run([home / ".local/lib/quadrat/uninstall"], check=True)
    assert list(home.rglob("*quadrat*")) == [project]


def test_a_cut_download_or_a_build_that_does_not_start_keeps_the_old_version(pack, home):
    install(pack("1"), home)
    cut = pack("2")
    cut.write_bytes(cut.read_bytes()[:-200])
    for installer, cure in ((cut, "download this file again"), (pack("3", code=1), "with pip")):
        result = install(installer, home)
        assert result.returncode == 1 and cure in result.stderr
        assert version_in(home) == "1"
        assert [path.name for path in (home / ".local/lib").iterdir()] == ["quadrat"]


@pytest.mark.parametrize("name", ["bin/quadrat", "lib/quadrat/notes.txt"])
def test_it_replaces_nothing_that_it_did_not_install(pack, home, name):
    other = home / ".local" / name
    other.parent.mkdir(parents=True)
    other.write_text("mine")
    assert "name another folder" in install(pack("1"), home).stderr
    assert other.read_text() == "mine"
