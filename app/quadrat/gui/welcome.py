"""The first screen: open something, take up a recent project, or try an example."""

from datetime import datetime
from functools import partial
from pathlib import Path

import qtawesome
from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QIcon, QShowEvent
from PySide6.QtWidgets import QCommandLinkButton, QListWidget, QListWidgetItem, QWidget

from quadrat.examples import EXAMPLES, RESOURCES
from quadrat.gui.actions import Actions
from quadrat.gui.preferences import recent_projects
from quadrat.gui.widgets import STRETCH, column, heading, label, panel, row, tooltip
from quadrat.messages import tr
from quadrat.project import drafts


class Welcome(QWidget):
    example_chosen = Signal(object)
    project_chosen = Signal(object)

    def __init__(self, actions: Actions) -> None:
        super().__init__()
        logo = label()
        logo.setPixmap(QIcon(str(RESOURCES / "icon.svg")).pixmap(QSize(64, 64), self.devicePixelRatioF()))
        purpose = label(tr("Name a few pixels, watch the map settle, and know how right it is."), muted=True)
        opening = _card(
            tr("Open an image…"),
            tr(
                "A GeoTIFF, an ENVI cube, several band files or an ROI file. You can also drop files on "
                "this window."
            ),
        )
        opening.setIcon(qtawesome.icon("mdi6.folder-open-outline", color="#2f8fd0"))
        opening.clicked.connect(actions["open"].trigger)
        self.examples = {}
        for key, example in EXAMPLES.items():
            card = self.examples[key] = _card(str(example.title), f"{example.summary}\n{example.credit}")
            card.setIcon(QIcon(str(example.folder / "thumbnail.png")))
            card.clicked.connect(partial(self._choose_example, key))
        self.recent = QListWidget()
        self.recent.setAccessibleName(tr("Recent projects"))
        self.recent.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.recent.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.recent.setSpacing(3)
        self.recent.itemClicked.connect(self._choose_project)
        self.recent.itemActivated.connect(self._choose_project)
        self._no_recent = label(
            tr("None yet. Every answer is saved as you give it, even before a project has a name."),
            wrap=True,
            muted=True,
        )
        start = column(
            heading(tr("Start"), 1.15),
            opening,
            heading(tr("Or try an example"), 1.15),
            *self.examples.values(),
            STRETCH,
        )
        recent = column(heading(tr("Recent projects"), 1.15), self.recent, self._no_recent, STRETCH)
        recent.setStretch(1, 100)
        sides = row(start, recent)
        sides.setSpacing(32)
        start.setSpacing(10)
        recent.setSpacing(10)
        sides.setStretch(0, 3)
        sides.setStretch(1, 2)
        name = column(STRETCH, heading("Quadrat", 2.1), purpose, STRETCH, spacing=2)
        layout = column(row(logo, name, STRETCH, spacing=14), sides, spacing=28)
        layout.setStretch(1, 1)
        page = panel(layout)
        page.setFixedSize(920, 480)
        self.setLayout(row(STRETCH, page, STRETCH))

    def showEvent(self, event: QShowEvent) -> None:
        self.recent.clear()
        for path in recent_projects():
            place = tr("Not yet named") if drafts.is_draft(path) else path.parent
            changed = datetime.fromtimestamp(path.stat().st_mtime)
            item = QListWidgetItem(f"{path.stem}\n{changed:%Y-%m-%d %H:%M} · {place}", self.recent)
            item.setData(Qt.ItemDataRole.UserRole, str(path))
            item.setToolTip(tooltip(path))
        self.recent.setVisible(self.recent.count() > 0)
        self._no_recent.setVisible(self.recent.count() == 0)

    def _choose_example(self, key: str, _checked: bool = False) -> None:
        self.example_chosen.emit(EXAMPLES[key])

    def _choose_project(self, item: QListWidgetItem) -> None:
        self.project_chosen.emit(Path(item.data(Qt.ItemDataRole.UserRole)))


def _card(title: str, description: str) -> QCommandLinkButton:
    card = QCommandLinkButton(title, description)
    card.setAccessibleName(title)
    card.setIconSize(QSize(72, 72))
    card.setMinimumHeight(96)
    return card
