"""An open project's screen: the frame around the map, which the current step fills."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QDialog, QSplitter, QStatusBar, QWidget

from quadrat.gui.actions import Actions
from quadrat.gui.banner import Banner
from quadrat.gui.dialogs.dialog import choose_output
from quadrat.gui.display_bar import DisplayBar
from quadrat.gui.drawer import Drawer, Page
from quadrat.gui.flows.class_flow import ClassFlow
from quadrat.gui.flows.open_flow import OpenFlow
from quadrat.gui.map.map_panel import MapPanel
from quadrat.gui.panels.accuracy import AccuracyPanel
from quadrat.gui.panels.answering import AnswerButtons, Answering
from quadrat.gui.panels.class_list import ClassList
from quadrat.gui.panels.date_strip import DateStrip
from quadrat.gui.panels.image_list import ImageList
from quadrat.gui.panels.layer_list import LayerList
from quadrat.gui.panels.question import QuestionPanel
from quadrat.gui.preferences import remember, remembered
from quadrat.gui.state.project_state import ProjectState
from quadrat.gui.state.step import WorkStep
from quadrat.gui.status_line import StatusLine
from quadrat.gui.steps.export_step import ExportStep
from quadrat.gui.steps.finish_step import FinishStep
from quadrat.gui.steps.label_step import LabelStep
from quadrat.gui.steps.scene_step import SceneStep
from quadrat.gui.steps.screen import Parts, StepScreen
from quadrat.gui.steps.validate_step import ValidateStep
from quadrat.gui.strip import GlanceStrip
from quadrat.gui.tool_bar import ToolBar
from quadrat.gui.weights_notice import WeightsNotice
from quadrat.gui.widgets import (
    APART,
    MARGIN,
    STRETCH,
    OnlyThese,
    action_button,
    bar,
    column,
    label,
    panel,
    row,
    rule,
    scrolling,
    section,
    sized,
    styled,
)
from quadrat.labels import Role
from quadrat.messages import tr
from quadrat.project import drafts
from quadrat.scene.collection import Collection
from quadrat.workflow.session.session import Session

_LAYERS_WIDTH = 216
_ROOM_FOR_LAYERS = 1700
"""In a window this wide, the list of layers is open unless it was shut."""
_DRAWER_SHARES = (0.47, 0.68)
"""Of the width that it shares with the map: as usual, and enlarged."""


class Workspace(QWidget):
    renamed = Signal()

    def __init__(self, session: Session, actions: Actions, opening: OpenFlow, status_bar: QStatusBar) -> None:
        # It joins the window when it is whole, so that it is styled only once.
        super().__init__()
        self.session, self._actions = session, actions
        self.state = state = ProjectState(self, session)
        self.map_panel = map_panel = MapPanel(state, actions)
        self.display_bar, self.layer_list = DisplayBar(state, actions, map_panel), LayerList(map_panel.layers)
        self.answering = answering = Answering(state, actions, map_panel)
        self.question = QuestionPanel(state, actions, map_panel, answering)
        self.class_list = ClassList(state, actions, ClassFlow(self, state, actions).menu_for)
        answer_buttons = AnswerButtons(state, actions, answering)
        accuracy = Page(tr("Accuracy"), "table-check", AccuracyPanel(state))
        parts = Parts(
            self,
            state,
            actions,
            opening,
            map_panel,
            answering,
            self.question,
            self.class_list,
            answer_buttons,
            accuracy,
        )
        self._labelling, export = LabelStep(parts), ExportStep(parts)
        self.exporting, self._scene_step = export.flow, SceneStep(parts)
        self.steps: dict[WorkStep, StepScreen] = {
            WorkStep.SCENE: self._scene_step,
            WorkStep.LABEL: self._labelling,
            WorkStep.FINISH: FinishStep(parts),
            WorkStep.VALIDATE: ValidateStep(parts),
            WorkStep.EXPORT: export,
        }
        self._shared_pages: list[Page] = []
        if isinstance(scene := session.scene, Collection):
            images = ImageList(state, scene, map_panel.view, actions, opening.collection.leave_out)
            self._shared_pages.append(
                Page(tr("Images"), "image-multiple-outline", self._labelling.own(images))
            )
        options = (tool.options for tool in map_panel.tools.values() if tool.options)
        for shared in (*parts.asking, accuracy.widget, *options):
            self._labelling.own(shared)
        self.tool_bar, self.drawer, self.banner = ToolBar(actions, map_panel), Drawer(actions), Banner()
        self.strip, self.side = GlanceStrip(self.drawer.tab_bar), OnlyThese(MARGIN)
        self._status = StatusLine(state, map_panel, status_bar)
        self.readout = self._status.readout
        WeightsNotice(state, self.banner)
        self._wanted_page: Page | None = None
        self._lay_out()
        self._bind()

    @property
    def step(self) -> StepScreen:
        return self.steps[self.state.step.current]

    def start(self) -> None:
        self.state.edited()
        self.map_panel.view.setFocus()
        for step in self.steps.values():
            step.start()

    def stop(self) -> None:
        for dialog in self.findChildren(QDialog):
            dialog.reject()
        self.map_panel.object_views.set_wanted(False)
        self.state.stop()
        self.map_panel.layers.close()
        for step in self.steps.values():
            step.stop()
        self._status.remove()

    def import_labels(self, paths: Sequence[Path], role: Role | None = None) -> None:
        self._labelling.import_labels(paths, role)

    def add_backdrop(self, path: Path) -> None:
        self._scene_step.open_reference(path)

    def finish_drawing(self) -> None:
        self.state.drawing.finish()

    def resizeEvent(self, event: QResizeEvent) -> None:
        """Until the analyst chooses, the panels suit the window's size."""
        side = int(remembered("side width", min(max(self.width() // 4 + MARGIN, 330), 420)))
        self._columns.setSizes([self.width() - side, side])
        self._actions["layers"].setChecked(
            remembered("layers", "open" if self.width() >= _ROOM_FOR_LAYERS else "shut") == "open"
        )
        self._layers_panel.setVisible(self._actions["layers"].isChecked())
        self.class_list.fit_into(self.height())

    def _lay_out(self) -> None:
        actions = self._actions
        steps: list[QWidget] = []
        for step in self.steps:
            tab = styled(action_button(actions[f"{step}_step"]), "step")
            tab.setFont(sized(tab.font(), 1.05, bold=True))
            steps += [tab, label("›", muted=True)]
        history = (action_button(actions[name]) for name in ("undo", "redo"))
        top = bar("top bar", *steps[:-1], STRETCH, *history, rule(), self.display_bar)

        listed = column(
            section(tr("Layers"), self.layer_list),
            self.display_bar.details,
            STRETCH,
            margin=MARGIN,
            spacing=APART,
        )
        self._layers_panel = scrolling(panel(listed))
        self._layers_panel.setFixedWidth(_LAYERS_WIDTH)
        self._layers_panel.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._beside_map = _splitter(self.map_panel, self.drawer)
        self.drawer.hide()
        middle = column(
            self.tool_bar,
            self.banner,
            row(self._layers_panel, self._beside_map, spacing=0),
            *([DateStrip(self.state)] if len(self.state.picture.dates) > 2 else []),
            self.strip,
            spacing=0,
        )
        middle.setStretch(2, 1)
        self.side.setMinimumWidth(300)
        self._columns = _splitter(panel(middle), self.side)
        layout = column(top, self._columns, spacing=0)
        layout.setStretch(1, 1)
        self.setLayout(layout)

    def _bind(self) -> None:
        state, actions, log = self.state, self._actions, self.session.project.log
        actions.bind(
            save_as=lambda: choose_output(
                self,
                tr("Save the project as"),
                drafts.title_of(self.session.project.path),
                [tr("Quadrat project (*.quadrat)")],
                self._save_as,
            ),
            accept=self._accept,
            layers=self._fold_layers,
            **{f"{step}_step": partial(self._go_to, step) for step in self.steps},
        )
        actions["enlarge_tabs"].setChecked(False)
        actions.bind(lambda: self.drawer.tabs, enlarge_tabs=self._enlarge_drawer)
        actions.bind(lambda: state.is_in_view(log.last), undo=state.undo)
        actions.bind(lambda: state.is_in_view(log.next), redo=state.redo)
        state.step_changed.connect(self._follow_step)
        state.changed.connect(self._follow_project)
        state.learner.map_changed.connect(self._follow_results)
        state.learner.scored.connect(self._follow_results)
        for signal in (
            self.answering.reading.changed,
            self.map_panel.tool_changed,
            state.tasks.changed,
            state.learner.learning.changed,
        ):
            signal.connect(actions.refresh)
        state.announced.connect(self.banner.announce)
        self.answering.changed.connect(self._mark_class)
        self.class_list.chosen.connect(self.answering.choose)
        self.class_list.table.hovered.connect(self.question.spectrum.stress)
        self.drawer.opened.connect(self._size_drawer)
        self._columns.splitterMoved.connect(self._remember_side)

    def _go_to(self, step: WorkStep) -> None:
        if not self.banner.offers:
            self.banner.hide()
        self.state.go_to_step(step)
        self.map_panel.view.setFocus()

    def _accept(self) -> None:
        if not self.map_panel.finish_shape():
            self.step.accept()

    def _follow_step(self) -> None:
        self._actions[f"{self.state.step.current}_step"].setChecked(True)
        self.layer_list.set_map_hidden(self.state.step.hides_map)
        self.tool_bar.show_tools(self.step.tools)

    def _follow_results(self) -> None:
        """A new map or score changes figures and what can be done, but not which panels are on show."""
        self._actions.refresh()
        self.step.refresh()
        self.strip.show_glance(self.step.glance())

    def _follow_project(self) -> None:
        step = self.step
        self._follow_results()
        self.side.show_widgets(step.side())
        self.drawer.offer([*self._shared_pages, *step.pages()])
        before, self._wanted_page = self._wanted_page, step.wanted_page()
        if self._wanted_page not in (None, before):
            self.drawer.show_page(self._wanted_page)

    def _mark_class(self) -> None:
        self.class_list.mark(self.answering.marked)

    def _remember_side(self) -> None:
        remember("side width", self.side.width())

    def _fold_layers(self) -> None:
        is_open = self._actions["layers"].isChecked()
        remember("layers", "open" if is_open else "shut")
        self._layers_panel.setVisible(is_open)

    def _enlarge_drawer(self) -> None:
        if self.drawer.page is None:
            self.drawer.show_page(next(iter(self.drawer.tabs)))
        self._size_drawer()

    def _size_drawer(self) -> None:
        width = self._beside_map.width()
        own = round(width * _DRAWER_SHARES[self._actions["enlarge_tabs"].isChecked()])
        self._beside_map.setSizes([width - own, own])

    def _save_as(self, path: Path) -> None:
        self.session.save_as(path)
        self.renamed.emit()
        self.state.said.emit(tr("Saved as {path}. Every answer goes there from now on.", path=path))


def _splitter(growing: QWidget, other: QWidget) -> QSplitter:
    splitter = QSplitter(childrenCollapsible=False, handleWidth=1)
    splitter.addWidget(growing)
    splitter.addWidget(other)
    splitter.setStretchFactor(0, 1)
    return splitter
