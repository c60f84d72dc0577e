"""Which bands are used, what is masked, and the area of interest."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from PySide6.QtWidgets import QAbstractItemView, QListWidget, QWidget

from quadrat.gui.dialogs.dialog import Dialog, choose_files
from quadrat.gui.figure_view import TextTable
from quadrat.gui.jobs import JobQueue
from quadrat.gui.widgets import STRETCH, button, check_box, column, heading, label, row
from quadrat.messages import tr
from quadrat.scene.scene import AreaCounts, Scene
from quadrat.scene.spec import SceneSpec


class BandsDialog(Dialog):
    def __init__(
        self,
        parent: QWidget,
        scene: Scene,
        bands_are_fixed: bool,
        then: Callable[[SceneSpec], object],
        draw_area: Callable[[], object],
    ) -> None:
        super().__init__(parent, tr("Bands, masks and area"))
        self._scene, self.spec, self._then, self._draw_area = scene, scene.spec, then, draw_area
        self.table = TextTable(tr("Bands"))
        self.table.setSelectionMode(QAbstractItemView.SelectionMode.ExtendedSelection)
        self.table.horizontalHeader().setStretchLastSection(True)
        self.table.setMinimumSize(430, 300)
        self.band_buttons = [
            button(tr("Use"), lambda: self._set_bands()),
            button(tr("Leave out"), lambda: self._set_bands(leave_out=True)),
            button(tr("Use as a mask"), lambda: self._set_bands(mask=True)),
        ]
        # A mask takes no band from the model, so it can always be chosen.
        for each in self.band_buttons[1:2]:
            each.setEnabled(not bands_are_fixed)
        about_bands = (
            tr("The bands are fixed, since some labels come from another file.")
            if bands_are_fixed
            else tr("Selected bands:")
        )
        self._clouds = check_box(tr("Mask clouds by the product's quality band"), scene.spec.use_quality_band)
        self._masks, self._area, self._counts = (
            QListWidget(),
            label(wrap=True),
            label(tr("Counting pixels…"), wrap=True, muted=True),
        )
        self._masks.setAccessibleName(tr("Masks"))
        self._masks.setMaximumHeight(80)
        bands = column(
            heading(tr("Bands")),
            self.table,
            row(label(about_bands, wrap=bands_are_fixed), *self.band_buttons, STRETCH),
        )
        places = column(
            heading(tr("Masks")),
            label(
                tr("Polygons, or a raster that is not 0 where pixels are to be left out."),
                wrap=True,
                muted=True,
            ),
            self._masks,
            row(button(tr("Add…"), self._add_mask), button(tr("Remove"), self._remove_mask), STRETCH),
            self._clouds,
            heading(tr("Area of interest")),
            self._area,
            row(
                button(tr("Draw"), self._draw),
                button(tr("From a file…"), self._choose_area),
                button(tr("Clear"), self._clear_area),
            ),
            STRETCH,
            self._counts,
        )
        self._show_bands()
        self._show_places()
        sides = row(bands, places)
        sides.setSpacing(18)
        sides.setStretch(0, 1)
        self.present(sides, confirm_text=tr("Apply"), width=860)
        self.queue = JobQueue(self)
        self.finished.connect(self.queue.close)
        self.queue.add("", scene.area_counts, self._show_counts)

    def _set_bands(self, leave_out: bool = False, mask: bool = False) -> None:
        chosen = {index.row() for index in self.table.selectionModel().selectedRows()}
        left_out, masks = set(self.spec.left_out_bands) - chosen, set(self.spec.mask_bands) - chosen
        overruled = (
            {band for band in chosen if self._scene.bands[band].left_out}
            - set(self.spec.left_out_bands)
            - set(self.spec.mask_bands)
        )
        kept = (
            set(self.spec.kept_bands) - chosen if leave_out or mask else {*self.spec.kept_bands, *overruled}
        )
        self.spec = replace(
            self.spec,
            kept_bands=tuple(sorted(kept)),
            left_out_bands=tuple(sorted(left_out | chosen if leave_out else left_out)),
            mask_bands=tuple(sorted(masks | chosen if mask else masks)),
        )
        self._show_bands()

    def _show_bands(self) -> None:
        opened_with, costs = self._scene.spec, dict(self._scene.costly_bands)

        def use(index: int) -> str:
            if index in self.spec.mask_bands:
                return tr("Mask")
            if index in self.spec.left_out_bands:
                return tr("Left out")
            if (reason := self._scene.bands[index].left_out) and index not in (
                *opened_with.left_out_bands,
                *opened_with.mask_bands,
                *self.spec.kept_bands,
            ):
                return tr("Left out: {reason}", reason=reason)
            return (
                tr("Used; costs {share:.0%} of the area", share=costs[index])
                if index in costs
                else tr("Used")
            )

        self.table.show_rows(
            [tr("Band"), tr("Wavelength (nm)"), tr("Status")],
            [
                [
                    f"{index + 1}   {band.name[:32]}",
                    f"{band.wavelength:.1f}" if band.wavelength else "",
                    use(index),
                ]
                for index, band in enumerate(self._scene.bands)
            ],
        )

    def _show_places(self) -> None:
        self._masks.clear()
        self._masks.addItems([path.name for path in self.spec.masks])
        drawn = tr("Drawn on the map") if self.spec.area_outline else tr("The whole image")
        self._area.setText(self.spec.area_file.name if self.spec.area_file else drawn)

    def _show_counts(self, counts: AreaCounts) -> None:
        self._counts.setText(
            tr(
                "Pixels now: {valid:,} to map, {masked:,} masked ({share:.1%} of the image), "
                "{outside:,} outside the area, {nodata:,} without data.",
                valid=counts.valid,
                masked=counts.masked,
                share=counts.masked / sum(counts),
                outside=counts.outside_area,
                nodata=counts.nodata,
            )
        )

    def _add_mask(self) -> None:
        choose_files(
            self,
            tr("Add a mask"),
            [],
            lambda paths: self._set_masks((*self.spec.masks, *paths)),
            several=True,
        )

    def _remove_mask(self) -> None:
        chosen = max(self._masks.currentRow(), 0)
        self._set_masks(self.spec.masks[:chosen] + self.spec.masks[chosen + 1 :])

    def _set_masks(self, masks: tuple[Path, ...]) -> None:
        self.spec = replace(self.spec, masks=masks)
        self._show_places()

    def _choose_area(self) -> None:
        choose_files(
            self,
            tr("Area of interest"),
            [tr("Polygons (*.gpkg *.shp *.geojson *.json *.kml)")],
            lambda paths: self._set_area(paths[0]),
        )

    def _clear_area(self) -> None:
        self._set_area(None)

    def _set_area(self, path: Path | None) -> None:
        self.spec = replace(self.spec, area_file=path, area_outline=())
        self._show_places()

    def _draw(self) -> None:
        if self._chosen() == self._scene.spec:
            self.reject()
            self._draw_area()
        else:
            self.show_problem(tr("Apply these changes first, then choose Map > Draw an area of interest."))

    def _chosen(self) -> SceneSpec:
        return replace(self.spec, use_quality_band=self._clouds.isChecked())

    def confirm(self) -> None:
        if self._chosen() != self._scene.spec:
            self._then(self._chosen())
