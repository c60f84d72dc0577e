"""Handing a project to a colleague, and taking their work back in."""
