"""The offline rule: only files on this computer are opened, and nothing that they name is fetched."""

import re
from pathlib import Path

from quadrat.messages import QuadratError

# Path() folds the two slashes of a URL into one. A drive letter is too short to be a scheme.
_REMOTE = re.compile(r"(^|[\s\"'>:=,{])([a-z][a-z0-9+.-]+:[/\\]|[/\\]+vsi[a-z0-9_]+[/\\?])", re.IGNORECASE)

# Dozens of formats can name other files. Whatever gets past the checks by name, GDAL's network file
# systems then accept no address, and its HTTP client stops at a proxy scheme that does not exist.
OFFLINE = {
    "CPL_VSIL_CURL_ALLOWED_FILENAME": "none",
    "GDAL_HTTP_PROXY": "offline://none",
    "GDAL_HTTPS_PROXY": "offline://none",
    "GDAL_VRT_ENABLE_PYTHON": "NO",
}


_INVALID_NAME = 123
"""What Windows says of a pattern that matched nothing."""


def is_remote(name: str) -> bool:
    return _REMOTE.search(name) is not None


def local_file(path: Path | str) -> Path:
    """The absolute path of a file or folder that exists on this computer."""
    if is_remote(str(path)):
        raise QuadratError(
            "{path} is not a file on this computer, and Quadrat works offline. Download it first.",
            path=path,
        )
    # Absolute, so that GDAL cannot take the name for a connection string.
    absolute = Path(path).absolute()
    try:
        absolute.stat()
    except (FileNotFoundError, NotADirectoryError, ValueError) as error:
        raise _missing(path) from error
    except OSError as error:
        if getattr(error, "winerror", None) == _INVALID_NAME:
            raise _missing(path) from error
        raise unreadable(absolute, error) from error
    if not (absolute.is_file() or absolute.is_dir()):
        raise QuadratError("{path} is a pipe or a device. Save its content as a file.", path=path)
    return absolute


def _missing(path: Path | str) -> QuadratError:
    return QuadratError("{path} does not exist. Check its name and folder.", path=path)


def unreadable(path: Path, error: OSError) -> QuadratError:
    return QuadratError(
        "{path} cannot be read: {cause}. Check its name and permissions.", path=path, cause=error.strerror
    )
