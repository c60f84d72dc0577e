"""Scaling, components and spatial context. Arrays only."""
