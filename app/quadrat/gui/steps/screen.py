"""What a step is to the workspace, and the parts that the steps share."""

from collections.abc import Sequence
from dataclasses import dataclass

from PySide6.QtCore import QObject, Qt
from PySide6.QtWidgets import QLayout, QWidget

from quadrat.gui.actions import Actions
from quadrat.gui.drawer import Page
from quadrat.gui.flows.open_flow import OpenFlow
from quadrat.gui.map.map_panel import MapPanel
from quadrat.gui.panels.answering import AnswerButtons, Answering
from quadrat.gui.panels.class_list import ClassList
from quadrat.gui.panels.question import QuestionPanel
from quadrat.gui.state.project_state import ProjectState
from quadrat.gui.strip import Glance
from quadrat.gui.widgets import (
    APART,
    GAP,
    STRETCH,
    TITLE,
    CommandButton,
    Item,
    Widget,
    column,
    heading,
    panel,
    scrolling,
    yielding,
)
from quadrat.messages import tr


@dataclass(frozen=True)
class Parts:
    widget: QWidget
    """The parent of dialogs."""
    state: ProjectState
    actions: Actions
    opening: OpenFlow
    map_panel: MapPanel
    answering: Answering
    question: QuestionPanel
    class_list: ClassList
    answer_buttons: AnswerButtons
    accuracy: Page

    @property
    def asking(self) -> tuple[QWidget, ...]:
        """The side panel while questions are answered."""
        return self.question, self.class_list, self.answer_buttons


class StepScreen(QObject):
    """The workspace asks the current step all of this again whenever the project changes.

    For a new map or a new score, it calls only `refresh` and `glance`.
    """

    tools: Sequence[str] = ()
    """The names of the actions in its tool bar."""

    def __init__(self, parts: Parts) -> None:
        super().__init__(parts.widget)
        self.parts, self.state, self.session = parts, parts.state, parts.state.session

    def side(self) -> Sequence[QWidget]:
        """The side panel, from the top down."""
        raise NotImplementedError

    def glance(self) -> Glance:
        raise NotImplementedError

    def pages(self) -> Sequence[Page]:
        return ()

    def wanted_page(self) -> Page | None:
        """It opens by itself when it becomes wanted."""
        return None

    def refresh(self) -> None:
        """Brings its own widgets up to date."""

    def accept(self) -> None:
        """Enter was pressed, and no tool took it."""

    def start(self) -> None:
        """The workspace is on screen."""

    def stop(self) -> None:
        """The background work has ended, so files can be closed."""

    def own(self, widget: Widget) -> Widget:
        """For a widget of its side panel or pages: it then ends with the workspace, even if never shown."""
        widget.setParent(self.parts.widget)
        widget.hide()
        return widget

    def form(self, title: str, *sections: Item) -> QWidget:
        """A side panel in the window's look. It scrolls where the screen is too low for it."""
        head = yielding(heading(title, TITLE))
        head.setMinimumHeight(self.parts.question.title.minimumHeight())
        area = scrolling(panel(column(head, column(*sections, spacing=APART), STRETCH, spacing=GAP)))
        area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        return self.own(area)

    def onward(self, name: str, text: str = "") -> QWidget:
        """The step's main button, for the foot of its side panel."""
        return self.own(CommandButton(self.parts.actions[name], text, primary=True))

    def buttons(self, *names: str) -> QLayout:
        return column(*(yielding(CommandButton(self.parts.actions[name])) for name in names))


def no_map_yet() -> str:
    return tr("There is no map yet. Go to Label, and answer the first questions.")
