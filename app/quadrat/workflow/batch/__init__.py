"""Mapping many scenes with one model, on this computer or on a cluster."""
