"""Tables by zone: how much of each class lies in each of the user's polygons."""
