"""Where the bundle starts. It uses its own libraries, whatever other programs have set."""

import os
import sys

# QGIS and conda point this at plugins for their own version of Qt.
os.environ.pop("QT_QPA_PLATFORM_PLUGIN_PATH", None)

# The loader has read this by now, and the file manager that Quadrat opens must not get our libraries.
if sys.platform == "linux":
    del os.environ["LD_LIBRARY_PATH"]
    if original := os.environ.pop("LD_LIBRARY_PATH_ORIG", None):
        os.environ["LD_LIBRARY_PATH"] = original

from quadrat.cli.main import main

main()
