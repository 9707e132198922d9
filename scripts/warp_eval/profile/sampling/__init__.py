"""The first run, which samples stacks and memory and wraps nothing."""
