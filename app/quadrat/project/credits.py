"""Who gave each label, and when."""

import getpass
import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import numpy as np

from quadrat.arrays import Array, PixelIndices, groups
from quadrat.io.folders import home
from quadrat.io.outputs import output_folder, staged
from quadrat.labels import Labels
from quadrat.project.history import Credit, SetLabels


def current_author() -> str:
    """The name that new labels carry: QUADRAT_AUTHOR, else the one set in the window, else the login name."""
    if name := os.environ.get("QUADRAT_AUTHOR"):
        return name
    with suppress(OSError, UnicodeError):
        return _name_file().read_text("utf-8")
    with suppress(OSError, KeyError, ImportError):
        return getpass.getuser()
    return ""


def set_author(name: str) -> None:
    """For every project on this computer. With an empty name, labels carry none."""
    with output_folder(home()), staged(_name_file()) as [draft]:
        draft.write_text(" ".join(name.split()), "utf-8")


def last_changes(history: Sequence[SetLabels], pixels: PixelIndices) -> Array:
    """For each pixel, the position in one table's `history` of the change that set its label."""
    tables = (Labels.of(change.labels.pixels, number) for number, change in enumerate(history))
    return Labels().updated(tables).codes_at(pixels)


def by_credit(history: Sequence[SetLabels], labels: Labels) -> list[tuple[Labels, Credit | None]]:
    """Labels of one table, parted by the change that set them. Copy them with these, and they keep it."""
    return [(labels[rows], history[at].credit) for at, rows in groups(last_changes(history, labels.pixels))]


def credit_fields(history: Sequence[SetLabels], pixels: PixelIndices) -> dict[str, Array]:
    """The columns of an export that say who labelled each pixel, when and how. What is not known is None."""
    credits = [change.credit or Credit("", "", "") for change in history]
    columns = {
        "labelled_by": [credit.author for credit in credits],
        "labelled_at": [credit.time and f"{credit.time[:19]}Z" for credit in credits],
        "labelled_how": [credit.source for credit in credits],
    }
    changes = last_changes(history, pixels)
    return {name: np.array([text or None for text in own], object)[changes] for name, own in columns.items()}


def _name_file() -> Path:
    return home() / "author.txt"
