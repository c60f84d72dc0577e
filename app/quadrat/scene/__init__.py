"""Layers on one grid: their alignment, units and validity."""
