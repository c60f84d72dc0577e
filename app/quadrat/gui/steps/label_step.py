"""The Label step: questions, regions and imported labels, and the tabs that show how the map comes on."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from quadrat.examples import RESOURCES
from quadrat.gui.dialogs.dialog import choose_files, choose_folder
from quadrat.gui.dialogs.import_labels import ImportDialog
from quadrat.gui.dialogs.learning_settings import SettingsDialog
from quadrat.gui.drawer import Page
from quadrat.gui.guide import Guide
from quadrat.gui.map.region_tools import RegionTools
from quadrat.gui.panels.detail_button import DetailButton
from quadrat.gui.panels.disagreements import DisagreementPanel
from quadrat.gui.panels.gallery import Gallery
from quadrat.gui.panels.label_table import LabelTable
from quadrat.gui.panels.parcel_table import ParcelTable
from quadrat.gui.panels.progress_panel import ProgressPanel, next_move, progress_curve, progress_figures
from quadrat.gui.panels.scatter import ScatterPanel
from quadrat.gui.state.step import WorkStep
from quadrat.gui.steps.screen import Parts, StepScreen
from quadrat.gui.strip import Glance
from quadrat.labels import Role
from quadrat.messages import tr
from quadrat.scene.collection import Collection
from quadrat.workflow.handover.disagreements import has_disagreements


class LabelStep(StepScreen):
    tools = ("pick", "polygon", "brush", "object", "wand", "labelled_area", "eraser", "import_labels")

    def __init__(self, parts: Parts) -> None:
        super().__init__(parts)
        state, map_panel, actions = parts.state, parts.map_panel, parts.actions
        self._tools = RegionTools(state, map_panel)
        self.detail = self.own(DetailButton(state))
        self.guide = Guide(state, actions, map_panel.view, parts.answering)
        gallery = Gallery(state, actions, map_panel, parts.answering)
        self._pages: tuple[Page, ...] = (
            Page(tr("Progress"), "chart-line", self.own(ProgressPanel(state))),
            parts.accuracy,
            Page(tr("Labels"), "format-list-bulleted", self.own(LabelTable(state, map_panel.show_pixel))),
            Page(tr("Gallery"), "view-grid-outline", self.own(gallery)),
            Page(
                tr("Feature space"), "chart-scatter-plot", self.own(ScatterPanel(state, map_panel.show_pixel))
            ),
        )
        self._disputes = Page(
            tr("Disagreements"), "source-merge", self.own(DisagreementPanel(state, map_panel.show_pixel))
        )
        self._parcels = None
        if state.session.scene.parcels:
            table = self.own(ParcelTable(state, map_panel.show_pixel))
            self._parcels = Page(tr("Parcels"), "view-dashboard-outline", table)
            self._pages = (self._parcels, *self._pages)
        actions.bind(settings=lambda: SettingsDialog(parts.widget, state))
        actions.bind(
            lambda: not state.step.is_validating,
            import_labels=partial(self._choose_labels, tr("Import labels"), Role.TRAINING),
            import_reference=partial(self._choose_labels, tr("Import a reference set"), Role.REFERENCE),
            import_labelled_area=lambda: choose_files(
                parts.widget,
                tr("Import a labelled area"),
                [],
                lambda paths: self._tools.import_labelled_area(paths[0]),
            ),
        )
        actions.bind(
            lambda: isinstance(self.session.scene, Collection) and not state.step.is_validating,
            import_folder=lambda: choose_folder(
                parts.widget, tr("Import a folder of masks"), lambda path: self.import_labels([path])
            ),
        )
        actions.bind(lambda: state.step.current is WorkStep.LABEL, ask_afresh=state.ask_afresh)

    def side(self) -> Sequence[QWidget]:
        return self.parts.asking if self.detail.seconds is None else (*self.parts.asking, self.detail)

    def glance(self) -> Glance:
        return Glance(next_move(self.state), progress_figures(self.state), progress_curve(self.state))

    def pages(self) -> Sequence[Page]:
        return (*self._pages, self._disputes) if has_disagreements(self.session.project) else self._pages

    def wanted_page(self) -> Page | None:
        if has_disagreements(self.session.project):
            return self._disputes
        return self._parcels if len(self.session.labels(Role.DECLARED)) else None

    def accept(self) -> None:
        self.parts.answering.accept()

    def import_labels(self, paths: Sequence[Path], role: Role | None = None) -> None:
        """One dialog a file, in turn."""
        if paths:
            usual = Role.TRAINING if not self.session.scene.is_table else Role.REFERENCE
            dialog = ImportDialog(self.parts.widget, self.state, paths[0], role or usual)
            dialog.limit_chosen.connect(self.parts.opening.change_choices)
            dialog.accepted.connect(partial(self.import_labels, paths[1:], role))

    def _choose_labels(self, title: str, role: Role) -> None:
        # An example's label files lie beside its image, where nobody would find them.
        files = self.parts.state.session.scene.files
        example = next((path.parent for path in files if path.is_relative_to(RESOURCES)), None)
        then = partial(self.import_labels, role=role)
        choose_files(self.parts.widget, title, [], then, several=True, folder=example)
