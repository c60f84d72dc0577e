"""Imagery, read by window."""
