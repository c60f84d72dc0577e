"""The one table of actions. Menus, tool bars, shortcuts and the shortcut sheet are all made from it."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial

import qtawesome
from PySide6.QtCore import QObject
from PySide6.QtGui import QAction, QActionGroup, QKeySequence, QPalette
from PySide6.QtWidgets import QApplication, QMainWindow, QMenu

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


def _one_of(group: str, name: str, text: Message, key: str = "", icon: str = "") -> Action:
    return Action(name, text, (key,) if key else (), icon, checkable=True, group=group)


SEPARATOR = None
MENUS: tuple[tuple[Message, tuple[Action | None, ...]], ...] = (
    (
        Message("&File"),
        (
            Action(
                "open",
                Message("Open an image, ROI file or project…"),
                ("Ctrl+O",),
                "folder-open-outline",
                short_text=Message("Open"),
            ),
            Action("open_folder", Message("Open a product folder…")),
            Action("another_image", Message("Continue on another image…")),
            Action("save_as", Message("Save the project as…"), ("Ctrl+S",)),
            Action("close", Message("Close the project"), ("Ctrl+W",)),
            SEPARATOR,
            Action("import_labels", Message("Import labels…"), ("Ctrl+I",)),
            Action("import_reference", Message("Import a reference set…"), ("Ctrl+Shift+I",)),
            SEPARATOR,
            Action(
                "export",
                Message("Export everything to a folder…"),
                ("Ctrl+E",),
                "export-variant",
                short_text=Message("Export"),
            ),
            Action("export_map", Message("Export the map…"), ("Ctrl+Shift+E",)),
            Action("export_labels", Message("Export the labels…")),
            Action("export_matrix", Message("Export the confusion matrix…")),
            Action("export_model", Message("Export the model…")),
            Action("export_libsvm", Message("Export the model for LIBSVM…")),
            Action("apply_model", Message("Map another image with this model…")),
            SEPARATOR,
            Action("quit", Message("Quit"), ("Ctrl+Q",)),
        ),
    ),
    (
        Message("&Label"),
        (
            Action("undo", Message("Undo"), ("Ctrl+Z", "Backspace"), "undo"),
            Action("redo", Message("Redo"), ("Ctrl+Shift+Z", "Ctrl+Y"), "redo"),
            SEPARATOR,
            Action("accept", Message("Accept the model's guess"), ("Return", "Enter")),
            Action("cant_tell", Message("Can't tell"), ("Space",), "help-circle-outline"),
            Action("new_class", Message("Answer with a new class…"), ("N",)),
            Action("find_class", Message("Find a class by name…"), ("/",)),
            Action(
                "erase",
                Message("Remove this pixel's label"),
                ("Delete",),
                "close",
                short_text=Message("Remove label"),
            ),
            Action("escape", Message("Back to the question"), ("Esc",), "keyboard-return"),
            Action("ask_afresh", Message("Ask new questions"), ("F5",), "refresh"),
            SEPARATOR,
            Action(
                "reveal",
                Message("Reveal the true answer"),
                ("F2",),
                "eye-outline",
                short_text=Message("Reveal"),
            ),
            Action(
                "truth_round",
                Message("Let the truth answer this round"),
                ("F3",),
                "fast-forward-outline",
                short_text=Message("Answer the round"),
            ),
            SEPARATOR,
            _one_of("tool", "pick", Message("Pick a pixel"), "V", "cursor-default-outline"),
            _one_of("tool", "polygon", Message("Polygon"), "C", "vector-polygon"),
            _one_of("tool", "brush", Message("Brush"), "B", "brush"),
            _one_of("tool", "wand", Message("Magic wand"), "M", "auto-fix"),
            _one_of("tool", "eraser", Message("Eraser"), "X", "eraser"),
        ),
    ),
    (
        Message("&Classes"),
        (
            Action("add_class", Message("Add a class…"), (), "plus"),
            Action("rename_class", Message("Rename…"), (), "pencil-outline"),
            Action("recolour_class", Message("Change the colour…"), (), "palette-outline"),
            Action("merge_class", Message("Merge into another class…"), (), "call-merge"),
            Action("leave_out_class", Message("Leave out of the map"), (), "eye-off-outline", checkable=True),
            Action("delete_class", Message("Delete the class"), (), "trash-can-outline"),
            SEPARATOR,
            Action("save_scheme", Message("Save the classes as a scheme…")),
            Action("load_scheme", Message("Add classes from a scheme…")),
        ),
    ),
    (
        Message("&Map"),
        (
            _one_of("step", "label_step", Message("Label"), "Ctrl+1", "target"),
            _one_of("step", "validate_step", Message("Validate"), "Ctrl+2", "check-decagram-outline"),
            SEPARATOR,
            Action("bands", Message("Bands, masks and area…"), ("Ctrl+B",), "tune-vertical"),
            _one_of("tool", "area", Message("Draw an area of interest")),
            Action("cleanup", Message("Clean up the map…"), (), "broom"),
            Action("settings", Message("Learning settings…"), ("Ctrl+,",), "cog-outline"),
            SEPARATOR,
            Action(
                "enlarge_sample", Message("Enlarge the validation sample…"), short_text=Message("Enlarge…")
            ),
            Action(
                "send_sample",
                Message("Send the sample to the field…"),
                short_text=Message("Send to the field…"),
            ),
            Action(
                "read_sample", Message("Read answers from the field…"), short_text=Message("Read answers…")
            ),
            Action("new_sample", Message("Draw a new validation sample…"), short_text=Message("New sample…")),
            SEPARATOR,
            Action("compare", Message("Compare strategies…")),
        ),
    ),
    (
        Message("&View"),
        (
            Action("zoom_in", Message("Zoom in"), ("+", "="), "magnify-plus-outline", repeats=True),
            Action("zoom_out", Message("Zoom out"), ("-",), "magnify-minus-outline", repeats=True),
            Action("fit", Message("Show the whole image"), ("Home",), "fit-to-screen-outline"),
            Action("actual_size", Message("Zoom to 1:1"), ("End",)),
            Action("go_to", Message("Go to a coordinate…"), ("Ctrl+G",), "crosshairs-gps"),
            SEPARATOR,
            Action(
                "peek",
                Message("Peek under the classes (hold the key)"),
                ("Z",),
                "eye-outline",
                checkable=True,
            ),
            Action("swipe", Message("Swipe"), ("Ctrl+\\",), "compare", checkable=True),
            Action("stretch_to_view", Message("Stretch to this view"), (), "contrast-box"),
            Action("reference_image", Message("Add a sharper image…")),
            Action(
                "enlarge_tabs",
                Message("Enlarge the lower panel"),
                ("F4",),
                "arrow-expand-vertical",
                checkable=True,
            ),
            SEPARATOR,
            Action("preferences", Message("Theme and language…")),
        ),
    ),
    (
        Message("&Help"),
        (
            Action("manual", Message("Manual"), ("F1",)),
            Action("shortcuts", Message("Keyboard shortcuts"), ("Ctrl+/", "?")),
            Action("about", Message("About Quadrat")),
        ),
    ),
)
ENTRIES = {entry.name: entry for _, entries in MENUS for entry in entries if entry}


def keys_text(keys: Iterable[str]) -> str:
    names = (QKeySequence(key).toString(QKeySequence.SequenceFormat.NativeText) for key in keys)
    return ", ".join(dict.fromkeys(names))


class Actions(QObject):
    """An action is enabled while it has a handler and that handler's condition holds."""

    def __init__(self, window: QMainWindow) -> None:
        super().__init__(window)
        self._actions: dict[str, QAction] = {}
        self._handlers: dict[str, tuple[Handler, Handler]] = {}
        groups: dict[str, QActionGroup] = {}
        for title, entries in MENUS:
            menu = QMenu(str(title), window)
            window.menuBar().addMenu(menu)
            for entry in entries:
                if entry is SEPARATOR:
                    menu.addSeparator()
                    continue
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
        for name, action in self._actions.items():
            action.setEnabled(name in self._handlers and bool(self._handlers[name][1]()))

    def recolour_icons(self) -> None:
        palette = QApplication.palette()
        colours = {
            "color": palette.color(QPalette.ColorRole.ButtonText),
            "color_disabled": palette.color(QPalette.ColorGroup.Disabled, QPalette.ColorRole.ButtonText),
        }
        for entry in ENTRIES.values():
            if entry.icon:
                self[entry.name].setIcon(qtawesome.icon(f"mdi6.{entry.icon}", **colours))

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
