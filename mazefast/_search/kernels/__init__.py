"""The rows of the plan. Each hands a problem to some compiled kernel."""
