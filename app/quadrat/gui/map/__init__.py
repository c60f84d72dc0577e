"""The map: its view, layers and tools."""
