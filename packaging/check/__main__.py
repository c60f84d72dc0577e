"""Install what was built in a new folder, put it to work as an analyst would, and remove it again.

    python packaging/check PACKAGE [--aerial FOLDER]

PACKAGE is an installer (.run, .exe or .dmg), a wheel, or a git URL for pip. The Python that runs this needs
Quadrat's dependencies, to judge the results; the program under test gets none of them, and an empty PATH.
On Linux it also has no network and a screen of its own, which takes Xvfb, Openbox and xdotool.
On Windows and macOS this installs and types on the real desktop, so it is meant for a build machine.
"""

import argparse
import io
import sys
from functools import partial, update_wrapper
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import cast

from commands import check_commands, check_contents
from footprints import check_footprints
from installing import installed
from networks import check_networks
from window import check_window


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("package")
    parser.add_argument("--aerial", type=Path, help="a folder with an aerial image.tif and its truth.tif")
    options = parser.parse_args()
    # A pipe on Windows cannot take the Chinese in the folder's name.
    cast(io.TextIOWrapper, sys.stdout).reconfigure(errors="backslashreplace")
    package, aerial = options.package, options.aerial and options.aerial.resolve()
    # Users' folders have spaces and Chinese in their names.
    with TemporaryDirectory(prefix="check 样方 ") as folder, installed(package, Path(folder)) as quadrat:
        networks = update_wrapper(partial(check_networks, aerial=aerial), check_networks)
        footprints = update_wrapper(partial(check_footprints, aerial=aerial), check_footprints)
        for check in (check_contents, check_commands, networks, footprints, check_window):
            check(quadrat)
            print(f"Passed: {check.__doc__}", flush=True)
    print(f"All passed: {package}")


if __name__ == "__main__":
    main()
