"""Regenerates the manual's pictures by following its recipes in the real window, with a truth answering.

    python tests/screenshots.py [RECIPE...]

The pictures show only data that may be shipped. `change` needs Chiapas, from QUADRAT_TEST_DATA.
"""

import os
import sys
import tempfile
from pathlib import Path

import rasterio
from PIL import Image, ImageQt
from PySide6.QtWidgets import QApplication

from analyst import Analyst
from quadrat.examples import INDIAN_PINES, MANUAL, NORTH_CAROLINA
from quadrat.gui.application import prepare
from quadrat.gui.preferences import remember
from quadrat.gui.state import question
from quadrat.io.weights import WEIGHTS
from quadrat.process import take_over_process
from screenshot_scenes import draw_village, write_fields, write_tiles


def picture(analyst, name):
    """Saves the dialog, or else the window. A palette makes the file a third of the size."""
    analyst.settle()
    image = ImageQt.fromqpixmap((analyst.dialog or analyst.window).grab()).convert("RGB")
    colours = image.quantize(256, Image.Quantize.MAXCOVERAGE, kmeans=20, dither=Image.Dither.NONE)
    colours.save(MANUAL / "images" / f"{name}.png", optimize=True)


def answer(analyst, count, name_at):
    """Answers so many questions. `name_at` gives a flat pixel's class, or None for "can't tell"."""
    for _ in range(count):
        analyst.answer(name_at(analyst.state.question.focus))


def answer_one_class(analyst, count, is_target):
    for _ in range(count):
        analyst.press("1" if is_target.flat[analyst.state.question.focus] else "2")


def add_class(analyst, name):
    analyst.click_button("Add")
    analyst.type(name)


def read_truth(example):
    with rasterio.open(example.truth) as file:
        return file.read(1)


def hyperspectral(analyst, _folder):
    analyst.open_example("indian_pines")
    analyst.click_button("Import…")
    analyst.choose_file(INDIAN_PINES.folder / "train_rois.txt")
    picture(analyst, "import")
    analyst.click_button("Import")
    analyst.press(*["F3"] * 5)
    picture(analyst, "window")
    analyst.choose_menu("import_reference")
    analyst.choose_file(INDIAN_PINES.folder / "test_rois.txt")
    analyst.click_button("Import")
    analyst.show_tab("Accuracy")
    picture(analyst, "accuracy")


def buildings(analyst, folder):
    roofs = draw_village(folder / "village.tif")
    analyst.drop(folder / "village.tif")
    add_class(analyst, "Building")
    answer_one_class(analyst, 50, roofs)
    analyst.show_tab("Gallery")
    picture(analyst, "gallery")
    analyst.click_button("Finish")
    fields = analyst.workspace.step.objects.fields
    for box, text in ((fields.target, "Building"), (fields.outline, "Squared")):
        box.setCurrentText(text)
        box.activated.emit(box.currentIndex())
    analyst.click_button("Outlines")
    picture(analyst, "objects")


def parcels(analyst, folder):
    def choose(declared):
        analyst.click_button("Scene")
        analyst.choose_menu("parcels")
        analyst.dialog.file.set_paths([fields])
        analyst.settle()
        analyst.dialog.declared.setCurrentIndex(declared)
        analyst.click_button("Apply")
        analyst.click_button("Label")

    fields, truth = write_fields(folder / "fields.gpkg"), read_truth(INDIAN_PINES)
    crops = [None, *(name.partition("-")[0] for name in INDIAN_PINES.class_names)]
    analyst.drop(*INDIAN_PINES.images)
    choose(declared=0)
    answer(analyst, 14, lambda pixel: crops[truth.flat[pixel]])
    picture(analyst, "parcel")
    analyst.press(*["Ctrl+Z"] * 14)
    choose(declared=1)
    analyst.show_tab("Parcels")
    picture(analyst, "declarations")


def change(analyst, _folder):
    analyst.drop(*sorted(Path(os.environ["QUADRAT_TEST_DATA"], "data/chiapas_landsat7").glob("*_stack.gtif")))
    add_class(analyst, "Forest loss")
    picture(analyst, "change")


def flood(analyst, _folder):
    water = read_truth(NORTH_CAROLINA) == NORTH_CAROLINA.class_names.index("water") + 1
    analyst.drop(*NORTH_CAROLINA.images[:5])
    add_class(analyst, "Water")
    answer_one_class(analyst, 50, water)
    analyst.click_button("Validate")
    analyst.click_button("Design the sample…")
    picture(analyst, "design")
    analyst.click_button("Draw the sample")
    answer_one_class(analyst, len(analyst.session.sample.pixels), water)
    picture(analyst, "estimates")


def tiles(analyst, folder):
    def name_at(pixel):
        place = analyst.session.scene.grid.place_of(pixel)
        return names[truths[place.image][place.row, place.column]]

    truths, names = write_tiles(folder / "tiles"), (None, *NORTH_CAROLINA.class_names)
    analyst.choose_menu("open_collection")
    analyst.click_button("Choose the files…")
    analyst.choose_file(*(folder / "tiles" / f"tile{number}.tif" for number in (1, 3, 4)))
    answer(analyst, 60, name_at)
    analyst.show_tab("Images")
    picture(analyst, "collection")
    analyst.choose_menu("batch")
    analyst.dialog.resize(1240, 700)
    analyst.dialog.choices.scenes.set_paths([folder / "tiles"])
    analyst.dialog.choices.folder.set_paths([folder / "maps"])
    analyst.click_button("Make the maps")
    analyst.click_button("Spot check…")
    analyst.click_button("Start")
    known = [entry.name for entry in analyst.session.classes]
    for each in analyst.dialog.questions:
        name = names[truths[each.job.name].flat[each.blank.pixel]]
        analyst.press(analyst.key_of(name) if name in known else "N")
    picture(analyst, "batch")


RECIPES = {recipe.__name__: recipe for recipe in (hyperspectral, buildings, parcels, change, flood, tiles)}

if __name__ == "__main__":
    take_over_process()
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    os.environ["QUADRAT_WEIGHTS"] = str(WEIGHTS.folder)
    question.READING_SECONDS = 0
    application = QApplication([])
    for recipe in sys.argv[1:] or RECIPES:
        with tempfile.TemporaryDirectory() as home:
            os.environ["QUADRAT_HOME"] = home
            remember("theme", "light")
            remember("language", "en")
            remember("guided", "yes")
            prepare(application)
            analyst = Analyst((1366, 740))
            RECIPES[recipe](analyst, Path(home))
            analyst.leave()
