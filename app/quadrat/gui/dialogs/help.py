"""The shortcut sheet, and what Quadrat is."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from quadrat import __version__
from quadrat.examples import EXAMPLES
from quadrat.gui.actions import CLASS_KEYS, Action, keys_text
from quadrat.gui.dialogs.dialog import Dialog, tell
from quadrat.gui.figure_view import TextTable
from quadrat.gui.widgets import row
from quadrat.messages import tr

_MOST_ROWS, _COLUMNS = 25, 3


class ShortcutsDialog(Dialog):
    def __init__(self, parent: QWidget, entries: Sequence[Action]) -> None:
        super().__init__(parent, tr("Keyboard shortcuts"))
        rows = [
            [tr("Answer with a class"), f"1…0, Q…P, A…{CLASS_KEYS[-1]}"],
            [tr("Pick the next pixel"), tr("Arrow keys")],
            [tr("Pan the map"), tr("Shift and arrow keys")],
            *([str(entry.text).rstrip("…"), keys_text(entry.keys)] for entry in entries if entry.keys),
        ]
        tables = [TextTable(tr("Keyboard shortcuts"), has_figures=False) for _ in range(_COLUMNS)]
        length = -(-len(rows) // _COLUMNS)
        for position, table in enumerate(tables):
            table.show_rows([tr("Action"), tr("Keys")], rows[position * length : (position + 1) * length])
            table.setFocusPolicy(Qt.FocusPolicy.NoFocus)
            table.setMinimumWidth(table.horizontalHeader().length() + 2 * table.frameWidth())
            table.horizontalHeader().setStretchLastSection(True)
            table.setMinimumHeight(min(length + 2, _MOST_ROWS) * table.rowHeight(0))
        self.present(row(*tables), confirm_text=None, width=920, modal=False)


def show_about(parent: QWidget) -> None:
    credits = "\n".join(f"{example.title}: {example.credit}" for example in EXAMPLES.values())
    about = tr(
        "Quadrat {version} turns an unlabelled image into a map whose accuracy can be defended. "
        "It works offline, and is free software under the MIT licence.",
        version=__version__,
    )
    tell(parent, f"{about}\n\n{credits}")
