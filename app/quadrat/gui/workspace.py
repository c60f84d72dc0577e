"""An open project's screen: the panels around the map, and the actions that belong to no one panel."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QDialog, QSplitter, QTabWidget, QWidget

from quadrat.gui.banner import Banner
from quadrat.gui.controller import Controller
from quadrat.gui.dialogs.bands import BandsDialog
from quadrat.gui.dialogs.base import choose_files, choose_output
from quadrat.gui.dialogs.import_labels import ImportDialog
from quadrat.gui.dialogs.settings import CleanupDialog, SettingsDialog
from quadrat.gui.display_bar import DisplayBar
from quadrat.gui.flows.exporting import Exporting
from quadrat.gui.flows.validating import Validating
from quadrat.gui.map.layers import Layer
from quadrat.gui.map.map_panel import MapPanel
from quadrat.gui.panels.accuracy import AccuracyPanel, ValidationPanel
from quadrat.gui.panels.class_list import ClassList
from quadrat.gui.panels.gallery import Gallery
from quadrat.gui.panels.label_table import LabelTable
from quadrat.gui.panels.layer_list import LayerList
from quadrat.gui.panels.progress import ProgressPanel
from quadrat.gui.panels.question import QuestionPanel
from quadrat.gui.panels.scatter import ScatterPanel
from quadrat.gui.preferences import remember, remembered
from quadrat.gui.widgets import STRETCH, action_button, column, heading, label, panel, row
from quadrat.io.images.warped import WarpedImage, open_on_grid
from quadrat.messages import paragraph, tr
from quadrat.project import drafts
from quadrat.project.labels import Role
from quadrat.workflow.session.carrying import labels_elsewhere
from quadrat.workflow.session.session import Session

if TYPE_CHECKING:
    from quadrat.gui.main_window import MainWindow


class Workspace(QWidget):
    def __init__(self, window: "MainWindow", session: Session) -> None:
        super().__init__()
        self._window, self._actions, self.session = window, window.commands, session
        self.controller = controller = Controller(self, session)
        actions = self._actions
        self.map_panel = MapPanel(controller, actions)
        self.display_bar = DisplayBar(controller, actions, self.map_panel)
        self.layer_list, self.class_list = LayerList(self.map_panel.layers), ClassList(controller, actions)
        self.question = QuestionPanel(controller, actions, self.map_panel)
        self.progress, self.accuracy = ProgressPanel(controller), AccuracyPanel(controller)
        self.label_table = LabelTable(controller, self.map_panel.show_pixel)
        self.gallery = Gallery(controller, self.map_panel)
        self.scatter = ScatterPanel(controller, self.map_panel.show_pixel)
        self.validation = ValidationPanel(controller, actions)
        self.exporting, self._validating = (
            Exporting(self, controller, actions),
            Validating(self, controller, actions),
        )
        self.banner, self.readout = Banner(), label()
        self._reference: WarpedImage | None = None
        self._step = (False, False)
        self._lay_out()
        self._bind()

    def start(self) -> None:
        self._window.statusBar().addWidget(self.readout)
        self.controller.edited()
        self.map_panel.view.setFocus()
        self._announce_notes()
        if (stored := self.session.document("reference image")) and Path(stored).exists():
            self._open_reference(Path(stored))

    def stop(self) -> None:
        for dialog in self.findChildren(QDialog):
            dialog.reject()
        self._actions["enlarge_tabs"].setChecked(False)
        self._size_tabs()
        for splitter in (self._across, self._down):
            remember(splitter.objectName(), splitter.saveState())
        self.controller.stop()
        self.map_panel.layers.close()
        if self._reference:
            self._reference.close()
        self._window.statusBar().removeWidget(self.readout)
        self.readout.deleteLater()

    def import_labels(self, paths: Sequence[Path], role: Role | None = None) -> None:
        """One dialog a file, in turn."""
        if paths:
            usual = Role.TRAINING if self.session.image.has_neighbours else Role.REFERENCE
            dialog = ImportDialog(self, self.controller, paths[0], role or usual)
            dialog.limit_chosen.connect(self._window.opening.change_choices)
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
        controller, actions, log, opening = (
            self.controller,
            self._actions,
            self.session.project.log,
            self._window.opening,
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
            settings=lambda: SettingsDialog(self, controller),
            cleanup=lambda: (
                self.findChild(CleanupDialog) or CleanupDialog(self, controller)
            ).activateWindow(),
            bands=self._choose_bands,
            reference_image=lambda: choose_files(
                self, tr("Add a sharper image"), [], lambda paths: self._open_reference(paths[0])
            ),
            enlarge_tabs=self._size_tabs,
        )
        actions.bind(
            lambda: not controller.is_validating,
            import_labels=partial(self._choose_labels, tr("Import labels"), Role.TRAINING),
            import_reference=partial(self._choose_labels, tr("Import a reference set"), Role.REFERENCE),
            ask_afresh=controller.ask_afresh,
        )
        actions.bind(lambda: controller.is_in_view(log.last), undo=controller.undo)
        actions.bind(lambda: controller.is_in_view(log.next), redo=controller.redo)
        for signal in (
            controller.changed,
            controller.map_changed,
            controller.scored,
            controller.reading.changed,
            self.map_panel.tool_changed,
        ):
            signal.connect(self._follow_project)
        controller.said.connect(self._say)
        controller.announced.connect(self.banner.announce)
        controller.highlighted.connect(self._say_highlights)
        self.map_panel.view.hovered.connect(self._show_place)
        self.map_panel.view.moved.connect(self.readout.clear)
        self.map_panel.area_drawn.connect(self._use_area)
        self.tabs.tabBarClicked.connect(self._make_room)

    def _follow_project(self) -> None:
        controller = self.controller
        self._actions["validate_step" if controller.is_validating else "label_step"].setChecked(True)
        self._actions.refresh()
        self.layer_list.set_blind(controller.is_blind)
        self.layer_list.offer(
            Layer.UNFAMILIAR, bool(controller.rounds.outcome and controller.rounds.outcome.unfamiliarity)
        )
        step_changed = self._step != (step := (controller.is_validating, controller.is_blind))
        self._step = step
        if not step_changed:
            return
        self.tabs.setCurrentWidget(self.validation if controller.is_validating else self.progress)
        self._make_room(self.tabs.currentIndex())
        for position in range(self.tabs.count()):
            self.tabs.setTabEnabled(
                position, not controller.is_blind or self.tabs.widget(position) is self.validation
            )
        self.readout.clear()

    def _make_room(self, position: int) -> None:
        """A matrix needs more height than the other tabs."""
        page = self.tabs.widget(position)
        has_matrix = page is self.accuracy or (
            page is self.validation and not self.controller.is_blind and self.session.sample is not None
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
        self._window.statusBar().showMessage(text, 6000)

    def _say_highlights(self) -> None:
        if count := len(self.controller.highlights):
            self._say(tr("Pixels marked in yellow: {count:,}. Esc clears them.", count=count))
        else:
            self._say("")

    def _show_place(self, pixel: int | None) -> None:
        if pixel is None:
            self.readout.clear()
            return
        grid = self.session.image.grid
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
        image = self.session.image
        notes = paragraph(*image.notes)
        if notes and notes != self.session.document("notes seen"):
            costly = tuple(band for band, _ in image.costly_bands)
            spec = replace(image.spec, left_out_bands=(*image.spec.left_out_bands, *costly))
            offers = {tr("Leave it out"): partial(self._window.opening.change_choices, spec)}
            self.banner.announce(notes, offers if costly and not self._bands_are_fixed else {})
            self.session.store({"notes seen": notes})

    @property
    def _bands_are_fixed(self) -> bool:
        session = self.session
        return bool(session.document("used bands") or any(labels_elsewhere(session, role) for role in Role))

    def _choose_bands(self) -> None:
        draw_area = partial(self.map_panel.use_tool, "area")
        BandsDialog(
            self, self.session.image, self._bands_are_fixed, self._window.opening.change_choices, draw_area
        )

    def _use_area(self, corners: tuple[tuple[float, float], ...]) -> None:
        self._window.opening.change_choices(
            replace(self.session.image.spec, area_outline=corners, area_file=None)
        )

    def _choose_labels(self, title: str, role: Role) -> None:
        choose_files(self, title, [], lambda paths: self.import_labels(paths, role), several=True)

    def _save_as(self, path: Path) -> None:
        self.session.save_as(path)
        self._window.show_title()
        self._say(tr("Saved as {path}. Every answer goes there from now on.", path=path))

    def _open_reference(self, path: Path) -> None:
        grid = self.session.image.grid

        def show(reference: WarpedImage) -> None:
            self._reference = reference
            self.map_panel.layers.set_reference(reference)
            self.layer_list.offer(Layer.REFERENCE, True)
            self.session.project.add_input(path)
            self.session.store({"reference image": str(path.absolute())})

        self.controller.drawing.add(tr("Opening"), lambda _progress: open_on_grid(path, grid), show)


def _splitter(name: str, direction: Qt.Orientation, sizes: dict[QWidget, int], growing: int) -> QSplitter:
    splitter = QSplitter(direction, childrenCollapsible=False)
    splitter.setObjectName(name)
    for widget in sizes:
        splitter.addWidget(widget)
    splitter.setStretchFactor(growing, 1)
    if not (state := remembered(name)) or not splitter.restoreState(state):
        splitter.setSizes(list(sizes.values()))
    return splitter
