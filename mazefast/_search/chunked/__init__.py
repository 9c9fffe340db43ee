"""Searches of grids that are larger than memory, a chunk at a time, on Dask."""
