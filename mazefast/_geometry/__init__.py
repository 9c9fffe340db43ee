"""Distances to walls, and lines of sight."""
