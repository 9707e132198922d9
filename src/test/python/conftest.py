"""Settings for every test and the processes that it starts."""

import os

# The tests run beside others, where a pool's idle threads spin for longer than the work takes.
os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")

# Without a cache, each of some hundred children would compile `warp_eval` again.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
