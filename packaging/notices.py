"""The licences of everything in the bundle, gathered in one folder."""

import platform
import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterable
from importlib import metadata
from pathlib import Path

_TEXTS = Path(__file__).parent / "licences"
_LICENCE_NAME = re.compile(r"licen[cs]e|copying|notice", re.IGNORECASE)
_BESIDE_THE_CODE = re.compile(r"[^/]+/(LICENSE|ThirdPartyNotices)(\.txt)?")
_WITH_TEXT_OF_OURS = {"pyside6_essentials", "shiboken6"}
"""Their wheels hold no licence file."""


def write_notices(bundled: Iterable[Path], networks: Iterable[str], folder: Path) -> None:
    """Stops the build if a package, a system library or a pretrained network comes with no licence."""
    for network in networks:
        if f"`{network}`" not in (_TEXTS / "README.md").read_text("utf-8"):
            sys.exit(f"{network} has no notice. Add its makers and its licence to {_TEXTS / 'README.md'}.")
    sources = set(bundled)
    shutil.rmtree(folder, ignore_errors=True)
    shutil.copytree(_TEXTS, folder)
    python = Path(sys.base_prefix if sys.platform == "win32" else sysconfig.get_path("stdlib"))
    # conda calls it LICENSE_PYTHON.txt.
    shutil.copy(min(python.glob("LICENSE*.txt")), folder / "python.txt")

    rows = [f"| Python | {platform.python_version()} |\n"]
    for package in sorted(metadata.distributions(), key=lambda package: package.name.lower()):
        if not sources.isdisjoint(Path(file.locate()) for file in package.files or ()):
            _copy_package_licences(package, folder / "packages" / package.name)
            rows.append(f"| {package.name} | {package.version} |\n")
    with (folder / "README.md").open("a", encoding="utf-8") as readme:
        readme.writelines(["\n| Package | Version |\n|---|---|\n", *rows])

    for library in sources:
        if library.is_relative_to("/lib") or library.is_relative_to("/usr/lib"):
            _copy_debian_licence(library, folder / "system")


def _copy_package_licences(package: metadata.Distribution, folder: Path) -> None:
    files = [
        file
        for file in package.files or ()
        if file.parts[0].endswith(".dist-info") and _LICENCE_NAME.search("/".join(file.parts[1:]))
    ]
    # ONNX Runtime keeps them beside its code.
    files = files or [file for file in package.files or () if _BESIDE_THE_CODE.fullmatch(file.as_posix())]
    if not files and package.name.lower() not in _WITH_TEXT_OF_OURS:
        sys.exit(f"{package.name} has no licence file. Add its text to {_TEXTS}, and its name to {__file__}.")
    folder.mkdir(parents=True)
    for file in files:
        # Flat, since Windows limits the length of a path.
        name = "-".join(part for part in file.parts[1:] if part != "licenses")
        shutil.copy(file.locate(), folder / name)


def _copy_debian_licence(library: Path, folder: Path) -> None:
    owner = subprocess.check_output(["dpkg-query", "--search", f"*/{library.name}"], text=True).split(":")[0]
    folder.mkdir(exist_ok=True)
    shutil.copy(f"/usr/share/doc/{owner}/copyright", folder / f"{owner}.txt")
