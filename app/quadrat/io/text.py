"""Text files as people save them."""

from pathlib import Path

import charset_normalizer

from quadrat.messages import QuadratError

MAX_TEXT_BYTES = 2 * 1024**3
# Unrestricted, the detector mistakes short names for rarer encodings.
_LIKELY_ENCODINGS = ["utf_8", "utf_16", "gb18030", "cp1252"]


def read_text(path: Path, encoding: str | None = None, limit: int = MAX_TEXT_BYTES) -> str:
    try:
        if (size := path.stat().st_size) > limit:
            raise QuadratError(
                "{path} holds {size:,} bytes, and the limit for such a file is {limit:,}. "
                "Check that it is the right file, or split it.",
                path=path,
                size=size,
                limit=limit,
            )
        content = path.read_bytes()
    except OSError as error:
        raise QuadratError(
            "{path} cannot be read: {cause}. Check its name and permissions.", path=path, cause=error.strerror
        ) from error
    text = charset_normalizer.from_bytes(
        content, cp_isolation=[encoding] if encoding else _LIKELY_ENCODINGS
    ).best()
    if text is None:
        raise QuadratError(
            "{path} is not text in a known encoding. Save it as UTF-8, or name its encoding.", path=path
        )
    return str(text)
