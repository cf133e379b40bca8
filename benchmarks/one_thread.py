"""Holds the peers' libraries to one thread. Import it before NumPy loads them."""

import os

for variable in ("MKL_NUM_THREADS", "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"):
    os.environ[variable] = "1"
