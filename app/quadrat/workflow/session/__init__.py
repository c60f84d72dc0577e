"""An analyst's open project: its rounds, scores, validation and results."""
