"""The searches: argument checks and allocation around the kernels in src/."""
