"""The actions on the validation sample."""

from quadrat.gui.actions import Action, Menu, Section
from quadrat.messages import Message

SECTIONS = (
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
