"""Objects: the patches of one class as polygons, with their areas and their count."""
