"""Where Quadrat keeps things for the user."""

import os
from pathlib import Path

import platformdirs


def home() -> Path:
    return Path(
        os.environ.get("QUADRAT_HOME") or platformdirs.user_data_dir("Quadrat", appauthor=False)
    ).resolve()


def cache_folder() -> Path:
    """Always safe to delete."""
    return (
        home() / "cache"
        if os.environ.get("QUADRAT_HOME")
        else platformdirs.user_cache_path("Quadrat", appauthor=False)
    )
