"""Regenerates the pictures of the README and the tutorial by working the real window.

python tests/screenshots.py
"""

import os
import tempfile
from pathlib import Path

from PySide6.QtWidgets import QApplication

from analyst import Analyst
from quadrat.gui.application import prepare
from quadrat.gui.preferences import remember
from quadrat.process import take_over_process

PICTURES = Path(__file__).parents[1] / "docs" / "images"


def take_pictures():
    remember("theme", "light")
    remember("language", "en")
    prepare(_application := QApplication([]))
    analyst = Analyst((1366, 768))

    def picture(name):
        analyst.settle()
        (analyst.dialog or analyst.window).grab().save(str(PICTURES / f"{name}.png"))

    analyst.open_example("indian_pines")
    analyst.press("F2")
    picture("first-question")
    analyst.press(*["F3"] * 16)
    picture("window")
    analyst.show_tab("Progress")
    picture("progress")

    analyst.press("Ctrl+W")
    analyst.open_example("north_carolina")
    analyst.click_button("Leave it out")
    analyst.press(*["F3"] * 12)
    analyst.show_tab("Gallery")
    picture("gallery")
    analyst.click_button("Finish")
    analyst.workspace.step.majority.setCurrentIndex(1)
    picture("finish")
    analyst.click_button("Validate")
    analyst.click_button("Design the sample…")
    picture("design")
    analyst.press("Return", "F3")
    picture("estimates")
    analyst.leave()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        take_over_process()
        os.environ["QUADRAT_HOME"] = home
        os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
        take_pictures()
