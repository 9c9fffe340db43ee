"""The values that users hold: mazes, moves, routes and frames."""
