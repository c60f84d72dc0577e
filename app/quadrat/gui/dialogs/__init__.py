"""Dialogs. None blocks: each opens over the window and calls back."""
