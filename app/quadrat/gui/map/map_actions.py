"""The actions that work on the map in every step."""

from quadrat.gui.actions import Action, Menu, Section, tool
from quadrat.messages import Message

SECTIONS = (
    Section(
        Menu.LABEL, 50, tool("pick", Message("Pick a pixel"), "V", "cursor-default-outline", Message("Pick"))
    ),
    Section(
        Menu.VIEW,
        10,
        Action("zoom_in", Message("Zoom in"), ("+", "="), "plus", repeats=True),
        Action("zoom_out", Message("Zoom out"), ("-",), "minus", repeats=True),
        Action("fit", Message("Show the whole image"), ("Home",), "fit-to-screen-outline"),
        Action("actual_size", Message("Zoom to 1:1"), ("End",)),
        Action(
            "go_to",
            Message("Go to a coordinate…"),
            ("Ctrl+G",),
            "crosshairs-gps",
            short_text=Message("Go to"),
        ),
    ),
    Section(
        Menu.VIEW,
        20,
        Action(
            "peek",
            Message("Peek under the classes (hold the key)"),
            ("Z",),
            "eye-outline",
            checkable=True,
            short_text=Message("Peek"),
        ),
        Action(
            "outlines",
            Message("Show the classes as outlines"),
            ("Shift+Z",),
            "vector-square",
            checkable=True,
            short_text=Message("Outlines"),
        ),
        Action("swipe", Message("Swipe"), ("Ctrl+\\",), "compare", checkable=True),
    ),
)
