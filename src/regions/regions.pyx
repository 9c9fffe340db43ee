# build: portable and avx2
"""Connected-component labelling by runs, with a union-find, where regions are those of open squares that touch."""

import numpy as np

include "mazes.pxi"
include "volumes.pxi"
