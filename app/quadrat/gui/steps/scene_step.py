"""The Scene step: what the imagery is, and what of it is used."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QLayout, QSizePolicy, QWidget

from quadrat.arrays import Array
from quadrat.gui.dialogs.bands import BandsDialog
from quadrat.gui.dialogs.dates import DatesDialog
from quadrat.gui.dialogs.dialog import choose_files
from quadrat.gui.dialogs.indices import IndicesDialog
from quadrat.gui.dialogs.parcels import ParcelsDialog
from quadrat.gui.dialogs.pixel_size import PixelSizeDialog
from quadrat.gui.dialogs.stating_units import ValuesDialog
from quadrat.gui.drawer import Page
from quadrat.gui.flows.open_flow import bands_are_fixed
from quadrat.gui.jobs import JobQueue
from quadrat.gui.map.map_panel import MapTool
from quadrat.gui.map.overlays import linework_layer
from quadrat.gui.map.region_tools import polygon_hint
from quadrat.gui.map.tools import PolygonTool
from quadrat.gui.panels.pixel_curve import PixelCurvePlot
from quadrat.gui.panels.time_profile import pixel_plot
from quadrat.gui.state.step import WorkStep
from quadrat.gui.steps.recipe_page import RecipePage
from quadrat.gui.steps.scene_facts import breakable, scene_facts
from quadrat.gui.steps.screen import Parts, StepScreen
from quadrat.gui.strip import Glance
from quadrat.gui.widgets import (
    button,
    check_box,
    column,
    facts,
    label,
    note,
    panel,
    row,
    section,
    tooltip,
    yielding,
)
from quadrat.io.areas import pixel_size
from quadrat.io.labels.formats import Format, format_of
from quadrat.io.linework import Linework
from quadrat.messages import paragraph, tr
from quadrat.project.documents import View
from quadrat.scene.backdrop import Backdrop, open_backdrop
from quadrat.scene.collection import Collection
from quadrat.scene.extra_layer import SLOPE, names_elevation
from quadrat.scene.indices import possible_indices
from quadrat.scene.recipe import FileRole
from quadrat.scene.scene import Scene
from quadrat.scene.spec import Extra, SceneSpec


class SceneStep(StepScreen):
    tools = ("pick", "area")

    def __init__(self, parts: Parts) -> None:
        super().__init__(parts)
        scene = self.session.scene
        self._reference: Backdrop | None = None
        self._outlining = JobQueue(self.state)
        self.spectrum: PixelCurvePlot | None = None
        self._about_spectrum = note(tr("Click any pixel to see its spectrum."))
        self._plot_column = column(self._about_spectrum)
        notes = (
            [section(tr("Worth knowing"), *(note(breakable(each)) for each in scene.notes))]
            if scene.notes
            else []
        )
        change = parts.opening.change_choices
        self._bands_are_fixed = bands_are_fixed(self.session)
        about = (
            tr("The bands are fixed, since some labels come from another file.")
            if self._bands_are_fixed
            else tr("Elevation, radar or canopy height, on any grid. Your labels are kept.")
        )
        layers = list(_layer_rows(scene, self._bands_are_fixed, change)) or [column(note(about))]
        self._form = self.form(
            tr("The scene"),
            facts(scene_facts(scene)),
            column(self.buttons("bands", "values"), self._pair("dates", "pixel_size")),
            section(
                tr("More to learn from"),
                *layers,
                self._pair("add_layer", "indices"),
            ),
            section(tr("One class for each field"), self.buttons("parcels")),
            *notes,
            self.buttons("add_images", "reference_image"),
        )
        self._plot = self.own(panel(self._plot_column))
        self._plot.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        self._onward = self.onward("label_step", tr("Go on to Label"))
        self._recipe: Page | None = None
        self._show_spectrum(None)
        parts.answering.spectrum_read.connect(self._show_spectrum)
        area = PolygonTool(lambda shape: self._use_area(tuple(shape.exterior.coords[:-1])))
        words = tr("Area of interest"), polygon_hint()
        parts.map_panel.add_tool("area", MapTool(area, WorkStep.SCENE, lambda: words))
        is_single = not isinstance(scene, Collection)
        parts.actions.bind(
            lambda: not (scene.is_table or scene.spec.parcels),
            add_images=parts.opening.collection.choose_images,
            add_folder=parts.opening.collection.choose_folder,
        )
        parts.actions.bind(lambda: is_single, another_image=parts.opening.choose_another_image)
        parts.actions.bind(
            lambda: is_single and not self.state.step.is_blind, area=partial(parts.map_panel.use_tool, "area")
        )
        parts.actions.bind(
            bands=self._choose_bands,
            reference_image=lambda: choose_files(
                parts.widget, tr("Add a sharper image"), [], lambda paths: self.open_reference(paths[0])
            ),
        )
        parts.actions.bind(
            lambda: not scene.is_table, values=lambda: ValuesDialog(parts.widget, scene, change)
        )
        parts.actions.bind(
            lambda: not (scene.is_table or isinstance(scene, Collection) or self.state.step.is_blind),
            parcels=lambda: ParcelsDialog(parts.widget, scene.spec, change),
        )
        has_size = is_single and pixel_size(scene.grid) is not None
        parts.actions.bind(
            lambda: has_size and not (scene.is_table or self._bands_are_fixed),
            pixel_size=lambda: PixelSizeDialog(
                parts.widget, scene, self.session.project.log.holds_work, change
            ),
        )
        parts.actions.bind(
            lambda: is_single and not (scene.is_table or self._bands_are_fixed),
            dates=lambda: DatesDialog(parts.widget, scene, change),
        )
        has_indices = bool(possible_indices(scene.bands))
        parts.actions.bind(
            lambda: not (scene.is_table or self._bands_are_fixed),
            add_layer=lambda: choose_files(
                parts.widget, tr("Add a layer"), [], self._add_layers, several=True
            ),
        )
        parts.actions.bind(
            lambda: has_indices and not (scene.is_table or self._bands_are_fixed),
            indices=lambda: IndicesDialog(parts.widget, scene, change),
        )

    def side(self) -> Sequence[QWidget]:
        return self._form, self._plot, self._onward

    def pages(self) -> Sequence[Page]:
        scene = self.session.scene
        # A thousand tiles make a long table, so it is built when the step is first shown.
        if self._recipe is None and not (scene.is_table or isinstance(scene, Collection)):
            page = RecipePage(scene, self._bands_are_fixed, self.parts.opening.change_choices)
            self._recipe = Page(tr("Files"), "file-table-outline", self.own(page))
        return [self._recipe] if self._recipe else []

    def wanted_page(self) -> Page | None:
        """One file and its header leave nothing to account for."""
        files = [file for file in self.session.scene.recipe.files if file.role is not FileRole.METADATA]
        return self._recipe if len(files) > 1 else None

    def refresh(self) -> None:
        self._bands_are_fixed = bands_are_fixed(self.session)

    def glance(self) -> Glance:
        return Glance(tr("Check that clouds and fill are hatched, and so left out. Then go on to Label."))

    def start(self) -> None:
        self._announce_notes()
        if parcels := self.session.scene.parcels:
            self._outlining.add(
                "", lambda _: Linework.of(parcels.layer.path, parcels.shapes), self._show_parcels
            )
        self.state.relinked.connect(self._restore_reference)
        self._restore_reference()

    def _restore_reference(self) -> None:
        stored = self.session.project.document(View).backdrop
        if stored and stored.exists() and self._reference is None:
            self.open_reference(stored)

    def stop(self) -> None:
        if day := self.state.picture.chosen_date:
            self.state.remember_view(date=str(day))
        if self._reference:
            self._reference.close()

    def _add_layers(self, paths: list[Path]) -> None:
        """A layer of polygons has no values to learn from, and is meant as parcels."""
        opening = self.parts.opening
        if self.parts.actions["parcels"].isEnabled() and [format_of(path) for path in paths] == [
            Format.VECTOR
        ]:
            ParcelsDialog(self.parts.widget, self.session.scene.spec, opening.change_choices, paths[0])
        else:
            opening.add_layers(paths)

    def _show_parcels(self, outlines: Linework) -> None:
        layers = self.parts.map_panel.layers
        layer = linework_layer(layers, "parcels", tr("Parcels"), str(outlines.path), outlines, "#ffffff")
        layer.opacity = 0.5
        layers.offer(layer)

    def _pair(self, *names: str) -> QLayout:
        return row(*(self.buttons(name) for name in names))

    def _show_spectrum(self, spectrum: Array | None) -> None:
        is_shown = spectrum is not None and self.state.step.current is WorkStep.SCENE
        self._about_spectrum.setVisible(not is_shown)
        # A plot takes a while to make, so it waits for the first pixel.
        if is_shown and self.spectrum is None:
            self.spectrum = pixel_plot(self.state.picture)
            self.spectrum.setFixedHeight(170)
            self._plot_column.addWidget(self.spectrum)
        if self.spectrum:
            self.spectrum.setVisible(is_shown)
            self.spectrum.show_pixel(spectrum if is_shown else None)

    def _announce_notes(self) -> None:
        scene = self.session.scene
        notes = paragraph(*scene.notes, *(scene.parcels.notes if scene.parcels else ()))
        if notes and notes != self.session.project.document(View).notes_seen:
            costly = tuple(band for band, _ in scene.costly_bands)
            spec = replace(scene.spec, left_out_bands=(*scene.spec.left_out_bands, *costly))
            offers = {tr("Leave it out"): partial(self.parts.opening.change_choices, spec)}
            self.state.announced.emit(notes, offers if costly and not self._bands_are_fixed else {})
            self.state.remember_view(notes_seen=notes)

    def _choose_bands(self) -> None:
        parts = self.parts
        draw_area = partial(parts.map_panel.use_tool, "area")
        BandsDialog(
            parts.widget, self.session.scene, self._bands_are_fixed, parts.opening.change_choices, draw_area
        )

    def _use_area(self, corners: tuple[tuple[float, float], ...]) -> None:
        self.parts.opening.change_choices(
            replace(self.session.scene.spec, area_outline=corners, area_file=None)
        )

    def open_reference(self, path: Path) -> None:
        grid = self.session.scene.grid
        view = self.session.project.document(View)
        is_new = view.backdrop != path.absolute()
        bands = None if is_new else view.backdrop_bands

        def show(reference: Backdrop) -> None:
            self._reference = reference
            self.parts.map_panel.imagery.set_reference(reference)
            self.session.project.add_input(path)
            self.state.remember_view(backdrop=path.absolute(), backdrop_bands=bands)
            if is_new:
                self.state.said.emit(tr("Choose the sharper image's bands under Layers (F7)."))

        self.state.drawing.add(tr("Opening"), lambda _progress: open_backdrop(path, grid, bands or ()), show)


def _layer_rows(scene: Scene, are_fixed: bool, then: Callable[[SceneSpec], object]) -> Iterator[QLayout]:
    spec, names = scene.spec, {band.name for band in scene.bands}

    def change(old: Extra, new: Extra | None, _checked: bool = False) -> None:
        extras = (new if extra is old else extra for extra in spec.extras)
        then(replace(spec, extras=tuple(filter(None, extras))))

    for extra in spec.extras:
        name, stem = yielding(label(extra.path.name)), extra.path.stem
        name.setToolTip(tooltip(extra.path))
        is_said = names_elevation(extra.path.name) if extra.is_elevation is None else extra.is_elevation
        has_slope = f"{stem}: {SLOPE}" in names or (is_said and not extra.path.is_file())
        slope = check_box(tr("Slope"), has_slope)
        slope.setToolTip(tooltip(tr("The layer is elevation in metres, and its slope is used too.")))
        slope.clicked.connect(partial(change, extra, Extra(extra.path, not has_slope)))
        remove = button(tr("Remove"), partial(change, extra, None))
        remove.setAccessibleName(tr("Remove {name}", name=extra.path.name))
        for control in (slope, remove):
            control.setEnabled(not are_fixed)
        layout = row(name, slope, remove)
        layout.setStretch(0, 1)
        yield layout
