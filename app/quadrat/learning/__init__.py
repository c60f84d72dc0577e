"""Classifiers and query strategies. Arrays only."""
