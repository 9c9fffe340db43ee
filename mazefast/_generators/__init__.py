"""Makes mazes, terrain and routes from a seed."""

from .mazes import generate, generate_many
from .routes import maze_from_route, random_route

__all__ = ["generate", "generate_many", "maze_from_route", "random_route"]
