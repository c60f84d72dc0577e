"""Text files as people save them."""

import re
from pathlib import Path

from quadrat.io.offline import unreadable
from quadrat.messages import QuadratError

MAX_TEXT_BYTES = 2 * 1024**3
WHOLE_NUMBER = re.compile(r"([-+]?\d{1,18})([.,]0+)?")
"""Spreadsheets and data frames write 10 as 10.0."""
# Unrestricted, the detector mistakes short names for rarer encodings.
_LIKELY_ENCODINGS = ["utf_8", "utf_16", "gb18030", "cp1252"]


def read_text(path: Path, encoding: str | None = None, limit: int = MAX_TEXT_BYTES) -> str:
    content = _content(path, limit)
    try:
        return content.decode(encoding or _likeliest(content, path)).removeprefix("\ufeff")
    except (LookupError, ValueError) as error:
        raise QuadratError(
            "{path} cannot be read in the encoding “{encoding}”. Name another, such as cp1251 or gbk.",
            path=path,
            encoding=encoding,
        ) from error


def encoding_of(path: Path) -> str:
    """For a reader that would otherwise take the system's."""
    return _likeliest(_content(path, MAX_TEXT_BYTES), path)


def _content(path: Path, limit: int) -> bytes:
    try:
        if (size := path.stat().st_size) > limit:
            raise QuadratError(
                "{path} holds {size:,} bytes, and the limit for such a file is {limit:,}. "
                "Check that it is the right file, or split it.",
                path=path,
                size=size,
                limit=limit,
            )
        return path.read_bytes()
    except OSError as error:
        raise unreadable(path, error) from error


def _likeliest(content: bytes, path: Path) -> str:
    import charset_normalizer

    # Rare letters in a class name are no sign of a wrong encoding, and valid UTF-8 is no accident.
    found = charset_normalizer.from_bytes(content, cp_isolation=_LIKELY_ENCODINGS, threshold=100)
    match = next((match for match in found if "utf_8" in match.could_be_from_charset), found.best())
    if match is None or "\0" in str(match)[:4]:
        raise QuadratError(
            "{path} is not text in a known encoding. Save it as UTF-8, or name its encoding.", path=path
        )
    return match.encoding
