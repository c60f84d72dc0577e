"""The one table of actions. It loads before any raster or learning library."""

from quadrat.gui.actions import Action, Menu, Section, tool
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

# The actions that work on the map in every step.
_MAP = (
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

# The actions that open imagery, and choose what of it is used and shown.
_SCENE = (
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

# The actions that answer questions, draw labels and edit the classes.
_LABEL = (
    Section(
        Menu.FILE,
        30,
        Action(
            "import_labels", Message("Import labels…"), ("Ctrl+I",), "import", short_text=Message("Import…")
        ),
        Action("import_folder", Message("Import a folder of masks…")),
        Action("import_reference", Message("Import a reference set…"), ("Ctrl+Shift+I",)),
        Action("import_labelled_area", Message("Import a labelled area…")),
    ),
    Section(
        Menu.LABEL,
        20,
        Action("accept", Message("Accept the model's guess"), ("Return", "Enter")),
        Action(
            "confirm_guesses",
            Message("Confirm the guesses in view in the Gallery"),
            ("Shift+Return", "Shift+Enter"),
            "check-all",
            short_text=Message("Confirm the guesses in view"),
        ),
        Action("cant_tell", Message("Can't tell"), ("Space",), "help-circle-outline"),
        Action("new_class", Message("Answer with a new class…"), ("N",), short_text=Message("New class…")),
        Action("find_class", Message("Find a class by name…"), ("/",), "magnify", short_text=Message("Find")),
        Action(
            "erase",
            Message("Remove this pixel's label"),
            ("Delete",),
            "close",
            short_text=Message("Remove label"),
        ),
        Action(
            "escape", Message("Back to the question"), ("Esc",), "keyboard-return", short_text=Message("Back")
        ),
        Action("ask_afresh", Message("Ask new questions"), ("F5",), "refresh"),
    ),
    Section(
        Menu.LABEL,
        30,
        Action(
            "reveal", Message("Reveal the true answer"), ("F2",), "eye-outline", short_text=Message("Reveal")
        ),
        Action(
            "truth_round",
            Message("Let the truth answer this round"),
            ("F3",),
            "fast-forward-outline",
            short_text=Message("Answer the round"),
        ),
    ),
    Section(
        Menu.LABEL,
        60,
        tool("polygon", Message("Polygon"), "C", "vector-polygon"),
        tool("brush", Message("Brush"), "B", "brush"),
        tool("object", Message("Click an object"), ",", "home-search-outline", Message("Object")),
        tool("wand", Message("Magic wand"), "M", "auto-fix", Message("Wand")),
        tool("labelled_area", Message("Draw a labelled area"), "", "selection-drag", Message("The rest")),
        tool("eraser", Message("Eraser"), "X", "eraser"),
    ),
    Section(
        Menu.CLASSES,
        10,
        Action("add_class", Message("Add a class…"), (), "plus", short_text=Message("Add")),
        Action("rename_class", Message("Rename…"), (), "pencil-outline"),
        Action("recolour_class", Message("Change the colour…"), (), "palette-outline"),
        Action("merge_class", Message("Merge into another class…"), (), "call-merge"),
        Action("leave_out_class", Message("Leave out of the map, or put back…"), (), "eye-off-outline"),
        Action("delete_class", Message("Delete…"), (), "trash-can-outline"),
    ),
    Section(
        Menu.CLASSES,
        20,
        Action("save_scheme", Message("Save the classes as a scheme…")),
        Action("load_scheme", Message("Add classes from a scheme…")),
    ),
    Section(
        Menu.MAP,
        30,
        Action("settings", Message("Learning settings…"), ("Ctrl+,",), "cog-outline"),
        Action("compare", Message("Compare strategies…")),
    ),
    Section(Menu.HELP, 20, Action("guide", Message("Show the first-round tips again"))),
)

# The actions that change the map without training it.
_FINISH = (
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

# The actions on the validation sample.
_VALIDATE = (
    Section(
        Menu.FILE,
        35,
        Action("open_map", Message("Open a map made elsewhere…"), (), "map-outline"),
        Action("close_map", Message("Close the map made elsewhere")),
    ),
    Section(
        Menu.LABEL,
        25,
        Action(
            "unsure",
            Message("Mark the next validation answer as a best guess"),
            (".",),
            checkable=True,
        ),
        Action(
            "review_previous", Message("Review the previous pixel"), ("PgUp",), short_text=Message("Previous")
        ),
        Action("review_next", Message("Review the next pixel"), ("PgDown",), short_text=Message("Next")),
    ),
    Section(
        Menu.MAP,
        50,
        Action(
            "design_sample",
            Message("Design the validation sample…"),
            short_text=Message("Design the sample…"),
        ),
        Action(
            "enlarge_sample",
            Message("Enlarge the validation sample…"),
            (),
            "plus-circle-outline",
            short_text=Message("Enlarge…"),
        ),
        Action(
            "send_sample",
            Message("Send the sample to the field…"),
            (),
            "tray-arrow-up",
            short_text=Message("Send to the field…"),
        ),
        Action(
            "read_sample",
            Message("Read answers from the field…"),
            (),
            "tray-arrow-down",
            short_text=Message("Read answers…"),
        ),
        Action(
            "new_sample",
            Message("Draw a new validation sample…"),
            (),
            "dice-5-outline",
            short_text=Message("New sample…"),
        ),
    ),
)

# The actions that write files.
_EXPORT = (
    Section(
        Menu.FILE,
        40,
        Action("export", Message("Export everything to a folder…"), ("Ctrl+E",), "export-variant"),
        Action("export_map", Message("Export the map…"), ("Ctrl+Shift+E",), short_text=Message("Map…")),
        Action("export_objects", Message("Export objects…"), short_text=Message("Objects…")),
        Action("export_zones", Message("Make a table by zone…"), short_text=Message("Table by zone…")),
        Action(
            "export_probabilities", Message("Export the probabilities…"), short_text=Message("Probabilities…")
        ),
        Action("export_labels", Message("Export the labels…"), short_text=Message("Labels…")),
        Action("export_matrix", Message("Export the confusion matrix…"), short_text=Message("Matrix…")),
        Action("export_model", Message("Export the model…"), short_text=Message("Model…")),
        Action("export_libsvm", Message("Export the model for LIBSVM…"), short_text=Message("LIBSVM model…")),
    ),
    Section(
        Menu.FILE,
        45,
        Action("pack", Message("Pack the project for a colleague…"), short_text=Message("Pack the project…")),
        Action("merge", Message("Merge a colleague's project…"), short_text=Message("Merge theirs…")),
        Action("author", Message("Your name on labels…")),
    ),
    Section(
        Menu.FILE,
        50,
        Action("apply_model", Message("Map another image with this model…")),
        Action("batch", Message("Map many scenes…")),
    ),
)

SECTIONS = (*_WINDOW, *_MAP, *_SCENE, *_LABEL, *_FINISH, *_VALIDATE, *_EXPORT)
