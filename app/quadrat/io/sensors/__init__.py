"""What each sensor's products mean beyond what their rasters say, one file a sensor."""
