"""The first screen: open something, take up a recent project, or try an example."""

from datetime import datetime
from functools import partial
from pathlib import Path

from PySide6.QtCore import QEvent, QSize, Qt, Signal
from PySide6.QtGui import QIcon, QShowEvent
from PySide6.QtWidgets import QLabel, QListWidget, QListWidgetItem, QPushButton, QWidget

from quadrat.examples import EXAMPLES, RESOURCES
from quadrat.gui.actions import Actions
from quadrat.gui.preferences import recent_projects
from quadrat.gui.theme import icon
from quadrat.gui.widgets import (
    APART,
    MARGIN,
    SMALL,
    STRETCH,
    CommandButton,
    column,
    heading,
    label,
    panel,
    row,
    styled,
    tooltip,
)
from quadrat.messages import tr
from quadrat.project import drafts

_PICTURE = QSize(72, 72)


class Welcome(QWidget):
    example_chosen = Signal(object)
    project_chosen = Signal(object)

    def __init__(self, actions: Actions) -> None:
        super().__init__()
        logo = label()
        logo.setPixmap(QIcon(str(RESOURCES / "icon.svg")).pixmap(QSize(64, 64), self.devicePixelRatioF()))
        purpose = label(tr("Name a few pixels, watch the map settle, and know how right it is."), muted=True)
        self._folder = label()
        opening = _card(
            self._folder,
            tr("Open an image…"),
            tr("A GeoTIFF, an ENVI cube, a satellite product, several dates or an ROI file"),
            tr("You can also drop files and folders on this window."),
        )
        self._draw_folder()
        opening.clicked.connect(actions["open"].trigger)
        self.examples = {}
        for key, example in EXAMPLES.items():
            picture, thumbnail = label(), QIcon(str(example.folder / "thumbnail.png"))
            picture.setPixmap(thumbnail.pixmap(_PICTURE, self.devicePixelRatioF()))
            card = self.examples[key] = _card(
                picture, str(example.title), str(example.summary), example.credit
            )
            card.clicked.connect(partial(self._choose_example, key))
        self.recent = QListWidget()
        self.recent.setAccessibleName(tr("Recent projects"))
        self.recent.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.recent.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        styled(self.recent, "roomy")
        self.recent.itemClicked.connect(self._choose_project)
        self.recent.itemActivated.connect(self._choose_project)
        self._no_recent = label(
            tr("None yet. Every answer is saved as you give it, even before a project has a name."),
            wrap=True,
            muted=True,
        )
        collection = row(CommandButton(actions["open_collection"]), STRETCH)
        collection.setContentsMargins(0, 0, 0, MARGIN)
        start = column(
            heading(tr("Start"), 1.15),
            opening,
            collection,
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
        page.setFixedWidth(max(960, layout.minimumSize().width()))
        self.setLayout(column(STRETCH, row(STRETCH, page, STRETCH), STRETCH, spacing=0))

    def showEvent(self, event: QShowEvent) -> None:
        self.recent.clear()
        for path in recent_projects():
            place = tr("Not yet named") if drafts.is_draft(path) else path.parent
            changed = datetime.fromtimestamp(path.stat().st_mtime)
            item = QListWidgetItem(
                f"{drafts.title_of(path)}\n{changed:%Y-%m-%d %H:%M} · {place}", self.recent
            )
            item.setData(Qt.ItemDataRole.UserRole, str(path))
            item.setToolTip(tooltip(path))
        self.recent.setVisible(self.recent.count() > 0)
        self._no_recent.setVisible(self.recent.count() == 0)

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange:
            self._draw_folder()

    def _draw_folder(self) -> None:
        folder = icon("folder-open-outline").pixmap(
            _PICTURE * 0.7, self.devicePixelRatioF(), state=QIcon.State.On
        )
        self._folder.setPixmap(folder)

    def _choose_example(self, key: str, _checked: bool = False) -> None:
        self.example_chosen.emit(EXAMPLES[key])

    def _choose_project(self, item: QListWidgetItem) -> None:
        self.project_chosen.emit(Path(item.data(Qt.ItemDataRole.UserRole)))


def _card(picture: QLabel, title: str, description: str, small_print: str) -> QPushButton:
    picture.setFixedSize(_PICTURE)
    picture.setAlignment(Qt.AlignmentFlag.AlignCenter)
    words = heading(title, 1.15), label(description, wrap=True), label(small_print, muted=True, scale=SMALL)
    layout = row(picture, column(STRETCH, *words, STRETCH, spacing=3), margin=MARGIN, spacing=APART)
    layout.setStretch(1, 1)
    card = QPushButton()
    card.setLayout(layout)
    card.setAccessibleName(title)
    card.setAccessibleDescription(description)
    card.setCursor(Qt.CursorShape.PointingHandCursor)
    card.setMinimumSize(layout.minimumSize())
    return card
