"""Build the wheel, the self-contained bundle and this system's installer.

    python packaging/build.py [--check] [--weights FOLDER] [--work FOLDER] [--out FOLDER]

It needs Python 3.11 or later and a C++ compiler; on Windows also NSIS 3.
"""

import argparse
import os
import platform
import shlex
import shutil
import subprocess
import sys
import tarfile
import venv
from collections.abc import Callable
from pathlib import Path

PACKAGING = Path(__file__).resolve().parent
ROOT = PACKAGING.parent


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--check", action="store_true", help="then install the result and put it to work")
    parser.add_argument("--weights", type=Path, help="copy the pretrained networks from here, and fetch none")
    parser.add_argument("--work", type=Path, default=ROOT / "build", help="for all that is made on the way")
    parser.add_argument("--out", type=Path, default=ROOT / "dist", help="for the wheel and the installer")
    options = parser.parse_args()
    work, out = options.work.resolve(), options.out.resolve()
    out.mkdir(parents=True, exist_ok=True)

    python = make_environment(work / "environment")
    wheel = build_wheel(python, work / "wheel")
    shutil.copy(wheel, out)
    install(python, wheel)
    # The recipe looks in the same place.
    os.environ["QUADRAT_WEIGHTS"] = str(work / "weights")
    run(python, "-m", "quadrat", "weights", *(("--from", options.weights) if options.weights else ()))
    folders = ("--workpath", work, "--distpath", work / "bundle")
    run(python, "-m", "PyInstaller", "--noconfirm", "--log-level=WARN", *folders, PACKAGING / "quadrat.spec")

    version = wheel.name.split("-")[1]
    packers: dict[str, Callable[[Path, Path, str], Path]]
    packers = {"linux": pack_for_linux, "win32": pack_for_windows, "darwin": pack_for_macos}
    installer = packers[sys.platform](work, out, version)
    print(f"Built {installer} ({installer.stat().st_size / 1e6:.0f} MB)", flush=True)
    if options.check:
        run(python, PACKAGING / "check", installer)


def make_environment(folder: Path) -> Path:
    """Apart from the developer's, so that nothing else that is installed there ends up in the bundle."""
    python = folder / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    if not python.exists():
        venv.create(folder, with_pip=True, symlinks=os.name != "nt")
    return python


def build_wheel(python: Path, folder: Path) -> Path:
    shutil.rmtree(folder, ignore_errors=True)
    run(python, "-m", "pip", "wheel", "--quiet", "--no-deps", "--wheel-dir", folder, ROOT)
    [wheel] = folder.iterdir()
    return wheel


def install(python: Path, wheel: Path) -> None:
    if sys.platform == "darwin":
        os.environ["CC"] = os.environ["CXX"] = shlex.quote(str(PACKAGING / "macos/compile-without-openmp"))
    pip = (python, "-m", "pip", "install", "--quiet", "--no-compile")
    run(*pip, "--prefer-binary", "--constraint", PACKAGING / "constraints.txt", f"{wheel}[libsvm,bundle]")
    # pip would keep an earlier build that has the same version number.
    run(*pip, "--no-deps", "--force-reinstall", wheel)


def pack_for_linux(work: Path, out: Path, version: str) -> Path:
    """A shell script with the bundle behind it."""
    installer = out / f"Quadrat-{version}-linux-{platform.machine()}.run"
    with installer.open("wb") as file:
        file.write((PACKAGING / "linux/install.sh").read_bytes())
        with tarfile.open(fileobj=file, mode="w:gz", compresslevel=6) as archive:
            archive.add(work / "bundle/quadrat", ".")
            for name in ("quadrat.desktop", "quadrat.xml", "uninstall"):
                archive.add(PACKAGING / "linux" / name, f"./{name}")
    installer.chmod(0o755)
    return installer


def pack_for_windows(work: Path, out: Path, version: str, **values: str) -> Path:
    installer = out / f"Quadrat-{version}-windows-x64.exe"
    compiler = shutil.which("makensis") or Path(os.environ["PROGRAMFILES(X86)"], "NSIS", "makensis.exe")
    values |= {"VERSION": version, "INSTALLER": str(installer)}
    values |= {"BUNDLE": str(work / "bundle/quadrat/*"), "MUI_ICON": str(work / "quadrat/quadrat.ico")}
    definitions = (f"-D{name}={value}" for name, value in values.items())
    run(compiler, "-V2", "-INPUTCHARSET", "UTF8", *definitions, PACKAGING / "windows/quadrat.nsi")
    return installer


def pack_for_macos(work: Path, out: Path, version: str) -> Path:
    installer = out / f"Quadrat-{version}-macos-{platform.machine()}.dmg"
    disk = work / "disk"
    shutil.rmtree(disk, ignore_errors=True)
    # Unlike a plain copy, ditto keeps the signatures whole.
    run("ditto", work / "bundle/Quadrat.app", disk / "Quadrat.app")
    (disk / "Applications").symlink_to("/Applications")
    run("hdiutil", "create", "-ov", "-volname", "Quadrat", "-format", "ULMO", "-srcfolder", disk, installer)
    return installer


def run(*command: str | Path) -> None:
    if subprocess.call(command):
        sys.exit(f"This step failed: {' '.join(map(str, command))}")


if __name__ == "__main__":
    main()
