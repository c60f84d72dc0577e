"""Rasters as their files store them, read by window."""
