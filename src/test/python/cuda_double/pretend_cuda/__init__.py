"""A pretend CUDA device for tests: real kernels, on Warp's CPU back end, asynchronously."""
