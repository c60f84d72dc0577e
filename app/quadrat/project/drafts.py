"""Where projects live until the analyst names them."""

import re
from contextlib import suppress
from datetime import datetime
from itertools import count
from pathlib import Path

from quadrat.io.folders import home
from quadrat.messages import QuadratError

SUFFIX = ".quadrat"


def new_draft_path(title: str, fingerprint: str) -> Path:
    folder = _drafts() / fingerprint[:16]
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise QuadratError(
            "{path} cannot be made, so answers could not be kept: {cause}. "
            "Free some disk space, or set QUADRAT_HOME to a folder that you can write to.",
            path=folder,
            cause=error.strerror,
        ) from error
    name = f"{title[:60]} {datetime.now():%Y-%m-%d %H.%M}"
    paths = (folder / (f"{name} ({number})" if number > 1 else name) for number in count(1))
    return next(draft for path in paths if not (draft := Path(f"{path}{SUFFIX}")).exists())


def drafts(fingerprint: str | None = None) -> list[Path]:
    """Of one image or of all, the latest first."""
    found = _drafts().glob(f"{fingerprint[:16] if fingerprint else '*'}/*{SUFFIX}")
    return sorted(found, key=lambda path: path.stat().st_mtime, reverse=True)


def is_draft(path: Path) -> bool:
    return path.is_relative_to(_drafts())


def title_of(path: Path) -> str:
    """A project's name, without the time that tells drafts apart."""
    return re.sub(r" \d{4}-\d\d-\d\d \d\d\.\d\d( \(\d+\))?$", "", path.stem) if is_draft(path) else path.stem


def discard(path: Path) -> None:
    # A draft that stays behind does no harm, and its folder may hold others.
    with suppress(OSError):
        path.unlink()
        path.parent.rmdir()


def _drafts() -> Path:
    return home() / "drafts"
