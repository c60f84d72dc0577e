"""Actions as records, and the menus and shortcuts that are made from them."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from enum import Enum
from functools import partial

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu

from quadrat.gui.theme import icon
from quadrat.gui.widgets import tooltip
from quadrat.messages import Message

CLASS_KEYS = "1234567890QWERTYUIOPASDFGHJKL"
"""The keyboard's top three rows answer with the classes in order. The bottom row holds the tools."""
Handler = Callable[[], object]


@dataclass(frozen=True)
class Action:
    name: str
    text: Message
    keys: tuple[str, ...] = ()
    icon: str = ""
    checkable: bool = False
    group: str = ""
    """Of the actions in a group, one is checked."""
    short_text: Message | None = None
    repeats: bool = False


def tool(
    name: str, text: Message, key: str = "", icon: str = "", short_text: Message | None = None
) -> Action:
    return Action(
        name, text, (key,) if key else (), icon, checkable=True, group="tool", short_text=short_text
    )


class Menu(Enum):
    FILE = Message("&File")
    LABEL = Message("&Label")
    CLASSES = Message("&Classes")
    MAP = Message("&Map")
    VIEW = Message("&View")
    HELP = Message("&Help")


class Section:
    """The actions between two separators. A menu's sections are in the order of their `place`."""

    def __init__(self, menu: Menu, place: int, *actions: Action) -> None:
        self.menu, self.place, self.actions = menu, place, actions


def keys_text(keys: Iterable[str]) -> str:
    names = (QKeySequence(key).toString(QKeySequence.SequenceFormat.NativeText) for key in keys)
    return ", ".join(dict.fromkeys(names))


class Actions(QObject):
    """An action is enabled while it has a handler and that handler's condition holds."""

    def __init__(self, window: QMainWindow, sections: Sequence[Section]) -> None:
        super().__init__(window)
        self.entries: list[Action] = []
        self._actions: dict[str, QAction] = {}
        self._handlers: dict[str, tuple[Handler, Handler]] = {}
        groups: dict[str, QActionGroup] = {}
        for title in Menu:
            menu = QMenu(str(title.value), window)
            window.menuBar().addMenu(menu)
            for section in sorted(
                (each for each in sections if each.menu is title), key=lambda each: each.place
            ):
                menu.addSeparator()
                for entry in section.actions:
                    self.entries.append(entry)
                    menu.addAction(action := self._make(entry))
                    if entry.group:
                        groups.setdefault(entry.group, QActionGroup(self)).addAction(action)
        self.recolour_icons()

    def __getitem__(self, name: str) -> QAction:
        return self._actions[name]

    def bind(self, when: Handler = lambda: True, /, **handlers: Handler) -> None:
        self._handlers.update({name: (handler, when) for name, handler in handlers.items()})

    def unbind_all(self) -> None:
        self._handlers.clear()

    def refresh(self) -> None:
        """A condition that several actions share is tested once."""
        holds = {when: bool(when()) for when in {when for _, when in self._handlers.values()}}
        for name, action in self._actions.items():
            action.setEnabled(name in self._handlers and holds[self._handlers[name][1]])

    def recolour_icons(self) -> None:
        for entry in self.entries:
            if entry.icon:
                self[entry.name].setIcon(icon(entry.icon))

    def _make(self, entry: Action) -> QAction:
        action = self._actions[entry.name] = QAction(str(entry.text), self)
        action.setIconText(str(entry.short_text or entry.text))
        action.setShortcuts([QKeySequence(key) for key in entry.keys])
        action.setCheckable(entry.checkable)
        action.setIconVisibleInMenu(not entry.checkable)
        # A key held a moment too long must not answer the next question as well.
        action.setAutoRepeat(entry.repeats)
        action.setToolTip(
            tooltip(f"{entry.text} ({keys_text(entry.keys[:1])})" if entry.keys else entry.text)
        )
        action.triggered.connect(partial(self._run, entry.name))
        return action

    def _run(self, name: str, _checked: bool = False) -> None:
        try:
            self._handlers[name][0]()
        finally:
            self.refresh()
