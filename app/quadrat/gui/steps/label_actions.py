"""The actions that answer questions, draw labels and edit the classes."""

from quadrat.gui.actions import Action, Menu, Section, tool
from quadrat.messages import Message

SECTIONS = (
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
