"""The actions that write files."""

from quadrat.gui.actions import Action, Menu, Section
from quadrat.messages import Message

SECTIONS = (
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
