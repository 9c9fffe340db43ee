"""Grids of numbers."""
