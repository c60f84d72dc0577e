"""Classifiers, one a file."""
