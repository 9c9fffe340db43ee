"""Solves whole directories of maze files: `walk` finds them, `job` solves one, `dispatch` spreads the work."""
