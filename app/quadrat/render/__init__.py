"""Figures, legends and reports, with or without a window."""
