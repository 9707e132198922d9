"""What crosses between the host and the kernels, and what stays on the host."""
