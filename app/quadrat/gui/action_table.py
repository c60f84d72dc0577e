"""The one table of actions, gathered from the steps. It loads before any raster or learning library."""

from quadrat.gui.actions import Action, Menu, Section
from quadrat.gui.map import map_actions
from quadrat.gui.steps import export_actions, finish_actions, label_actions, scene_actions, validate_actions
from quadrat.messages import Message


def _step(name: str, text: Message, icon: str, *keys: str) -> Action:
    return Action(f"{name}_step", text, keys, icon, checkable=True, group="step")


_WINDOW = (
    Section(
        Menu.FILE,
        20,
        Action("save_as", Message("Save the project as…"), ("Ctrl+S",)),
        Action("close", Message("Close the project"), ("Ctrl+W",)),
    ),
    Section(Menu.FILE, 90, Action("quit", Message("Quit"), ("Ctrl+Q",))),
    Section(
        Menu.LABEL,
        10,
        Action("undo", Message("Undo"), ("Ctrl+Z", "Backspace"), "undo"),
        Action("redo", Message("Redo"), ("Ctrl+Shift+Z", "Ctrl+Y"), "redo"),
    ),
    Section(
        Menu.MAP,
        10,
        _step("scene", Message("Scene"), "image-outline", "Alt+1"),
        _step("label", Message("Label"), "target", "Alt+2", "Ctrl+1"),
        _step("finish", Message("Finish"), "broom", "Alt+3"),
        _step("validate", Message("Validate"), "check-decagram-outline", "Alt+4", "Ctrl+2"),
        _step("export", Message("Export"), "export-variant", "Alt+5"),
    ),
    Section(
        Menu.VIEW,
        80,
        Action("layers", Message("Layers"), ("F7",), "layers-outline", checkable=True),
        Action(
            "enlarge_tabs", Message("Enlarge the tab"), ("F4",), "arrow-expand-horizontal", checkable=True
        ),
        Action("close_tab", Message("Close the tab"), ("Shift+Esc",), "close"),
        Action("next_tab", Message("Open the next tab"), ("F6",)),
    ),
    Section(Menu.VIEW, 90, Action("preferences", Message("Theme and language…"))),
    Section(
        Menu.HELP,
        10,
        Action("manual", Message("Manual"), ("F1",)),
        Action("shortcuts", Message("Keyboard shortcuts"), ("Ctrl+/", "?")),
    ),
    Section(Menu.HELP, 90, Action("about", Message("About Quadrat"))),
)

SECTIONS = (
    *_WINDOW,
    *map_actions.SECTIONS,
    *scene_actions.SECTIONS,
    *label_actions.SECTIONS,
    *finish_actions.SECTIONS,
    *validate_actions.SECTIONS,
    *export_actions.SECTIONS,
)
