"""The engine's default tolerance, as in `Oracles.java`."""

RTOL_BY_DTYPE = {"float32": 1e-4, "complex64": 1e-4, "float64": 1e-7, "complex128": 1e-7}


def default_rtol(output_dtypes, input_dtypes):
    if RTOL_BY_DTYPE.keys().isdisjoint(output_dtypes):
        return 0.0
    return max(RTOL_BY_DTYPE.get(each, 0.0) for each in (*output_dtypes, *input_dtypes))
