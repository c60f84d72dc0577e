"""Whole jobs for the random walk, each of which single moves would seldom get to the end of."""

import shutil

from PySide6.QtWidgets import QAbstractButton, QFileDialog

from quadrat.gui.dialogs.batch import BatchDialog
from quadrat.gui.dialogs.pixel_size import PixelSizeDialog
from quadrat.gui.dialogs.zones import ZonesDialog


class Errands:
    """A part of `Walk`. An errand gives up where the project does not allow it, or a question comes up."""

    @property
    def errands(self):
        """Each with how often it is chosen, against 10 for a single key."""
        return {
            self._import_labelled_area: 0.2,
            self._sharper_image: 0.15,
            self._objects: 0.3,
            self._zones: 0.3,
            self._fine_detail: 0.2,
            self._pack_and_merge: 0.2,
            self._batch: 0.1,
            self._files_page: 0.3,
            self._pixel_size: 0.1,
        }

    def _file(self, name):
        """One that lies beside the open example, or None."""
        return next((path for path in self.scenes[self._example] if path.name == name), None)

    def _start(self, action):
        """Returns the dialog that the action opens, or None."""
        if self.analyst.dialog or not self.analyst.workspace:
            return None
        self._menu(action)
        self._settle()
        return self.analyst.dialog

    def _give(self, path):
        if path and isinstance(self.analyst.dialog, QFileDialog):
            self.analyst.choose_file(path)
            self._settle()

    def _click(self, text):
        buttons = self.analyst.dialog.findChildren(QAbstractButton) if self.analyst.dialog else []
        for found in [each for each in buttons if each.text() == text and self._is_allowed(each)]:
            self.trail.append(text)
            found.click()
            self._settle()

    def _fiddle(self, widget, moves):
        """Stops if that opens or closes a dialog, or opens the project anew."""
        before = self.analyst.workspace, self.analyst.dialog
        for _ in range(moves):
            if (self.analyst.workspace, self.analyst.dialog) != before:
                return
            self._touch(widget)
            self._settle()

    def _new_path(self, suffix):
        return self.folder / f"file-{self.random.getrandbits(32)}{suffix}"

    def _import_labelled_area(self):
        self._start("import_labelled_area")
        self._give(self._file("zones.gpkg"))

    def _sharper_image(self):
        self._start("reference_image")
        self._give(self._file(self.random.choice(("later_2025-06-01.tif", "dem.tif"))))
        if not self.analyst.window.commands["layers"].isChecked():
            self._start("layers")
        self._fiddle(self.analyst.workspace.display_bar.sharper, 3)

    def _objects(self):
        self._start("finish_step")
        if panel := getattr(self.analyst.workspace.step, "objects", None):
            panel.fields.target.setCurrentIndex(self.random.randrange(panel.fields.target.count() or 1))
            self._fiddle(panel, 2)
        self._start("export_objects")
        self._click("Save…")
        self._give(self._new_path(self.random.choice((".gpkg", ".shp", ".geojson"))))

    def _zones(self):
        if isinstance(dialog := self._start("export_zones"), ZonesDialog) and self._file("zones.gpkg"):
            dialog.zones.set_paths([self._file(self.random.choice(("zones.gpkg", "parcels.gpkg")))])
            for field in self.random.sample(list(dialog.groups.values()), min(len(dialog.groups), 2)):
                field.setText(self._name())
            self._settle()
            self._click("Save the table…")
            self._give(self._new_path(self.random.choice((".gpkg", ".csv", ".xlsx"))))
            self._click("Close")

    def _fine_detail(self):
        """The button is there only for fine pixels, and only with the weights."""
        self._start("label_step")
        if (button := getattr(self.analyst.workspace.step, "detail", None)) and button.isVisible():
            self.visited["fine detail"] += 1
            button.click()

    def _pack_and_merge(self):
        """The pack is merged back after more answers, as a colleague's copy would be."""
        self._start("pack")
        self._click(self.random.choice(("With the imagery", "Without it")))
        self._give(pack := self._new_path(".zip"))
        if pack.exists() and not self.analyst.dialog:
            for key in ("Alt+2", "Ctrl+Z", self.random.choice("12")):
                self._key(key)
            self._start("merge")
            self._give(pack)
            self._click("Merge")

    def _batch(self):
        """On this machine alone: the field for a cluster's address is never touched."""
        later = self._file("later_2025-06-01.tif")
        if later and isinstance(dialog := self._start("batch"), BatchDialog):
            (scenes := self._new_path("")).mkdir()
            shutil.copy(later, scenes)
            dialog.choices.scenes.set_paths([scenes])
            dialog.choices.folder.set_paths([self._new_path("")])
            self._click("Make the maps")
            while self.analyst.dialog:
                self.analyst.dialog.reject()
                self._settle()

    def _files_page(self):
        if page := self._tab("scene_step", "Files"):
            self._fiddle(page, 4)

    def _pixel_size(self):
        if isinstance(dialog := self._start("pixel_size"), PixelSizeDialog):
            dialog.metres.setCurrentIndex(self.random.randrange(3))
            self._click("Apply")
