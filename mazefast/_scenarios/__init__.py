"""Moving AI scenario files: lists of routes to find on a map, each with its published length."""

from .run import Scenarios, run_scenarios

__all__ = ["Scenarios", "run_scenarios"]
