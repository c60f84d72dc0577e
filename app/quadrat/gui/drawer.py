"""The page that opens beside the map, and its tabs, which stay where they are in the strip below."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import QEvent, QSize, Qt, Signal
from PySide6.QtWidgets import QFrame, QToolButton, QWidget

from quadrat.gui.actions import Actions
from quadrat.gui.theme import icon
from quadrat.gui.widgets import (
    GAP,
    MARGIN,
    SMALL,
    STRETCH,
    TIGHT,
    TITLE,
    OnlyThese,
    action_button,
    caption,
    column,
    heading,
    panel,
    row,
    sized,
    styled,
)


@dataclass(frozen=True)
class Page:
    title: str
    icon: str
    widget: QWidget


class Drawer(QFrame):
    opened = Signal()
    """It was shut before."""

    def __init__(self, actions: Actions) -> None:
        super().__init__()
        self.tabs: dict[Page, QToolButton] = {}
        styled(self, "page")
        self.setMinimumWidth(360)
        self._tab_row = row(spacing=0)
        self.tab_bar = panel(self._tab_row)
        self.page: Page | None = None
        self._title, self._body = heading(scale=TITLE), OnlyThese()
        tools = (action_button(actions[name], text=False) for name in ("enlarge_tabs", "close_tab"))
        layout = column(
            row(self._title, STRETCH, *tools, spacing=0), self._body, margin=MARGIN, spacing=TIGHT
        )
        layout.setContentsMargins(MARGIN, GAP, MARGIN, GAP)
        layout.setStretch(1, 1)
        self.setLayout(layout)
        actions.bind(lambda: self.page, close_tab=partial(self.show_page, None))
        actions.bind(lambda: self.tabs, next_tab=self._show_next)
        self._actions = actions

    def offer(self, pages: Sequence[Page]) -> None:
        """The open page stays open if it is among them."""
        if list(pages) == list(self.tabs):
            return
        for old in self.tabs.values():
            old.hide()
            old.deleteLater()
        self.tabs = {page: self._tab(page) for page in pages}
        self.show_page(self.page if self.page in self.tabs else None)

    def show_page(self, page: Page | None) -> None:
        was_shut, self.page = self.page is None, page
        self._title.setText(page.title if page else "")
        self._body.show_widgets([page.widget] if page else [])
        self.setVisible(page is not None)
        for each, tab in self.tabs.items():
            tab.setChecked(each is page)
        if page and was_shut:
            self.opened.emit()
        self._actions.refresh()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange:
            for page, tab in self.tabs.items():
                tab.setIcon(icon(page.icon))
        super().changeEvent(event)

    def _tab(self, page: Page) -> QToolButton:
        tab = styled(QToolButton(), "tab")
        tab.setText(caption(page.title))
        tab.setCheckable(True)
        tab.setIcon(icon(page.icon))
        tab.setIconSize(QSize(18, 18))
        tab.setFont(sized(tab.font(), SMALL))
        tab.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextUnderIcon)
        tab.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        tab.setMinimumWidth(56)
        tab.clicked.connect(partial(self._toggle, page))
        self._tab_row.addWidget(tab)
        return tab

    def _toggle(self, page: Page, _checked: bool = False) -> None:
        self.show_page(None if page is self.page else page)

    def _show_next(self) -> None:
        """After the last, the drawer shuts."""
        pages = [None, *self.tabs, None]
        self.show_page(pages[pages.index(self.page) + 1])
