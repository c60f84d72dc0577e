"""Tasks that take several dialogs and jobs: opening, exporting, validating."""
