"""Applying a model to an image, tile by tile."""
