"""Labels and references, placed on an image's grid."""
