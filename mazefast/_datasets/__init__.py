"""Makes sets of maze problems, and judges the answers that other solvers give."""

from .endpoints import random_endpoints
from .judge import check_routes

__all__ = ["check_routes", "random_endpoints"]
