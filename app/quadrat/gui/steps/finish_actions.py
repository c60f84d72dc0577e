"""The actions that change the map without training it."""

from quadrat.gui.actions import Action, Menu, Section, tool
from quadrat.messages import Message

SECTIONS = (
    Section(
        Menu.MAP,
        40,
        tool(
            "edit_polygon",
            Message("Edit the map in a polygon"),
            "Shift+C",
            "vector-polygon",
            Message("Polygon"),
        ),
        tool("edit_brush", Message("Edit the map with a brush"), "Shift+B", "brush", Message("Brush")),
        tool(
            "edit_patch", Message("Edit a patch of the map"), "Shift+M", "format-color-fill", Message("Patch")
        ),
        tool(
            "edit_object",
            Message("Edit the map by clicking an object"),
            "Shift+V",
            "home-search-outline",
            Message("Object"),
        ),
        Action("cleanup", Message("Clean up the map…"), (), "broom"),
    ),
    Section(
        Menu.VIEW,
        70,
        Action("add_overlay", Message("Add a vector overlay…"), (), "vector-polyline-plus"),
        Action("remove_overlay", Message("Remove an overlay…")),
    ),
)
