"""Judges a whole run of the workload: what it prints and writes, and calls spread over it."""
