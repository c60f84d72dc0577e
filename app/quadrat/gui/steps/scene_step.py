"""The Scene step: what the imagery is, and what of it is used."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from pyproj import CRS
from PySide6.QtWidgets import QWidget

from quadrat.arrays import Array
from quadrat.gui.dialogs.bands import BandsDialog
from quadrat.gui.dialogs.dialog import choose_files
from quadrat.gui.map.map_panel import MapTool
from quadrat.gui.map.region_tools import polygon_hint
from quadrat.gui.map.tools import PolygonTool
from quadrat.gui.panels.time_profile import pixel_plot
from quadrat.gui.state.step import WorkStep
from quadrat.gui.steps.screen import Parts, StepScreen
from quadrat.gui.strip import Glance
from quadrat.gui.widgets import facts, note, section
from quadrat.io.areas import metres_per_pixel
from quadrat.labels import Role
from quadrat.messages import paragraph, tr
from quadrat.project.documents import View
from quadrat.scene.backdrop import Backdrop, open_backdrop
from quadrat.scene.scene import Scene


class SceneStep(StepScreen):
    tools = ("pick", "area")

    def __init__(self, parts: Parts) -> None:
        super().__init__(parts)
        scene = self.session.scene
        self._reference: Backdrop | None = None
        self.spectrum = pixel_plot(self.state.picture)
        self.spectrum.setFixedHeight(150)
        self._about_spectrum = note(tr("Click any pixel to see its spectrum."))
        notes = [section(tr("Worth knowing"), *(note(each) for each in scene.notes))] if scene.notes else []
        self._form = self.form(
            tr("The scene"),
            facts(_facts(scene)),
            self.buttons("bands", "reference_image", "another_image"),
            *notes,
            section(tr("Spectrum"), self._about_spectrum, self.spectrum),
        )
        self._onward = self.onward("label_step", tr("Go on to Label"))
        self._show_spectrum(None)
        parts.answering.spectrum_read.connect(self._show_spectrum)
        area = PolygonTool(lambda shape: self._use_area(tuple(shape.exterior.coords[:-1])))
        words = tr("Area of interest"), polygon_hint()
        parts.map_panel.add_tool("area", MapTool(area, WorkStep.SCENE, lambda: words))
        parts.actions.bind(
            another_image=parts.opening.choose_another_image,
            bands=self._choose_bands,
            reference_image=lambda: choose_files(
                parts.widget, tr("Add a sharper image"), [], lambda paths: self._open_reference(paths[0])
            ),
        )

    def side(self) -> Sequence[QWidget]:
        return self._form, self._onward

    def glance(self) -> Glance:
        return Glance(tr("Check that clouds and fill are hatched, and so left out. Then go on to Label."))

    def start(self) -> None:
        self._announce_notes()
        if (stored := self.session.project.document(View).backdrop) and Path(stored).exists():
            self._open_reference(Path(stored))

    def stop(self) -> None:
        if day := self.state.picture.chosen_date:
            self.state.remember_view(date=str(day))
        if self._reference:
            self._reference.close()

    def _show_spectrum(self, spectrum: Array | None) -> None:
        is_shown = spectrum is not None and self.state.step.current is WorkStep.SCENE
        self.spectrum.setVisible(is_shown)
        self._about_spectrum.setVisible(not is_shown)
        if is_shown:
            self.spectrum.show_pixel(spectrum)

    def _announce_notes(self) -> None:
        scene = self.session.scene
        notes = paragraph(*scene.notes)
        if notes and notes != self.session.project.document(View).notes_seen:
            costly = tuple(band for band, _ in scene.costly_bands)
            spec = replace(scene.spec, left_out_bands=(*scene.spec.left_out_bands, *costly))
            offers = {tr("Leave it out"): partial(self.parts.opening.change_choices, spec)}
            self.state.announced.emit(notes, offers if costly and not self._bands_are_fixed else {})
            self.state.remember_view(notes_seen=notes)

    @property
    def _bands_are_fixed(self) -> bool:
        session = self.session
        return bool(session.scene.spec.used_bands or any(session.source_labels(role) for role in Role))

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

    def _open_reference(self, path: Path) -> None:
        grid = self.session.scene.grid

        def show(reference: Backdrop) -> None:
            self._reference = reference
            self.parts.map_panel.imagery.set_reference(reference)
            self.session.project.add_input(path)
            self.state.remember_view(backdrop=str(path.absolute()))

        self.state.drawing.add(tr("Opening"), lambda _progress: open_backdrop(path, grid), show)


def _facts(scene: Scene) -> dict[str, str]:
    grid, spec, used = scene.grid, scene.spec, scene.used_bands
    first = spec.paths[0].name
    found = {
        tr("Files"): first
        if len(spec.paths) == 1
        else tr("{name} and {count} more", name=first, count=len(spec.paths) - 1),
        tr("Size"): tr("{width:,} × {height:,} pixels", width=grid.width, height=grid.height),
        tr("Bands"): tr("{used} of {total} in use", used=len(used), total=len(scene.bands)),
    }
    if wavelengths := [wavelength for index in used if (wavelength := scene.bands[index].wavelength)]:
        found[tr("Wavelengths")] = tr(
            "{low:,.0f} to {high:,.0f} nm", low=min(wavelengths), high=max(wavelengths)
        )
    if metres := metres_per_pixel(grid):
        found[tr("Pixel")] = tr("{length:g} m", length=float(f"{metres:.3g}"))
    found[tr("Coordinates")] = CRS.from_user_input(grid.crs).name if grid.crs else tr("None")
    if masks := len(spec.masks) + len(spec.mask_bands):
        found[tr("Masks")] = str(masks)
    drawn = tr("Drawn on the map") if spec.area_outline else tr("The whole image")
    return found | {tr("Area of interest"): spec.area_file.name if spec.area_file else drawn}
