"""Simulations, comparisons of strategies, and streams."""
