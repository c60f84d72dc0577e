"""An open project's screen: the panels around the map, and the actions that belong to no one panel."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtWidgets import QDialog, QSplitter, QStatusBar, QTabWidget, QWidget

from quadrat.gui.actions import Actions
from quadrat.gui.banner import Banner
from quadrat.gui.dialogs.bands import BandsDialog
from quadrat.gui.dialogs.dialog import choose_files, choose_output
from quadrat.gui.dialogs.import_labels import ImportDialog
from quadrat.gui.dialogs.learning_settings import CleanupDialog, SettingsDialog
from quadrat.gui.display_bar import DisplayBar
from quadrat.gui.flows.export_flow import ExportFlow
from quadrat.gui.flows.open_flow import OpenFlow
from quadrat.gui.flows.validate_flow import ValidateFlow
from quadrat.gui.map.layers import ViewLayer
from quadrat.gui.map.map_panel import MapPanel
from quadrat.gui.panels.accuracy import AccuracyPanel, ValidationPanel
from quadrat.gui.panels.class_list import ClassList
from quadrat.gui.panels.gallery import Gallery
from quadrat.gui.panels.label_table import LabelTable
from quadrat.gui.panels.layer_list import LayerList
from quadrat.gui.panels.progress_panel import ProgressPanel
from quadrat.gui.panels.question import QuestionPanel
from quadrat.gui.panels.scatter import ScatterPanel
from quadrat.gui.preferences import remember, remembered
from quadrat.gui.state.project_state import ProjectState
from quadrat.gui.widgets import STRETCH, action_button, column, heading, label, panel, row
from quadrat.labels import Role
from quadrat.messages import paragraph, tr
from quadrat.project import drafts
from quadrat.project.documents import View
from quadrat.scene.backdrop import Backdrop, open_backdrop
from quadrat.workflow.session.session import Session


class Workspace(QWidget):
    renamed = Signal()

    def __init__(self, session: Session, actions: Actions, opening: OpenFlow, status_bar: QStatusBar) -> None:
        super().__init__()
        self.session, self._actions, self._opening, self._status_bar = session, actions, opening, status_bar
        self.state = state = ProjectState(self, session)
        self.map_panel = MapPanel(state, actions)
        self.display_bar = DisplayBar(state, actions, self.map_panel)
        self.layer_list, self.class_list = LayerList(self.map_panel.layers), ClassList(state, actions)
        self.question = QuestionPanel(state, actions, self.map_panel)
        self.progress, self.accuracy = ProgressPanel(state), AccuracyPanel(state)
        self.label_table = LabelTable(state, self.map_panel.show_pixel)
        self.gallery = Gallery(state, self.map_panel)
        self.scatter = ScatterPanel(state, self.map_panel.show_pixel)
        self.validation = ValidationPanel(state, actions)
        self.exporting, self._validating = (
            ExportFlow(self, state, actions),
            ValidateFlow(self, state, actions),
        )
        self.banner, self.readout = Banner(), label()
        self._reference: Backdrop | None = None
        self._step = (False, False)
        self._lay_out()
        self._bind()

    def start(self) -> None:
        self._status_bar.addWidget(self.readout)
        self.state.edited()
        self.map_panel.view.setFocus()
        self._announce_notes()
        if (stored := self.session.project.document(View).backdrop) and Path(stored).exists():
            self._open_reference(Path(stored))

    def stop(self) -> None:
        for dialog in self.findChildren(QDialog):
            dialog.reject()
        self._actions["enlarge_tabs"].setChecked(False)
        self._size_tabs()
        for splitter in (self._across, self._down):
            remember(splitter.objectName(), splitter.saveState())
        self.state.stop()
        self.map_panel.layers.close()
        if self._reference:
            self._reference.close()
        self._status_bar.removeWidget(self.readout)
        self.readout.deleteLater()

    def import_labels(self, paths: Sequence[Path], role: Role | None = None) -> None:
        """One dialog a file, in turn."""
        if paths:
            usual = Role.TRAINING if not self.session.scene.is_table else Role.REFERENCE
            dialog = ImportDialog(self, self.state, paths[0], role or usual)
            dialog.limit_chosen.connect(self._opening.change_choices)
            dialog.accepted.connect(partial(self.import_labels, paths[1:], role))

    def _lay_out(self) -> None:
        actions = self._actions
        steps = [action_button(actions[name]) for name in ("open", "label_step", "validate_step", "export")]
        for step in steps:
            step.setAutoRaise(True)
            step.setIconSize(QSize(20, 20))
        others = [
            action_button(actions[name], text=False)
            for name in ("undo", "redo", "bands", "cleanup", "settings")
        ]
        top = row(*steps, *others, STRETCH, self.display_bar, margin=4)
        top.insertSpacing(len(steps), 16)
        self.tabs = QTabWidget(documentMode=True)
        self.tabs.tabBar().setFocusPolicy(Qt.FocusPolicy.TabFocus)
        for widget in (self.tabs, self.tabs.tabBar()):
            widget.setAccessibleName(tr("Results"))
        for page, title in (
            (self.progress, tr("Progress")),
            (self.accuracy, tr("Accuracy")),
            (self.label_table, tr("Labels")),
            (self.gallery, tr("Gallery")),
            (self.scatter, tr("Feature space")),
            (self.validation, tr("Validation")),
        ):
            self.tabs.addTab(page, title)
        self.tabs.setCornerWidget(action_button(actions["enlarge_tabs"], text=False))
        left = panel(
            column(heading(tr("Layers")), self.layer_list, heading(tr("Classes")), self.class_list, margin=8)
        )
        middle = column(self.banner, self.map_panel)
        middle.setSpacing(0)
        middle.setStretch(1, 1)
        self._down = _splitter(
            "rows", Qt.Orientation.Vertical, {panel(middle): 468, self.tabs: 212}, growing=0
        )
        self._across = _splitter(
            "columns", Qt.Orientation.Horizontal, {left: 240, self._down: 780, self.question: 346}, growing=1
        )
        self._usual_rows: list[int] | None = None
        layout = column(top, self._across)
        layout.setSpacing(0)
        layout.setStretch(1, 1)
        self.setLayout(layout)

    def _bind(self) -> None:
        state, actions, log, opening = (
            self.state,
            self._actions,
            self.session.project.log,
            self._opening,
        )
        actions.bind(
            save_as=lambda: choose_output(
                self,
                tr("Save the project as"),
                drafts.title_of(self.session.project.path),
                [tr("Quadrat project (*.quadrat)")],
                self._save_as,
            ),
            another_image=opening.choose_another_image,
            settings=lambda: SettingsDialog(self, state),
            cleanup=lambda: (self.findChild(CleanupDialog) or CleanupDialog(self, state)).activateWindow(),
            bands=self._choose_bands,
            reference_image=lambda: choose_files(
                self, tr("Add a sharper image"), [], lambda paths: self._open_reference(paths[0])
            ),
            enlarge_tabs=self._size_tabs,
        )
        actions.bind(
            lambda: not state.step.is_validating,
            import_labels=partial(self._choose_labels, tr("Import labels"), Role.TRAINING),
            import_reference=partial(self._choose_labels, tr("Import a reference set"), Role.REFERENCE),
            ask_afresh=state.ask_afresh,
        )
        actions.bind(lambda: state.is_in_view(log.last), undo=state.undo)
        actions.bind(lambda: state.is_in_view(log.next), redo=state.redo)
        for signal in (
            state.changed,
            state.learner.map_changed,
            state.learner.scored,
            self.question.reading.changed,
            self.map_panel.tool_changed,
        ):
            signal.connect(self._follow_project)
        state.said.connect(self._say)
        state.announced.connect(self.banner.announce)
        state.question.highlighted.connect(self._say_highlights)
        self.map_panel.view.hovered.connect(self._show_place)
        self.map_panel.view.moved.connect(self.readout.clear)
        self.map_panel.area_drawn.connect(self._use_area)
        self.tabs.tabBarClicked.connect(self._make_room)

    def _follow_project(self) -> None:
        state = self.state
        self._actions["validate_step" if state.step.is_validating else "label_step"].setChecked(True)
        self._actions.refresh()
        self.layer_list.set_blind(state.step.is_blind)
        self.layer_list.offer(ViewLayer.NOVELTY, bool(state.rounds.result and state.rounds.result.novelty))
        step_changed = self._step != (step := (state.step.is_validating, state.step.is_blind))
        self._step = step
        if not step_changed:
            return
        self.tabs.setCurrentWidget(self.validation if state.step.is_validating else self.progress)
        self._make_room(self.tabs.currentIndex())
        for position in range(self.tabs.count()):
            self.tabs.setTabEnabled(
                position, not state.step.is_blind or self.tabs.widget(position) is self.validation
            )
        self.readout.clear()

    def _make_room(self, position: int) -> None:
        """A matrix needs more height than the other tabs."""
        page = self.tabs.widget(position)
        has_matrix = page is self.accuracy or (
            page is self.validation and not self.state.step.is_blind and self.session.sample is not None
        )
        self._actions["enlarge_tabs"].setChecked(has_matrix)
        self._size_tabs()

    def _size_tabs(self) -> None:
        if self._actions["enlarge_tabs"].isChecked():
            self._usual_rows = self._usual_rows or self._down.sizes()
            self._down.setSizes([1, self._down.height()])
        elif self._usual_rows:
            self._down.setSizes(self._usual_rows)
            self._usual_rows = None

    def _say(self, text: str) -> None:
        self._status_bar.showMessage(text, 6000)

    def _say_highlights(self) -> None:
        if count := len(self.state.question.highlights):
            self._say(tr("Pixels marked in yellow: {count:,}. Esc clears them.", count=count))
        else:
            self._say("")

    def _show_place(self, pixel: int | None) -> None:
        if pixel is None:
            self.readout.clear()
            return
        grid = self.session.scene.grid
        row_number, column_number = divmod(pixel, grid.width)
        parts = [tr("Row {row}, column {column}", row=row_number, column=column_number)]
        if grid.is_georeferenced:
            decimals = 6 if grid.crs and grid.crs.is_geographic else 1
            parts.insert(
                0,
                ", ".join(
                    f"{float(value):.{decimals}f}"
                    for value in grid.to_map(row_number + 0.5, column_number + 0.5)
                ),
            )
        if (found := self.map_panel.class_at(pixel)) and (entry := self.session.class_of(found[0])):
            parts.append(tr("{name}, {confidence}% sure", name=entry.name, confidence=found[1]))
        self.readout.setText("     ".join(parts))

    def _announce_notes(self) -> None:
        scene = self.session.scene
        notes = paragraph(*scene.notes)
        if notes and notes != self.session.project.document(View).notes_seen:
            costly = tuple(band for band, _ in scene.costly_bands)
            spec = replace(scene.spec, left_out_bands=(*scene.spec.left_out_bands, *costly))
            offers = {tr("Leave it out"): partial(self._opening.change_choices, spec)}
            self.banner.announce(notes, offers if costly and not self._bands_are_fixed else {})
            self.state.remember_view(notes_seen=notes)

    @property
    def _bands_are_fixed(self) -> bool:
        session = self.session
        return bool(session.scene.spec.used_bands or any(session.source_labels(role) for role in Role))

    def _choose_bands(self) -> None:
        draw_area = partial(self.map_panel.use_tool, "area")
        BandsDialog(self, self.session.scene, self._bands_are_fixed, self._opening.change_choices, draw_area)

    def _use_area(self, corners: tuple[tuple[float, float], ...]) -> None:
        self._opening.change_choices(replace(self.session.scene.spec, area_outline=corners, area_file=None))

    def _choose_labels(self, title: str, role: Role) -> None:
        choose_files(self, title, [], lambda paths: self.import_labels(paths, role), several=True)

    def _save_as(self, path: Path) -> None:
        self.session.save_as(path)
        self.renamed.emit()
        self._say(tr("Saved as {path}. Every answer goes there from now on.", path=path))

    def _open_reference(self, path: Path) -> None:
        grid = self.session.scene.grid

        def show(reference: Backdrop) -> None:
            self._reference = reference
            self.map_panel.layers.set_reference(reference)
            self.layer_list.offer(ViewLayer.REFERENCE, True)
            self.session.project.add_input(path)
            self.state.remember_view(backdrop=str(path.absolute()))

        self.state.drawing.add(tr("Opening"), lambda _progress: open_backdrop(path, grid), show)


def _splitter(name: str, direction: Qt.Orientation, sizes: dict[QWidget, int], growing: int) -> QSplitter:
    splitter = QSplitter(direction, childrenCollapsible=False)
    splitter.setObjectName(name)
    for widget in sizes:
        splitter.addWidget(widget)
    splitter.setStretchFactor(growing, 1)
    if not (state := remembered(name)) or not splitter.restoreState(state):
        splitter.setSizes(list(sizes.values()))
    return splitter
