"""The round's questions as a sheet of close-ups, to answer many at once.

A sheet is laid out once, when its round is first shown. Its cards then keep their places and their guesses,
whatever the model learns meanwhile, so what is confirmed is always what the analyst has read.
"""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QHideEvent, QKeySequence, QShortcut, QShowEvent
from PySide6.QtWidgets import QMenu

from quadrat.gui.actions import CLASS_KEYS, Actions
from quadrat.gui.map.map_panel import MapPanel
from quadrat.gui.panels.answering import Answering
from quadrat.gui.panels.cards import CardView
from quadrat.gui.panels.lazy_panel import LazyPanel
from quadrat.gui.state.project_state import ProjectState
from quadrat.gui.state.step import WorkStep
from quadrat.gui.widgets import GAP, CommandButton, caption, choice, column, note, row, swatch, yielding
from quadrat.legend import NO_CLASS
from quadrat.messages import tr
from quadrat.progress import Progress
from quadrat.workflow.maps.tiled_map import TiledMap

Sheet = dict[int, int]
"""The pixels in the order of their cards, each with the code that was guessed for it, or `NO_CLASS`."""
_ROUND_SIZES = (10, 20, 40)


class Gallery(LazyPanel):
    def __init__(
        self, state: ProjectState, actions: Actions, map_panel: MapPanel, answering: Answering
    ) -> None:
        super().__init__(state)
        self._actions, self._map_panel, self._answering = actions, map_panel, answering
        self._sheets: dict[int, Sheet] = {}
        """By the number of their round, so that undoing into an earlier round brings its sheet back."""
        self.cards = CardView(state, map_panel.layers)
        self._hint = note()
        self._hint.setFixedHeight(2 * self.fontMetrics().lineSpacing())
        self._hint.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.confirm = yielding(CommandButton(actions["confirm_guesses"]))
        self.round_size = choice(tr("Questions in a round"), ())
        foot = row(self.confirm, self.round_size)
        foot.setStretch(0, 1)
        self.setLayout(column(self._hint, self.cards, foot, spacing=GAP))
        actions.bind(
            lambda: any(state.question.sheet.get(pixel) for pixel in state.question.waiting),
            confirm_guesses=lambda: answering.confirm(self.cards.open_in_view),
        )
        QShortcut(QKeySequence.StandardKey.SelectAll, self).activated.connect(self.cards.selectAll)
        self.round_size.activated.connect(self._resize_rounds)
        self.cards.selected.connect(self._select)
        self.cards.customContextMenuRequested.connect(self._show_menu)
        map_panel.tool_changed.connect(self._follow_tool)
        state.classes_changed.connect(self._forget_removed_classes)
        for signal in (state.changed, state.learner.map_changed):
            signal.connect(self.invalidate)

    def refresh(self) -> None:
        state = self.state
        waiting = state.question.waiting if state.step.current is WorkStep.LABEL else []
        self._show_round_size()
        self.queue.cancel()
        if not waiting:
            self._show({})
            return
        number, batch = state.rounds.place_of(waiting[0])
        if waiting[0] in self._sheets.get(number, ()):
            self._show(self._sheets[number])
            return
        answered = state.session.labels().holds(batch)
        pixels = [pixel for pixel in waiting if pixel in batch]
        pixels += [pixel for pixel, done in zip(batch, answered, strict=True) if done]
        work = partial(_sheet_of, pixels, state.learner.live_map)
        self.queue.replace("", work, partial(self._take_sheet, number))
        self._show({})

    def showEvent(self, event: QShowEvent) -> None:
        self.invalidate()
        self.cards.setFocus()

    def hideEvent(self, event: QHideEvent) -> None:
        if not event.spontaneous():
            self.queue.cancel()
            self.state.offer_sheet({})
            # The focus would pass to some button, which Space and Enter would then press.
            self._map_panel.view.setFocus()

    def _take_sheet(self, number: int, sheet: Sheet) -> None:
        self._sheets[number] = sheet
        self.refresh()

    def _show(self, sheet: Sheet) -> None:
        """Between two rounds the sheet is empty. The last one's cards stay on show, and take no answers."""
        if sheet:
            self._hint.setText(
                tr("Select the wrong guesses and give them their class, by key or right click. Then confirm.")
                if any(sheet.values())
                else tr("Select close-ups and give them their class, by key or right click.")
            )
        elif not self.cards.pixels:
            self._hint.setText(tr("Each round's questions appear here, grouped by the model's guess."))
        self.state.offer_sheet(sheet)
        self.cards.follow_question()

    def _forget_removed_classes(self) -> None:
        """A new class may get the code of a removed one, and must not get its guesses too."""
        codes = {NO_CLASS, *(entry.code for entry in self.state.session.classes)}
        for number, sheet in self._sheets.items():
            if not codes.issuperset(sheet.values()):
                self._sheets[number] = {
                    pixel: code if code in codes else NO_CLASS for pixel, code in sheet.items()
                }

    def _show_round_size(self) -> None:
        batch = self.state.session.settings.loop.batch
        if batch != self.round_size.currentData():
            self.round_size.clear()
            for size in sorted({batch, *_ROUND_SIZES}):
                self.round_size.addItem(tr("{count} a round", count=size), size)
            self.round_size.setCurrentIndex(self.round_size.findData(batch))

    def _resize_rounds(self) -> None:
        settings = self.state.session.settings
        self.state.set_settings(
            replace(settings, loop=replace(settings.loop, batch=self.round_size.currentData()))
        )

    def _select(self, pixels: list[int]) -> None:
        if self._map_panel.is_painting:
            self._map_panel.use_tool("pick")
        self.state.select(pixels)

    def _follow_tool(self) -> None:
        if self._map_panel.is_painting and self.state.question.selected:
            self.state.select([])
        elif not self._map_panel.is_painting and self.isVisible():
            self.cards.setFocus()

    def _show_menu(self, point: QPoint) -> None:
        if not self.state.question.selected:
            return
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        for position, entry in enumerate(self.state.class_choices):
            text = f"{caption(entry.name)}\t{CLASS_KEYS[position : position + 1]}"
            menu.addAction(swatch(entry.colour), text, partial(self._answering.choose, entry.code))
        menu.addSeparator()
        menu.addActions([self._actions[name] for name in ("accept", "cant_tell", "new_class")])
        menu.popup(self.cards.viewport().mapToGlobal(point))


def _sheet_of(pixels: list[int], live_map: TiledMap | None, progress: Progress) -> Sheet:
    """Pixels of one guess lie together. The first stays first, since it is the open question."""
    guesses = {}
    for pixel in pixels:
        progress(0)
        guesses[pixel] = live_map.at(pixel)[0] if live_map else NO_CLASS
    groups = list(dict.fromkeys(guesses.values()))
    return dict(sorted(guesses.items(), key=lambda card: groups.index(card[1])))
