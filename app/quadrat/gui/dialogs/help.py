"""The manual, the shortcut sheet, and what Quadrat is."""

from collections.abc import Sequence

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QImage, QTextCursor, QTextDocument
from PySide6.QtWidgets import QListWidget, QTextBrowser, QWidget

from quadrat import __version__
from quadrat.examples import EXAMPLES, MANUAL
from quadrat.gui.actions import CLASS_KEYS, Action, keys_text
from quadrat.gui.dialogs.dialog import Dialog, tell
from quadrat.gui.figure_view import TextTable
from quadrat.gui.widgets import row
from quadrat.messages import tr

_PICTURE_WIDTH = 700
_MOST_ROWS, _COLUMNS = 25, 3
_FIRST_PAGES = (
    "tutorial",
    "labelling",
    "finishing",
    "validating",
    "projects",
    "images",
    "labels",
    "exports",
    "accuracy",
)


class ManualDialog(Dialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, tr("Quadrat manual"))
        first = [MANUAL / f"{name}.md" for name in _FIRST_PAGES]
        self._pages = first + sorted(set(MANUAL.glob("*.md")) - set(first))
        self.contents = QListWidget()
        self.contents.setAccessibleName(tr("Contents"))
        self.contents.setFixedWidth(220)
        self.contents.setWordWrap(True)
        self.contents.addItems(
            [page.read_text("utf-8").partition("\n")[0].lstrip("# ") for page in self._pages]
        )
        self.page = QTextBrowser(openLinks=False)
        self.page.setAccessibleName(tr("Manual"))
        self.page.setMinimumSize(_PICTURE_WIDTH + 60, 520)
        self.page.document().setDocumentMargin(16)
        self.page.anchorClicked.connect(self._follow)
        self.contents.currentRowChanged.connect(self._show_page)
        self.contents.setCurrentRow(0)
        self.present(row(self.contents, self.page), confirm_text=None, width=1040, modal=False)

    def _follow(self, link: QUrl) -> None:
        """Only to other pages: nothing here leads to the network."""
        names = [page.name for page in self._pages]
        if link.isRelative() and link.fileName() in names:
            self.contents.setCurrentRow(names.index(link.fileName()))

    def _show_page(self, position: int) -> None:
        self.page.setSource(
            QUrl.fromLocalFile(self._pages[position]), QTextDocument.ResourceType.MarkdownResource
        )
        document, cursor = self.page.document(), QTextCursor()
        while not (cursor := document.find("\ufffc", cursor)).isNull():
            picture = cursor.charFormat().toImageFormat()
            source = QImage(str(MANUAL / picture.name()))
            if source.width() > _PICTURE_WIDTH:
                width = round(_PICTURE_WIDTH * self.devicePixelRatioF())
                smaller = source.scaledToWidth(width, Qt.TransformationMode.SmoothTransformation)
                picture.setName(f"smaller:{picture.name()}")
                picture.setWidth(_PICTURE_WIDTH)
                document.addResource(QTextDocument.ResourceType.ImageResource, QUrl(picture.name()), smaller)
                cursor.setCharFormat(picture)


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
