"""Programs for the compiler, one of each kind that it lowers differently.

Each has `run`, `arguments(random, n)` and `LARGE`, an `n` at which many blocks of threads run and
CPython still takes about a second at most.
"""
