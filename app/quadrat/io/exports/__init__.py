"""Maps, labels and models as other programs read them."""
