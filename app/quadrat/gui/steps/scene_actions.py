"""The actions that open imagery, and choose what of it is used and shown."""

from quadrat.gui.actions import Action, Menu, Section, tool
from quadrat.messages import Message

SECTIONS = (
    Section(
        Menu.FILE,
        10,
        Action(
            "open",
            Message("Open an image, ROI file or project…"),
            ("Ctrl+O",),
            "folder-open-outline",
            short_text=Message("Open"),
        ),
        Action("open_folder", Message("Open a folder…"), ("Ctrl+Shift+O",)),
        Action("open_collection", Message("Open a collection of images…")),
    ),
    Section(
        Menu.FILE,
        12,
        Action("add_images", Message("Add images…"), (), "image-plus-outline"),
        Action("add_folder", Message("Add a folder of images…")),
        Action("another_image", Message("Continue on a later date…")),
    ),
    Section(Menu.FILE, 55, Action("change", Message("Change between two maps…"))),
    Section(
        Menu.MAP,
        20,
        Action("bands", Message("Bands, masks and area…"), ("Ctrl+B",), "tune-vertical"),
        Action("dates", Message("Dates…"), ("Ctrl+D",), "calendar-range"),
        Action("values", Message("No data and units…")),
        Action("pixel_size", Message("Pixel size…")),
        Action("add_layer", Message("Add a layer…"), (), "layers-plus"),
        Action("parcels", Message("Parcels…"), (), "view-dashboard-outline"),
        Action("indices", Message("Indices…")),
        tool(
            "area",
            Message("Draw an area of interest"),
            icon="selection-drag",
            short_text=Message("Area of interest"),
        ),
    ),
    Section(
        Menu.VIEW,
        25,
        Action("earlier_date", Message("Earlier date"), ("[", "Alt+Left"), "chevron-left", repeats=True),
        Action("later_date", Message("Later date"), ("]", "Alt+Right"), "chevron-right", repeats=True),
        Action("earlier_image", Message("Previous image"), ("Alt+Up",), "chevron-left"),
        Action("later_image", Message("Next image"), ("Alt+Down",), "chevron-right"),
    ),
    Section(
        Menu.VIEW,
        30,
        Action("stretch_to_view", Message("Stretch to this view"), (), "contrast-box"),
        Action("reference_image", Message("Add a sharper image…")),
    ),
)
