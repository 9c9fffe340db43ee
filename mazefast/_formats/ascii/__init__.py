"""Mazes drawn with characters."""
