"""Quadrat: from an unlabelled image to a map whose accuracy can be defended."""

__version__ = "0.1.0"
