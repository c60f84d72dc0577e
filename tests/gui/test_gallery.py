"""The Gallery, and what else keeps an answer true to what the analyst saw."""

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QContextMenuEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from analyst import LEFT
from quadrat.gui.map.layers import ViewLayer
from quadrat.gui.state import question
from quadrat.project.history import StepSource

CTRL, SHIFT = Qt.KeyboardModifier.ControlModifier, Qt.KeyboardModifier.ShiftModifier


@pytest.fixture
def reading_time(monkeypatch):
    def set_to(seconds):
        monkeypatch.setattr(question, "READING_SECONDS", seconds)

    set_to(0)
    return set_to


@pytest.fixture
def gallery(on_pines, reading_time):
    return on_pines.show_tab("Gallery")


def click_card(analyst, gallery, position, modifier=Qt.KeyboardModifier.NoModifier):
    cards = gallery.cards
    QTest.mouseClick(cards.viewport(), LEFT, modifier, cards.place_of(cards.pixels[position]).center())
    analyst.settle()


def codes(analyst, pixels):
    return analyst.session.labels().codes_at(pixels).tolist()


def test_nothing_moves_and_confirming_writes_the_printed_guesses(on_pines, gallery):
    analyst, sheet = on_pines, dict(on_pines.state.question.sheet)
    pixels, places = list(sheet), [gallery.cards.place_of(pixel) for pixel in sheet]
    # These labels make the model change its mind about every card.
    analyst.session.label(np.setdiff1d(np.arange(0, 145**2, 67), pixels), 9, StepSource.CLICK)
    click_card(analyst, gallery, 1)
    click_card(analyst, gallery, 4, CTRL)
    analyst.press("7")
    assert analyst.state.learner.live_map.codes_at(np.array(pixels)).tolist() != list(sheet.values())
    assert analyst.state.question.sheet == sheet
    assert [gallery.cards.place_of(pixel) for pixel in sheet] == places

    analyst.press("Return")
    click_card(analyst, gallery, 1)
    click_card(analyst, gallery, 3, SHIFT)
    analyst.press("Return")
    expected = list((sheet | {pixels[1]: 7, pixels[4]: 7}).values())
    assert codes(analyst, pixels) == expected[:5] + [-1] * 5
    analyst.click(gallery.confirm)
    assert codes(analyst, pixels) == expected
    assert not set(gallery.cards.pixels) & set(pixels)
    analyst.press("Ctrl+Z")
    assert list(analyst.state.question.sheet.items()) == list(sheet.items())


def test_any_selection_takes_any_class_by_mouse_or_key(on_pines, gallery):
    analyst, cards, pixels = on_pines, gallery.cards, gallery.cards.pixels
    analyst.press("Right", "Shift+Right")
    analyst.click_class("Oats")
    click_card(analyst, gallery, 2)
    spot = cards.place_of(pixels[2]).center()
    QApplication.sendEvent(cards.viewport(), QContextMenuEvent(QContextMenuEvent.Reason.Mouse, spot, spot))
    menu = QApplication.activePopupWidget()
    QTest.mouseClick(menu, LEFT, pos=menu.actionGeometry(menu.actions()[3]).center())
    click_card(analyst, gallery, 5)
    click_card(analyst, gallery, 6, CTRL)
    analyst.press("Space")
    click_card(analyst, gallery, 9)
    analyst.press("Esc", "3")
    analyst.press("Ctrl+A", "N")
    analyst.type("Road")
    road = analyst.session.classes[-1].code
    assert codes(analyst, pixels) == [3, 9, 4, road, road, 0, 0, road, road, road]


def test_what_was_not_seen_is_not_answered(on_pines, gallery, reading_time):
    analyst = on_pines
    for _ in range(2):
        QTest.keyClick(gallery.round_size, Qt.Key.Key_Down)
    analyst.settle()
    pixels, in_view = gallery.cards.pixels, gallery.cards.open_in_view
    assert len(pixels) == 40 > len(in_view) > 0
    reading_time(60)
    analyst.press("Shift+Return")
    assert analyst.state.question.waiting == pixels
    reading_time(0)
    analyst.press("Shift+Return")
    assert analyst.state.question.waiting == pixels[len(in_view) :]
    assert gallery.cards.open_in_view[0] == pixels[len(in_view)]
    analyst.press("Ctrl+A", "1")
    assert pixels[-1] in analyst.state.question.waiting


def test_a_hidden_gallery_holds_no_selection_and_a_new_class_inherits_no_guess(on_pines, gallery):
    analyst, (first, guess) = on_pines, next(iter(on_pines.state.question.sheet.items()))
    analyst.press("Ctrl+A", "Shift+Esc", "Shift+Return", "Space")
    assert analyst.state.rounds.asked == 31 and codes(analyst, [first]) == [0]
    analyst.press("Ctrl+Z")
    analyst.session.remove_class(guess)
    analyst.state.edited()
    analyst.session.add_class("Road")
    analyst.state.edited()
    analyst.show_tab("Gallery")
    analyst.press("Shift+Return")
    assert first in analyst.state.question.waiting


def test_the_guess_follows_the_map_but_enter_never_takes_one_unread(on_pines, reading_time):
    analyst, pixel = on_pines, on_pines.state.question.focus
    code = 9 if analyst.workspace.answering.marked != 9 else 8
    analyst.session.label(pixel + np.array([-146, -145, -1, 1, 145, 146]), code, StepSource.CLICK)
    analyst.state.edited()
    analyst.settle()
    assert analyst.state.question.focus == pixel and analyst.workspace.answering.marked == code
    reading_time(60)
    analyst.press("Return")
    assert codes(analyst, [pixel]) == [-1]
    reading_time(0)
    analyst.press("Return")
    assert codes(analyst, [pixel]) == [code]


def test_drawing_renews_the_round(on_pines):
    analyst, before = on_pines, on_pines.state.rounds.place_of(on_pines.state.question.focus)[0]
    analyst.press("B", "R")
    analyst.drag(analyst.point_of(120, 100), analyst.point_of(120, 119))
    assert analyst.state.rounds.place_of(analyst.state.question.focus)[0] == before + 1
    assert len(analyst.state.question.waiting) == 10


def test_the_close_up_of_a_dark_pixel_is_lifted_and_no_other(on_pines):
    analyst, close_up = on_pines, on_pines.workspace.question.close_up
    shown = analyst.state.picture.on(None).rgba(analyst.session.scene.grid.window)[..., :3].mean(axis=2)
    areas = shown.reshape(29, 5, 29, 5).mean(axis=(1, 3))

    def lightness(area, lifted):
        analyst.workspace.layer_list.boxes[ViewLayer.SHADOWS].setChecked(lifted)
        row, column = divmod(int(area), 29)
        analyst.state.pick((5 * row + 2) * 145 + 5 * column + 2)
        analyst.settle()
        pictures = close_up.detail, close_up.setting
        return [each.grab().toImage().pixelColor(each.rect().center()).lightness() for each in pictures]

    (detail, setting), plain = lightness(areas.argmin(), True), lightness(areas.argmin(), False)
    assert detail > plain[0] + 30 and setting == plain[1]
    assert lightness(areas.argmax(), True) == lightness(areas.argmax(), False)
