"""The searches of a `Volume`."""
