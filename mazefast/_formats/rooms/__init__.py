"""`rooms`: mazes that are stored room by room, each with its four sides."""
