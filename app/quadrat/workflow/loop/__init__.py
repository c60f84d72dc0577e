"""The one labelling loop, and the pool of pixels that it asks from."""
