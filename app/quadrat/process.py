"""Settings for a whole process. The command line and the window make them; importing Quadrat makes none."""

import atexit
import ctypes
import gc
import logging
import os
import platform
import sys
import warnings
from pathlib import Path

GDAL_CACHE_BYTES = 16 * 1024**2
# The options of glibc's mallopt.
SPARE_BYTES, LEAST_MAPPED_BYTES, MOST_MAPPED_BLOCKS, MOST_ARENAS = -1, -3, -4, -8


def take_over_process() -> None:
    """Call it before any library is loaded."""
    # Our own threads already fill the cores, and BLAS's would only get in their way.
    for name in ("OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"):
        os.environ[name] = "1"
    # GDAL's default is a twentieth of the machine's memory.
    os.environ.update(GDAL_CACHEMAX=str(GDAL_CACHE_BYTES), PROJ_NETWORK="OFF")
    # PostGIS and OSGeo4W point these at their own versions. Only conda's builds need them, set to their own.
    is_conda = Path(sys.prefix, "conda-meta").exists()
    for name in ("GDAL_DATA", "GDAL_DRIVER_PATH", "PROJ_DATA", "PROJ_LIB"):
        if not (is_conda and Path(os.environ.get(name, "")).is_relative_to(sys.prefix)):
            os.environ.pop(name, None)
    # GDAL's remarks on what it mended, such as repeated identifiers, are nothing that an analyst can act on.
    warnings.filterwarnings("ignore", module=r"pyogrio\.")
    warnings.filterwarnings("ignore", "Dataset has no geotransform|The given matrix is equal to Affine")
    # It complains about tags, such as nodata, that GDAL alone reads for us.
    logging.getLogger("tifffile").addHandler(logging.NullHandler())
    # Dask's client prints a traceback for a lost connection, which we report in words.
    for name in ("distributed.client", "distributed.batched"):
        logging.getLogger(name).disabled = True


def tune_for_one_job() -> None:
    """For a command that ends with its job, and so need not hurry to give memory back."""
    # Else each tile's memory goes back to the system, which must clear it again for the next.
    tune_allocator({MOST_ARENAS: 1, MOST_MAPPED_BLOCKS: 0, SPARE_BYTES: 256 * 2**20})
    # Searching the libraries for garbage as they load, and again at the end, takes a tenth of a second.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)


def tune_allocator(options: dict[int, int]) -> None:
    if platform.libc_ver()[0] == "glibc":
        for option in options.items():
            ctypes.CDLL(None).mallopt(*option)
