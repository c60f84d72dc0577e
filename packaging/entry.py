"""Where the bundle starts. It uses its own libraries, whatever other programs have set."""

import os
import sys

# QGIS, PostGIS and conda point these at data and plugins for their own versions of GDAL, PROJ and Qt.
for name in ("GDAL_DATA", "GDAL_DRIVER_PATH", "PROJ_DATA", "PROJ_LIB", "QT_QPA_PLATFORM_PLUGIN_PATH"):
    os.environ.pop(name, None)

# The loader has read this by now, and the file manager that Quadrat opens must not get our libraries.
if sys.platform == "linux":
    del os.environ["LD_LIBRARY_PATH"]
    if original := os.environ.pop("LD_LIBRARY_PATH_ORIG", None):
        os.environ["LD_LIBRARY_PATH"] = original

from quadrat.cli.main import main  # noqa: E402

main()
