"""What is remembered between runs: layout, theme, language, folders and recent projects."""

import json
from collections.abc import Collection
from pathlib import Path
from typing import Any

from PySide6.QtCore import QSettings

from quadrat.io.folders import home
from quadrat.project import drafts

_MOST_RECENT = 12


def remembered(name: str, default: Any = None) -> Any:
    return _settings().value(name, default)


def remember(name: str, value: object) -> None:
    _settings().setValue(name, value)


def recent_projects(fingerprints: Collection[str] = ()) -> list[Path]:
    """Of one image or of all, the latest first. Unnamed ones never drop off the list."""
    named = [Path(name) for name, scene in _recent().items() if scene in fingerprints or not fingerprints]
    found = {
        *filter(Path.is_file, named),
        *(path for each in fingerprints or [""] for path in drafts.drafts(each)),
    }
    return sorted(found, key=lambda path: path.stat().st_mtime, reverse=True)


def note_recent(path: Path, fingerprint: str) -> None:
    if not drafts.is_draft(path):
        others = [entry for entry in _recent().items() if entry[0] != str(path)]
        remember("recent", json.dumps(dict([(str(path), fingerprint), *others][:_MOST_RECENT])))


def _recent() -> dict[str, str]:
    return dict(json.loads(remembered("recent", "{}")))


def _settings() -> QSettings:
    return QSettings(str(home() / "preferences.ini"), QSettings.Format.IniFormat)
