import csv
import re
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import numpy as np
import pytest
from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QAbstractItemView, QComboBox, QFileDialog, QTabBar, QTableView

from image_files import write_raster
from quadrat.examples import EXAMPLES, NORTH_CAROLINA
from quadrat.gui.actions import keys_text
from quadrat.learning.strategies.registry import STRATEGIES
from quadrat.messages import paragraph, tr
from quadrat.project.model_bands import ModelBands
from quadrat.render.language import CHINESE, ENGLISH, first_known_language, use_language
from quadrat.scene import indices
from quadrat.scene.opening import open_scene
from quadrat.scene.spec import SceneSpec
from quadrat.workflow.reporting.validation_file import means_cant_tell

# Names and symbols that Chinese texts also write in Latin letters.
KEPT = (
    "Quadrat Indian Pines North Carolina AVIRIS Landsat ENVI ROI GeoTIFF LIBSVM Ba AL BSDE GAL BT Kappa "
    "RBF gamma nm km English Enter Esc Shift GIS PDF HTML CSV weights "
    # The syntax of a mask's codes is the same in every language.
    "not bits"
)
PROPERTIES = (
    *("text", "title", "windowTitle", "toolTip", "accessibleName", "placeholderText", "description"),
    *("iconText", "suffix", "specialValueText"),
)


@pytest.fixture
def chinese(qapp):
    use_language(CHINESE)
    yield
    use_language(ENGLISH)


def words(*texts):
    return set(re.findall("[a-z]{2,}", re.sub("<[^>]*>|&[a-z]+;", " ", " ".join(texts)).lower()))


def texts_of(window):
    for item in (window, *window.findChildren(QObject)):
        if item.isWidgetType() or (isinstance(item, QAction) and item.associatedObjects()):
            yield from (text for name in PROPERTIES if isinstance(text := item.property(name), str))
        if isinstance(item, QTabBar):
            yield from map(item.tabText, range(item.count()))
        if isinstance(item, QComboBox | QAbstractItemView) and (model := item.model()):
            columns = range(model.columnCount() if isinstance(item, QTableView) else 1)
            for column in columns:
                yield str(model.headerData(column, Qt.Orientation.Horizontal) or "")
                yield from (str(model.index(row, column).data() or "") for row in range(model.rowCount()))


@pytest.mark.parametrize(
    ("tags", "language"),
    [
        (["zh-CN"], CHINESE),
        (["zh-Hans-SG", "en"], CHINESE),
        (["ug-CN", "zh"], CHINESE),
        (["en-US", "zh-CN"], ENGLISH),
        (["zh-TW", "zh-Hant", "en"], ENGLISH),
        (["de-DE"], ENGLISH),
        (["C"], ENGLISH),
    ],
)
def test_the_systems_first_known_language_is_used(tags, language):
    assert first_known_language(tags) == language


def test_workers_speak_the_language_too(chinese):
    with ThreadPoolExecutor(2) as pool:
        assert set(pool.map(lambda _: tr("Overall accuracy"), range(200))) == {"总体精度"}


def test_only_english_sentences_are_parted_by_spaces():
    assert paragraph("One.", "Two.") == "One. Two."
    assert paragraph("一。", "二。") == "一。二。"


def test_a_field_crew_may_write_cant_tell_as_the_window_does(chinese):
    assert means_cant_tell(tr("Can't tell"))


def test_a_model_made_in_chinese_notices_swapped_files_in_english(chinese, tmp_path):
    values = np.random.default_rng(0).random((2, 2, 8, 8), np.float32)
    paths = tuple(
        write_raster(tmp_path / f"{name}.tif", bands) for name, bands in zip("ab", values, strict=True)
    )
    scene = open_scene(SceneSpec(paths))
    bands = ModelBands.of(scene)
    scene.close()
    use_language(ENGLISH)
    with closing(bands.open_matching(SceneSpec(paths[::-1]))) as swapped:
        np.testing.assert_array_equal(swapped.read(swapped.grid.window).values, values.reshape(4, 8, 8))


def test_the_window_and_its_report_show_no_english(chinese, analyst, tmp_path):
    shown = set(texts_of(analyst.window))
    analyst.open_example("north_carolina")
    analyst.press("F3", "F3")
    for page in analyst.workspace.drawer.tabs:
        analyst.show_tab(page.title)
        shown.update(texts_of(analyst.window))
    for step in analyst.workspace.steps:
        analyst.choose_menu(f"{step}_step")
        shown.update(texts_of(analyst.window))
    for name in (
        "bands",
        "settings",
        "go_to",
        "shortcuts",
        "preferences",
        "find_class",
        "compare",
    ):
        analyst.choose_menu(name)
        shown.update(texts_of(analyst.dialog))
        analyst.dialog.reject()
        analyst.pump()
    analyst.choose_menu("design_sample")
    shown.update(texts_of(analyst.dialog))
    analyst.press("Return", "F3", "Ctrl+E")
    shown.update(map(analyst.dialog.labelText, QFileDialog.DialogLabel))
    analyst.choose_file(tmp_path)
    shown.update(texts_of(analyst.window))

    data = words(
        KEPT,
        *(str(path) for path in (tmp_path, *NORTH_CAROLINA.images, analyst.session.project.path)),
        *NORTH_CAROLINA.class_names,
        *STRATEGIES,
        *indices.COMMON,
        *(example.credit for example in EXAMPLES.values()),
        *(keys_text(entry.keys) for entry in analyst.window.commands.entries),
    )
    assert len(shown) > 300
    # A class's name may be shortened in its middle.
    shown = {re.sub("[A-Za-z]+…[A-Za-z]+", "", text) for text in shown}
    assert not (english := words(*shown) - data), sorted(english)

    report = (tmp_path / "report.html").read_text("utf-8")
    assert '<html lang="zh-CN">' in report and "生产者精度" in report
    body = re.sub("(Olofsson|Stehman)[^<）]*|mid-p", "", report.partition("<body>")[2])
    assert words(body, *re.findall('(?:alt|aria-label)="([^"]*)"', body)) - data <= {"map"}
    with (tmp_path / "matrix.csv").open(encoding="utf-8-sig") as file:
        assert next(csv.reader(file))[0] == "Map (rows) / Reference (columns)"
