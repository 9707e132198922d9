"""Rules for Python's own functions and types."""
