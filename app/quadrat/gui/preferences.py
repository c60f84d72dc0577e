"""What is remembered between runs: layout, theme, language, folders and recent projects."""

from pathlib import Path
from typing import Any

from PySide6.QtCore import QSettings

from quadrat.project import drafts

_MOST_RECENT = 12


def remembered(name: str, default: Any = None) -> Any:
    return _settings().value(name, default)


def remember(name: str, value: object) -> None:
    _settings().setValue(name, value)


def recent_projects() -> list[Path]:
    """The latest first. Every unnamed project is listed, since there is no other way to find one."""
    named = [path for path in map(Path, _recent()) if path.is_file()]
    return sorted({*named, *drafts.drafts()}, key=lambda path: path.stat().st_mtime, reverse=True)


def note_recent(path: Path) -> None:
    if not drafts.is_draft(path):
        remember("recent", "\n".join(list(dict.fromkeys([str(path), *_recent()]))[:_MOST_RECENT]))


def _recent() -> list[str]:
    return str(remembered("recent", "")).splitlines()


def _settings() -> QSettings:
    return QSettings(str(drafts.home() / "preferences.ini"), QSettings.Format.IniFormat)
