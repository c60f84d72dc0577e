"""The largest image that Quadrat opens."""

from pathlib import Path

from quadrat.messages import QuadratError

MAX_BANDS = 4096
MAX_FILES = 20_000
MAX_PIXELS = 10**11
MAX_HEADER_BYTES = 16 * 1024**2


def check_size(path: Path, bands: int, height: int, width: int) -> None:
    if bands > MAX_BANDS:
        raise QuadratError(
            "{path} has {bands:,} bands, and the limit is {limit:,}. Save a subset of its bands.",
            path=path,
            bands=bands,
            limit=MAX_BANDS,
        )
    if height * width > MAX_PIXELS:
        raise QuadratError(
            "{path} has {pixels:,} pixels, and the limit is {limit:,}. Cut it into parts.",
            path=path,
            pixels=height * width,
            limit=MAX_PIXELS,
        )


def check_complete(path: Path, expected: int) -> None:
    """GDAL would read the missing part as zeros."""
    if (actual := path.stat().st_size) < expected:
        raise QuadratError(
            "{path} is truncated: its header implies {expected:,} bytes, but it holds {actual:,}. "
            "Copy or download it again, or correct the header.",
            path=path,
            expected=expected,
            actual=actual,
        )
