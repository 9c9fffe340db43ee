"""Fair comparisons of solvers: what `mazefast bench` and the suites in benchmarks/ share."""
