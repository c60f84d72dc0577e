"""Assessing a map, validation samples, and the report's content."""
