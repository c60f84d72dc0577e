"""The ways to draw the outline of a patch. The command line imports this, so it must stay light."""

from enum import StrEnum

from quadrat.messages import QuadratError


class Outline(StrEnum):
    PIXELS = "pixels"
    """Along the edges of the pixels."""
    SMOOTH = "smooth"
    """Without the stairs, and with no gap or overlap between neighbours."""
    SQUARE = "square"
    """Straight walls at right angles, for buildings. It suits the objects of one class, not a whole map."""

    @staticmethod
    def named(name: str) -> "Outline":
        if name not in list(Outline):
            raise QuadratError("There is no outline “{name}”. Choose pixels, smooth or square.", name=name)
        return Outline(name)
