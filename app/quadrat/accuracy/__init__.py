"""Confusion matrices, sampling designs and estimators. Arrays only."""
