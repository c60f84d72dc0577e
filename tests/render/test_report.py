import html
import re
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import numpy as np
import pytest

from class_maps import all_codes, displaced, saved_map
from quadrat import __version__
from quadrat.accuracy.confusion import ConfusionMatrix
from quadrat.accuracy.design import Design
from quadrat.accuracy.kinds import AccuracyKind
from quadrat.examples import INDIAN_PINES
from quadrat.features.cleanup import Cleanup
from quadrat.io.class_map import ClassMap
from quadrat.progress import Cancelled
from quadrat.render.report_writer import write_report
from quadrat.scene.opening import open_scene
from quadrat.scene.spec import SceneSpec
from quadrat.workflow.reporting.assessment import Accuracy
from quadrat.workflow.reporting.report import Finishing, Learning, ReportContent
from quadrat.workflow.reporting.validation import draw_sample, estimate

pytestmark = pytest.mark.usefixtures("qapp")
NAMES = ("<script>alert(1)</script>", "落叶阔叶林", "{{ 7 * 7 }} {name}", *INDIAN_PINES.class_names[3:])


@pytest.fixture(scope="module")
def content(tmp_path_factory):
    truth = all_codes(ClassMap(INDIAN_PINES.truth))
    codes = displaced(truth, 3, 3)
    class_map = saved_map(tmp_path_factory.mktemp("report") / "map.tif", codes, NAMES)
    sample = draw_sample(class_map, Design(500, seed=77))
    accuracies = [
        Accuracy(AccuracyKind.CROSS_VALIDATION, ConfusionMatrix.of(codes[::9], truth[::9])),
        Accuracy(AccuracyKind.REFERENCE, ConfusionMatrix.of(codes, truth)),
        estimate(sample, {pixel: int(truth.flat[pixel]) for pixel in sample.pixels}, map_changed=True),
    ]
    with closing(open_scene(SceneSpec(INDIAN_PINES.images))) as scene:
        means = {code: scene.read_pixels(np.flatnonzero(truth == code)[:9]).values.mean(0) for code in (1, 2)}
        curves = {AccuracyKind.REFERENCE: [(20, 0.5), (30, np.nan), (40, 0.7)]}
        learning = Learning("Ba-AL", "SVM", "C = 100", 10, 42, {1: 5, 2: 35}, 44, 4, 5, means, curves)
        yield ReportContent(
            "Tippecanoe <i>",
            class_map.path,
            accuracies,
            scene=scene,
            learning=learning,
            finishing=Finishing(cleanup=Cleanup(3)),
        )


def test_the_html_stands_alone_and_keeps_names_as_text(content, tmp_path):
    write_report(content, tmp_path / "report.html")
    page = (tmp_path / "report.html").read_text("utf-8")
    assert not re.search(r"<script|<i>|<link|href=|url\(|https?:", page)
    assert re.findall(r'src="([^,]*)', page) == ["data:image/png;base64"] * 3
    text = html.unescape(page)
    assert all(name in text for name in NAMES)
    places = [text.index(f"{kind.title}</h2>") for kind in list(AccuracyKind)[:2]]
    assert places == sorted(places)
    methods = text[text.index("Methods</h2>") :]
    facts = (
        "image.tif",
        "200 bands",
        "Ba-AL",
        "C = 100.",
        "seed 42",
        "seed 77",
        "40 labelled",
        "chose 44 pixels to label. Pixels that could not be identified (4) were left out.",
        "3 × 3",
        "Cross-validation on",
        __version__,
    )
    assert all(fact in methods for fact in (*facts, "The map changed after the sample was seen"))
    assert methods.count("could not be identified") == 1


@pytest.mark.skipif(not shutil.which("pdftotext"), reason="needs Poppler")
def test_a_worker_thread_writes_a_pdf_with_real_text(content, tmp_path):
    with ThreadPoolExecutor() as worker:
        worker.submit(write_report, content, tmp_path / "report.pdf").result()
    text = subprocess.check_output(
        ["pdftotext", "-enc", "UTF-8", tmp_path / "report.pdf", "-"], encoding="utf-8"
    )
    text = " ".join(text.split())
    for words in (
        "Tippecanoe <i>",
        NAMES[0],
        "Stone-Steel-Towers",
        "20 pixels",
        "Learning curve",
        "Page 1 of",
        "Classification",
        "93.5%",
        "random seed 77",
        "Remote Sensing of Environment 148",
    ):
        assert words in text


@pytest.mark.parametrize("count", [0, 1, 60])
def test_any_number_of_classes(tmp_path, count):
    codes = np.arange(600).reshape(200, 3) % (count + 1)
    class_map = saved_map(tmp_path / "map.tif", codes, [f"class {code}" for code in range(count or 1)])
    accuracy = Accuracy(AccuracyKind.REFERENCE, ConfusionMatrix.of(codes, codes))
    write_report(ReportContent("Strip", class_map.path, [accuracy]), tmp_path / "a.html", tmp_path / "a.pdf")
    page = (tmp_path / "a.html").read_text("utf-8")
    assert ("has not been assessed" in page) == (count == 0)
    assert not re.search(r"\bnan\b", re.sub(r'src="[^"]*"', "", page))


def test_a_cancelled_report_leaves_no_file(content, tmp_path):
    def cancel_late(done):
        if done > 0.7:
            raise Cancelled

    with pytest.raises(Cancelled):
        write_report(content, tmp_path / "a.html", tmp_path / "a.pdf", progress=cancel_late)
    assert not list(tmp_path.iterdir())
