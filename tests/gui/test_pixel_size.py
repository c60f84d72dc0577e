"""Choosing a coarser grid in the Scene step."""

from dataclasses import replace

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

import quadrat
from trained_models import pines_arrays, write_image


def test_labels_and_the_drawn_area_go_on_at_the_new_size(analyst, tmp_path):
    image = write_image(tmp_path / "image.tif", pines_arrays()[0][5::50, :80, :120])
    learner = quadrat.ActiveLearner(image, context="off")
    learner.teach([(10, 10), (30, 50), (41, 41), (40, 40), (50, 70)], ["corn", "soy", "corn", "soy", "soy"])
    learner.save(first := tmp_path / "first.quadrat")
    analyst.open(first)
    outline = ((0, 0), (100, 0), (100, 60), (0, 60))
    analyst.window.opening.change_choices(replace(analyst.session.scene.spec, area_outline=outline))
    analyst.settle()

    analyst.choose_menu("pixel_size")
    analyst.dialog.metres.setEditText("10")
    QTest.keyClick(analyst.dialog.metres.lineEdit(), Qt.Key.Key_Return)
    assert "at least" in analyst.dialog.problem.text()
    analyst.dialog.metres.setEditText("40")
    assert "25% of the work" in analyst.dialog.outcome.text()
    analyst.click_button("Apply")
    session = analyst.session
    assert (session.scene.grid.window[2:], session.scene.extent[2:]) == ((40, 60), (30, 50))
    assert np.transpose(np.divmod(session.labels().pixels, 60)).tolist() == [[5, 5], [15, 25], [25, 35]]
    assert session.classes == learner.classes and analyst.state.learner.live_map
    assert len(quadrat.open_project(first).labels[1]) == 5

    session.save_as(tmp_path / "second.quadrat")
    with quadrat.open_project(tmp_path / "second.quadrat") as project:
        assert project.model.predict(project.scene).shape == (40, 60)
