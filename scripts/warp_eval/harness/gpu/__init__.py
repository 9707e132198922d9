"""The GPU: which it is, who else uses it, and what runs and is allocated on it."""
