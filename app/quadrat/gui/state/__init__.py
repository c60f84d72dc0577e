"""An open project as the window sees it: a few small models, which panels observe."""
