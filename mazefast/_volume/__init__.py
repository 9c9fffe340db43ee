"""Three dimensions: the searches, the files and the picture of a `Volume`."""
