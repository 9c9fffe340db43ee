"""The files of a `Volume`."""
