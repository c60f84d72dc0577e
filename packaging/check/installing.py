"""Each way to install Quadrat, and how to run the result cut off from this machine's tools."""

import json
import os
import shutil
import subprocess
import sys
import time
import venv
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

_NEEDED_BY_WINDOWS = ("SYSTEMROOT", "WINDIR", "SYSTEMDRIVE", "USERNAME", "USERPROFILE", "TEMP", "TMP")


@dataclass(frozen=True)
class Installation:
    root: Path
    command: Path
    window_command: Path
    folder: Path
    """Where it works: the home folder and the current one."""
    is_bundle: bool = True

    @property
    def resources(self) -> Path:
        return next(self.root.rglob("quadrat/resources/icon.svg")).parent

    @property
    def scene(self) -> Path:
        return self.resources / "examples/north_carolina"

    @property
    def bands(self) -> list[Path]:
        return sorted(self.scene.glob("lsat7_*.tif"))

    def start(self, *command: str | Path, **variables: str) -> subprocess.Popen[str]:
        variables |= {"PATH": str(self.folder), "HOME": str(self.folder), "QUADRAT_HOME": str(self.folder)}
        variables |= {name: os.environ[name] for name in _NEEDED_BY_WINDOWS if name in os.environ}
        if sys.platform == "linux":
            command = ("/usr/bin/unshare", "--net", "--map-root-user", *command)
        pipe = subprocess.PIPE
        return subprocess.Popen(
            command, cwd=self.folder, env=variables, stdout=pipe, stderr=pipe, text=True, errors="replace"
        )

    def run(self, *arguments: str | Path, **variables: str) -> Any:
        process = self.start(self.command, *arguments, "--json", **variables)
        output, remarks = process.communicate()
        assert process.returncode == 0, f"quadrat {arguments[0]} failed:\n{remarks}"
        assert "Warning" not in remarks and "ERROR" not in remarks, remarks
        return json.loads(output)


def installed(package: str, folder: Path) -> AbstractContextManager[Installation]:
    work = folder / "work"
    work.mkdir()
    install = {".run": _on_linux, ".exe": _on_windows, ".dmg": _on_macos}.get(Path(package).suffix, _with_pip)
    return install(package, folder / "installed", work)


@contextmanager
def _on_linux(installer: str, prefix: Path, work: Path) -> Iterator[Installation]:
    # The second time is an upgrade.
    for _ in range(2):
        subprocess.check_call(["sh", installer, prefix])
    subprocess.check_call(["desktop-file-validate", prefix / "share/applications/quadrat.desktop"])
    yield Installation(prefix, prefix / "bin/quadrat", prefix / "bin/quadrat", work)
    subprocess.check_call([prefix / "lib/quadrat/uninstall"])
    assert not list(prefix.rglob("*quadrat*")), "Uninstalling left files behind."


@contextmanager
def _on_windows(installer: str, target: Path, work: Path) -> Iterator[Installation]:
    # NSIS takes the folder without quotation marks. The second time is an upgrade.
    for _ in range(2):
        subprocess.check_call(f'"{Path(installer).absolute()}" /S /D={target}')
    try:
        yield Installation(target, target / "quadrat.exe", target / "quadrat-window.exe", work)
    finally:
        subprocess.check_call([target / "uninstall.exe", "/S"])
        # The uninstaller hands its work to a copy of itself.
        deadline = time.monotonic() + 120
        while target.exists() and time.monotonic() < deadline:
            time.sleep(1)
    assert not target.exists(), "Uninstalling left files behind."


@contextmanager
def _on_macos(image: str, target: Path, work: Path) -> Iterator[Installation]:
    disk, app = work.parent / "disk", target / "Quadrat.app"
    subprocess.check_call(["hdiutil", "attach", "-nobrowse", "-mountpoint", disk, image])
    try:
        subprocess.check_call(["ditto", disk / app.name, app])
    finally:
        subprocess.check_call(["hdiutil", "detach", "-force", disk])
    subprocess.check_call(["codesign", "--verify", "--deep", "--strict", app])
    yield Installation(app, app / "Contents/MacOS/quadrat", app / "Contents/MacOS/quadrat", work)


@contextmanager
def _with_pip(requirement: str, target: Path, work: Path) -> Iterator[Installation]:
    """With the newest versions that pip finds, as a user gets them, and with nothing compiled."""
    venv.create(target, with_pip=True, symlinks=os.name != "nt")
    programs = target / ("Scripts" if os.name == "nt" else "bin")
    pip = (programs / "python", "-m", "pip", "install", "--quiet", "--only-binary=:all:")
    # No compiler is on this path. Windows finds one without it, but --only-binary holds there too.
    variables = dict(os.environ)
    if os.name != "nt":
        (programs / "git").symlink_to(shutil.which("git") or "git")
        variables["PATH"] = str(programs)
    subprocess.check_call([*pip, requirement], env=variables)
    yield Installation(target, programs / "quadrat", programs / "quadrat-window", work, is_bundle=False)
